"""The ways in which an input may be read as a list of items. They are guesses: the validator refutes the wrong ones."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import TypeVar

T = TypeVar("T")
Line = tuple[str, ...]
Lines = tuple[Line, ...]
Place = tuple[int, int]
"""A line, and a word in it."""

_MAX_COUNTS = 12
_MAX_WORDS_IN_A_HEADING = 4
_MAX_ITEM_LENGTH = 4


@dataclass(frozen=True, slots=True)
class Items:
    size: int
    keeping: Callable[[Sequence[int]], Lines]
    """The input with only these of the items."""
    count: Place | None = None
    """The number that says how many there are. It is kept true."""


def split(text: str) -> Lines:
    return tuple(tuple(line.split(" ")) for line in text.split("\n"))


def joined(lines: Lines) -> str:
    return "\n".join(map(" ".join, lines))


def readings(lines: Lines) -> Iterator[Items]:
    """Those with a count come first, as they are likelier to be valid."""
    yield from counted(lines)
    yield Items(_height(lines), partial(_keep_lines, lines, 0, _height(lines), 1))
    for row, line in enumerate(lines):
        if _width(line) > 1:
            yield Items(_width(line), partial(_keep_words, lines, [row], 0, 1))
    for row, line in enumerate(lines):
        for column, word in enumerate(line):
            if len(word) > 1 and not word.lstrip("-").replace(".", "", 1).isdecimal():
                yield Items(len(word), partial(_keep_characters, lines, [(row, column)]))


def counted(lines: Lines) -> Iterator[Items]:
    for place, size in islice(_possible_counts(lines), _MAX_COUNTS):
        for keeping in _what_it_may_count(lines, place, size):
            yield Items(size, partial(_recounted, keeping, place), place)


def _possible_counts(lines: Lines) -> Iterator[tuple[Place, int]]:
    for row, line in enumerate(lines):
        for column, word in enumerate(line if len(line) <= _MAX_WORDS_IN_A_HEADING else line[:1]):
            if word.isdecimal() and len(word) < 8 and int(word):
                yield (row, column), int(word)


def _what_it_may_count(lines: Lines, count: Place, size: int) -> Iterator[Callable[[Sequence[int]], Lines]]:
    row, column = count
    below = range(row + 1, _height(lines))
    if step := _item_length(_width(lines[row]) - column - 1, size):
        yield partial(_keep_words, lines, [row], column + 1, step)

    wide = [each for each in below if _width(lines[each]) == size]
    long = [(each, 0) for each in below if _width(lines[each]) == 1 and len(lines[each][0]) == size]
    across: list[Callable[[Sequence[int]], Lines]] = []
    if wide and size > 1:
        across += [partial(_keep_words, lines, rows, 0, 1) for rows in ([wide, wide[:1]] if wide[1:] else [wide])]
    if long and size > 1:
        across.append(partial(_keep_characters, lines, long))
    if across and size in (len(wide), len(long)):
        yield partial(_keep_of_a_square, across[0], row + 1, size)
    yield from across

    # In a heading that is a row of data, such as an edge of a graph, a number seldom counts lines.
    if size <= len(below) and (row == 0 or _width(lines[row]) == 1):
        step = _item_length(len(below), size) or 1
        for start, length in dict.fromkeys([(below.start, step), (below.start, 1), (below.stop - size, 1)]):
            yield partial(_keep_lines, lines, start, size, length)


def _item_length(available: int, size: int) -> int | None:
    length, rest = divmod(available, size)
    return length if 0 < length <= _MAX_ITEM_LENGTH and not rest else None


def _height(lines: Lines) -> int:
    """What follows the last line end is no line."""
    return len(lines) - (lines[-1:] == (("",),))


def _width(line: Line) -> int:
    return len(line) - (line[-1:] == ("",))


def _only(things: tuple[T, ...], start: int, size: int, step: int, kept: Sequence[int]) -> tuple[T, ...]:
    chosen = (things[start + item * step + offset] for item in kept for offset in range(step))
    return (*things[:start], *chosen, *things[start + size * step :])


def _keep_lines(lines: Lines, start: int, size: int, step: int, kept: Sequence[int]) -> Lines:
    return _only(lines, start, size, step, kept)


def _keep_words(lines: Lines, rows: Sequence[int], start: int, step: int, kept: Sequence[int]) -> Lines:
    changed = list(lines)
    for row in rows:
        changed[row] = _only(lines[row], start, (_width(lines[row]) - start) // step, step, kept)
    return tuple(changed)


def _keep_characters(lines: Lines, places: Sequence[Place], kept: Sequence[int]) -> Lines:
    return with_words(lines, {(row, at): "".join(lines[row][at][each] for each in kept) for row, at in places})


def _keep_of_a_square(columns: Callable[[Sequence[int]], Lines], start: int, size: int, kept: Sequence[int]) -> Lines:
    return _keep_lines(columns(kept), start, size, 1, kept)


def _recounted(keeping: Callable[[Sequence[int]], Lines], count: Place, kept: Sequence[int]) -> Lines:
    return with_words(keeping(kept), {count: str(len(kept))})


def with_words(lines: Lines, words: dict[Place, str]) -> Lines:
    changed = [list(line) for line in lines]
    for (row, column), word in words.items():
        changed[row][column] = word
    return tuple(map(tuple, changed))
