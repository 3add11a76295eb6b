#include <iostream>
#include "digits.h"

int main() {
    for (int number; std::cin >> number;)
        std::cout << digit_sum(number) << "\n";
}
