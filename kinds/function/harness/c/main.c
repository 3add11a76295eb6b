#include <stdio.h>
#include "digits.h"

int main(void) {
    int number;
    while (scanf("%d", &number) == 1)
        printf("%d\n", digit_sum(number));
    return 0;
}
