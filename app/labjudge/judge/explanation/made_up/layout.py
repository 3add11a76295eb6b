"""What all tests show of an input's layout: which numbers count other things, and how it may grow or shrink."""

import re
from collections.abc import Callable, Sequence
from random import Random
from typing import TypeVar

Lines = list[list[str]]
Item = TypeVar("Item")

# A list may always grow this long: an edit can fit the few lengths of the tests by luck.
_SHORT = 8


def lines_of(text: str) -> Lines:
    """Split at single spaces, so that joining them gives the same text."""
    return [line.split(" ") for line in text.removesuffix("\n").split("\n")]


def _words(lines: Lines) -> list[str]:
    return [word for line in lines for word in line if word]


class Layout:
    def __init__(self, tests: Sequence[Lines], dice: Random) -> None:
        self._dice = dice
        self._shapes_differ = len({tuple(map(len, lines)) for lines in tests}) > 1
        self._counts_words = all(lines[0][0] == str(len(_words(lines)) - 1) and len(lines) <= 2 for lines in tests)
        self._counts_lines = self._shapes_differ and all(lines[0] == [str(len(lines) - 1)] for lines in tests)
        self._has_sentinel = self._shapes_differ and len({_words(lines)[-1] for lines in tests}) == 1
        begin_with_numbers = all(len(lines) > 1 and all(map(str.isdigit, lines[0])) for lines in tests)
        self.has_header = begin_with_numbers and (self._shapes_differ or len(tests) == 1)
        """A first line that may give sizes, as of a matrix."""

    def free_places(self, lines: Lines) -> list[tuple[int, int]]:
        """The row and column of each word that neither counts others nor ends the input."""
        places = [(row, column) for row, line in enumerate(lines) for column, word in enumerate(line) if word]
        if self._counts_words:
            return places[1:]
        places = places[:-1] if self._has_sentinel else places
        return [(row, column) for row, column in places if not self._may_count(lines, row, column)]

    def _may_count(self, lines: Lines, row: int, column: int) -> bool:
        if row == 0 and (self.has_header or self._counts_lines):
            return True
        if column > 0 or len(lines) == 1:
            return False
        if len(lines[row]) > 1:
            return lines[row][0] == str(len(lines[row]) - 1)
        following = lines[row + 1] if row + 1 < len(lines) else [""]
        lengths = (len(following), len(following[0]), len(lines) - row - 1)
        return any(length > 1 and lines[row][0] == str(length) for length in lengths)

    def resized(self, lines: Lines) -> Lines:
        dice = self._dice
        if self._counts_words and (items := _words(lines)[1:]):
            items = dice.choices(items, k=dice.randint(1, max(len(items), _SHORT)))
            return [[str(len(items))], items] if len(lines) == 2 else [[str(len(items)), *items]]
        may_be_square = len(lines) > 1 and len(lines) - 1 in (len(lines[1]), len(lines[1][0]))
        if self._counts_lines and len(lines) > 1 and not may_be_square:
            rows = [list(line) for line in dice.choices(lines[1:], k=dice.randint(1, max(len(lines) - 1, _SHORT)))]
            return [[str(len(rows))], *rows]
        if not self._shapes_differ or self.has_header:
            return lines
        if len(lines) == 1:
            return [self._with_a_stretch_changed(lines[0], _kind)]
        counts_nothing = len(self.free_places(lines)) + self._has_sentinel == len(_words(lines))
        if counts_nothing and len(lines) > 2:
            return [list(line) for line in self._with_a_stretch_changed(lines, lambda line: _kind(line[0]))]
        return lines

    def _with_a_stretch_changed(self, items: list[Item], kind: Callable[[Item], str]) -> list[Item]:
        """It runs from one item up to another of its kind, so `1 + 2 - 3` stays a sum when it is cut or doubled."""
        start = self._dice.randrange(len(items))
        ends = [end for end in range(start + 1, len(items)) if kind(items[end]) == kind(items[start])]
        end = self._dice.choice(ends) if ends else start
        return items[:start] + items[start:end] * self._dice.choice((0, 2)) + items[end:]


def _kind(word: str) -> str:
    if word.lstrip("-")[:1].isdigit():
        return "number"
    return "character" if len(word) == 1 else re.sub(r"\w+", "word", word)
