def digit_sum(number):
    return sum(map(int, str(number)))
