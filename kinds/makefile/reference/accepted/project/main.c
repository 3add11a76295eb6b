#include <stdio.h>
#include "add.h"

int main(void) {
    int first, second;
    if (scanf("%d %d", &first, &second) != 2)
        return 1;
    printf("%d\n", add(first, second));
    return 0;
}
