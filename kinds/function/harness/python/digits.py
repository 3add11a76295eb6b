def digit_sum(number):
    return 0
