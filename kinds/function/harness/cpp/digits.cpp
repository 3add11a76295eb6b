#include "digits.h"

int digit_sum(int number) {
    return 0;
}
