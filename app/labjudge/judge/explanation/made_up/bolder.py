"""Inputs that stray further from the tests than the other made-up ones, which an edit may fit by luck."""

import re
from collections.abc import Iterable, Iterator, Sequence
from random import Random

from labjudge.domain.cases import Case
from labjudge.judge.explanation.made_up.inputs import with_data
from labjudge.judge.explanation.made_up.values import LEAST_RANGE

# A beginner's buffer usually holds a terminal's line.
_LONGEST_LINE = 72
_DIGITS = re.compile(rb"(?<!\S)[0-9]{12,}(?!\S)")
_LENGTHS = (2, 3, 4, 6, 9, 12, 12, 12, 12, 12)
# Within Pascal's `integer`.
_LARGEST = 32_000
_FACTOR, _LARGER = 8, 10
_ONE_NUMBER = re.compile(rb"(\d{1,9})(\s*)")
_TEXT = re.compile(rb"(?<!\S)[A-Za-z]{2,}(?!\S)|" + _DIGITS.pattern)


def with_longer_words(cases: Iterable[Case], tests: Sequence[Case]) -> Iterator[Case]:
    """Each word, or run of digits too long for a number, is repeated alike: equal ones and palindromes stay so.

    None if the tests' words all have one length, which the statement then probably fixes.
    """
    if len({len(word) for test in tests for word in _TEXT.findall(test.stdin)}) < 2:
        return
    for case in cases:
        times = _LONGEST_LINE // max(1, *map(len, case.stdin.split(b"\n")))
        if times > 1 and _TEXT.search(case.stdin):
            yield with_data(case, _TEXT.sub(rb"\g<0>" * times, case.stdin))


def with_other_digits(tests: Sequence[Case]) -> Iterator[Case]:
    """Runs of digits too long for a number are drawn anew, all of one length. `made_up` changes only a few."""
    dice, models = Random(0), [test for test in tests if _DIGITS.search(test.stdin)]
    for length in 2 * _LENGTHS if models else ():
        model = dice.choice(models)
        first, *rest = _DIGITS.split(model.stdin)
        drawn = (b"%d" % dice.randrange(10 ** (length - 1), 10**length) + after for after in rest)
        yield with_data(model, first + b"".join(drawn))


def with_larger_numbers(tests: Sequence[Case]) -> Iterator[Case]:
    """Only if each test is one number, which leaves an edit the least to fit. `made_up` goes past small ones itself."""
    found = [number for test in tests if (number := _ONE_NUMBER.fullmatch(test.stdin))]
    most = max((int(number[1]) for number in found), default=0)
    if len(found) == len(tests) and LEAST_RANGE < most < _LARGEST:
        dice = Random(0)
        for _ in range(_LARGER):
            yield with_data(tests[0], b"%d" % dice.randint(most, min(_FACTOR * most, _LARGEST)) + found[0][2])


def with_another_ending(case: Case) -> Case:
    """Without its last line end, or with one if it has none."""
    ends_its_line = case.stdin.endswith(b"\n")
    return with_data(case, case.stdin[:-1] if ends_its_line else case.stdin + b"\n")
