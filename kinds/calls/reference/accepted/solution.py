def second_largest(numbers):
    largest = max(numbers)
    return max(number for number in numbers if number < largest)
