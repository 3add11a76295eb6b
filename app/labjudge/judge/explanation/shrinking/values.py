"""Plainer values to put in place of a test's own. They come from fixed lists, so they owe nothing to that test."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import groupby

# A minus after a digit or a letter is a dash, as in a date.
VALUE = re.compile(r"(?<!\w)-[0-9]+(?:\.[0-9]+)?|[0-9]+(?:\.[0-9]+)?|[^\W\d]+")

_MAX_POWER = 19
_MAX_STRETCHES_IN_A_PLAIN_WORD = 4


def is_number(value: str) -> bool:
    return value[-1] in "0123456789"


def is_round(number: str) -> bool:
    return len(number.strip("-.0")) <= 1


def is_plain_word(word: str) -> bool:
    """Such as `aaab`. It is what remains of a word whose letters have been replaced."""
    return len(word) == 1 or (set(word) <= set("abAB") and len(list(groupby(word))) <= _MAX_STRETCHES_IN_A_PLAIN_WORD)


def plainer(value: str) -> Iterator[str]:
    """The plainest first."""
    if not is_number(value):
        return _plainer_words(value)
    return (number for number in dict.fromkeys(_round_numbers(value)) if _weight(number) < _weight(value))


def _weight(number: str) -> tuple[bool, Decimal, bool, int]:
    size = Decimal(number).copy_abs()
    return not is_round(number), size, number.startswith("-"), len(number)


def _round_numbers(number: str) -> Iterator[str]:
    """Up to the first that is larger: 50000 shows an overflow as well as 46341 does, and gives no test away."""
    whole, _, fraction = number.lstrip("-").partition(".")
    signs = ("", "-") if number.startswith("-") else ("",)
    size = Decimal(number).copy_abs()
    steps = [Decimal(digit) for digit in range(10)]
    steps += [Decimal(digit * 10**power) for power in range(1, _MAX_POWER) for digit in (1, 2, 5)]
    if fraction:
        steps[2:2] = [Decimal("0.5"), Decimal("0.1"), Decimal(1).scaleb(-len(fraction))]
    for step in steps:
        for sign in signs if step else ("",):
            yield f"{sign}{step:f}"
            if fraction:
                yield f"{sign}{step:.{len(fraction)}f}"
            elif len(whole) in (2, 4) and step <= 1:  # a time or a date has a fixed width
                yield sign + f"{step:f}".zfill(len(whole))
        if step > max(size, Decimal(1)):
            return


def _plainer_words(word: str) -> Iterator[str]:
    def replaced(letter: str, by: str) -> str:
        return by.upper() if letter.isupper() else by

    candidates = ["a", "a" * len(word), "".join(replaced(letter, "a") for letter in word)]
    for by in "ab":
        candidates += (word[:at] + replaced(word[at], by) + word[at + 1 :] for at in range(min(len(word), 20)))
    return (each for each in dict.fromkeys(candidates) if (each.lower(), word) < (word.lower(), each))


def ranked(numbers: list[str]) -> dict[str, str]:
    """Whole numbers from 1 and from -1 outwards, in the same order as these."""
    whole = sorted({number for number in numbers if "." not in number and Decimal(number)}, key=Decimal)
    positive = [number for number in whole if not number.startswith("-")]
    negative = [number for number in reversed(whole) if number.startswith("-")]
    ranks = {number: str(rank) for rank, number in enumerate(positive, 1)}
    return ranks | {number: str(-rank) for rank, number in enumerate(negative, 1)}
