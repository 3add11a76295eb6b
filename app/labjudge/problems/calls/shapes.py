"""Makes up small values like those that a problem's tests pass in one place: an argument, or the items of one."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

Maker = Callable[[random.Random, int], Any]
"""Given a size, from 1 up."""

_SMALL_NUMBERS = (1, 2, 3, 0, -1, 4, 5, -2, 6, 7, 8, 9, 10)
_STEPS = (0, 1, -1, 2, -2, 3)
_LONGEST_RECORD = 4
_LONGEST = 8


class UnlikeError(Exception):
    """No value can be made that is sure to be like the tests', and gives none of them away."""


@dataclass(frozen=True, slots=True)
class Seen:
    """Secret values only bound what is made. Whatever is copied comes from a sample."""

    everywhere: Sequence[Any]
    in_samples: Sequence[Any]

    def parts(self, of: Callable[[Any], Any]) -> "Seen":
        everywhere, in_samples = (
            [part for it in each for part in of(it)] for each in (self.everywhere, self.in_samples)
        )
        return Seen(everywhere, in_samples)


def maker(seen: Seen) -> Maker:
    kinds = {type(value) for value in seen.everywhere}
    if not kinds:
        raise UnlikeError
    if kinds <= {int, float}:
        return _one_of(_numbers(seen, kinds))
    if kinds <= {bool, type(None)}:
        return _one_of([each for each in (False, True, None) if each in seen.everywhere])
    if kinds <= {list, tuple} or kinds == {set}:
        return _collection(seen, next(kind for kind in (list, tuple, set) if kind in kinds))
    # Nothing tells which texts are valid: dates, words, expressions.
    return _one_of(sorted({repr(each): each for each in seen.in_samples}.values(), key=lambda each: len(repr(each))))


def record(seen: Seen) -> Maker:
    """Of tuples in which each place has a meaning of its own, such as the arguments of a call."""
    fields = [maker(seen.parts(_field(at))) for at in range(len(seen.everywhere[0]))]
    return lambda chance, size: tuple(field(chance, size) for field in fields)


def _field(at: int) -> Callable[[Any], Any]:
    return lambda value: [value[at]]


def _numbers(seen: Seen, kinds: set[type]) -> list[float]:
    least, most = min(seen.everywhere), max(seen.everywhere)
    near_samples = (each + step for step in _STEPS for each in sorted(set(seen.in_samples)))
    numbers = dict.fromkeys(each for each in (*_SMALL_NUMBERS, *near_samples) if least <= each <= most)
    return [each if int in kinds else float(each) for each in numbers]


def _one_of(values: Sequence[Any]) -> Maker:
    if not values:
        raise UnlikeError
    return lambda chance, size: chance.choice(values[: 2 * size + 1])


def _collection(seen: Seen, kind: type) -> Maker:
    lengths = {len(each) for each in seen.everywhere}
    if kind is tuple and len(lengths) == 1 and max(lengths) <= _LONGEST_RECORD:
        return record(seen)
    # One length throughout may be a rule. Otherwise two items are taken to be enough, and fewer if a test has fewer.
    least = min(lengths) if len(lengths) == 1 else min(*lengths, 2)
    if least > _LONGEST:
        raise UnlikeError
    item, most = maker(seen.parts(iter)), min(max(lengths), _LONGEST)

    def make(chance: random.Random, size: int) -> Any:
        length = chance.randint(least, max(least, min(most, size + 1)))
        return kind(item(chance, size) for _ in range(length))

    return make
