#include "digits.h"

int digit_sum(int number) {
    return number ? number % 10 + digit_sum(number / 10) : 0;
}
