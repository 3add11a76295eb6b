#include <stdio.h>
#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

int main(void) {
    struct node *list = NULL;
    for (int value; scanf("%d", &value) == 1;) {
        struct node *first = malloc(sizeof *first);
        *first = (struct node){value, list};
        list = first;
    }
    while (list) {
        struct node *next = list->next;
        printf("%d\n", list->value);
        free(list);
        list = next;
    }
    return 0;
}
