#include "add.h"

int add(int first, int second) {
    return first + second;
}
