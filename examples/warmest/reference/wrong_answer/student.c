#include <stdio.h>

int main(void) {
    int n, t[100];
    scanf("%d", &n);
    for (int i = 0; i < n; i++)
        scanf("%d", &t[i]);
    int best = t[0];
    for (int i = 1; i < n - 1; i++)
        if (t[i] > best)
            best = t[i];
    printf("%d\n", best);
    return 0;
}
