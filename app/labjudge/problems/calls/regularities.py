"""What holds of every call in the tests may be a promise of the statement, so a made-up call keeps to it."""

import operator
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, permutations
from typing import Any

Rule = Callable[[Sequence[Any]], bool]
"""Of a call's arguments."""

_COLUMNS = 4
_OF_ITEMS: tuple[Callable[[Any], bool], ...] = (
    lambda items: all(a <= b for a, b in pairwise(items)),
    lambda items: all(a >= b for a, b in pairwise(items)),
    lambda items: len(set(map(repr, items))) == len(items),
    lambda items: sorted(items) in (list(range(len(items))), list(range(1, len(items) + 1))),
    lambda items: 0 not in items,
)
_OF_ONE: tuple[Callable[[Any], bool], ...] = (
    lambda number: number != 0,
    lambda number: number % 2 == 0,
    lambda number: number % 2 == 1,
    lambda items: len(items) % 2 == 0,
    lambda items: len(items) % 2 == 1,
    lambda rows: len(set(map(len, rows))) <= 1,
    lambda rows: all(len(row) == len(rows) for row in rows),
)
_OF_TWO: tuple[Callable[[Any, Any], bool], ...] = (
    lambda a, b: a + 0 <= b + 0,
    operator.ne,
    lambda number, items: number < len(items),
    lambda number, items: number <= len(items),
    lambda number, items: number == len(items),
    lambda item, items: item in items,
    lambda item, rows: any(item in row for row in rows),
    lambda a, b: len(a) <= len(b),
    lambda a, b: len(a[0]) == len(b),
)


def rule_of(calls: Sequence[Sequence[Any]]) -> Rule:
    """`calls` are the arguments of calls of one function, all equally many."""
    kept = [rule for rule in _candidates(len(calls[0])) if all(_holds(rule, arguments) for arguments in calls)]
    return lambda arguments: all(_holds(rule, arguments) for rule in kept)


def _candidates(count: int) -> Iterator[Rule]:
    for at in range(count):
        yield from (_of_places(rule, at) for rule in (*_OF_ONE, *_OF_ITEMS))
        for rule in _OF_ITEMS:
            yield _of_places(_of_each_row(rule), at)
            yield from (_of_places(_of_column(rule, column), at) for column in range(_COLUMNS))
    for first, second in permutations(range(count), 2):
        yield from (_of_places(rule, first, second) for rule in _OF_TWO)


def _of_places(rule: Callable[..., bool], *places: int) -> Rule:
    return lambda arguments: rule(*(arguments[at] for at in places))


def _of_each_row(rule: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda rows: all(map(rule, rows))


def _of_column(rule: Callable[[Any], bool], column: int) -> Callable[[Any], bool]:
    return lambda rows: rule([row[column] for row in rows])


def _holds(rule: Rule, arguments: Sequence[Any]) -> bool:
    """Not if it is about another type."""
    try:
        return rule(arguments)
    except (TypeError, LookupError, ValueError, OverflowError):
        return False
