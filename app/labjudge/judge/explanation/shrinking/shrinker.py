"""Shrinks a text until no item can be taken out of it and no value made plainer."""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Mapping
from enum import Enum, auto
from itertools import groupby

from labjudge.judge.explanation.shrinking.parts import Items, Lines, Place, counted, joined, readings, split, with_words
from labjudge.judge.explanation.shrinking.values import VALUE, is_number, is_plain_word, is_round, plainer, ranked

# So many invalid inputs, and no valid one, show that the input is not to be read in that way.
_PATIENCE = 6
# Even plain values give a test away if there are many, as in a sudoku. Equal neighbours count once.
MAX_STRETCHES_SHOWN = 16


class Trial(Enum):
    INVALID = auto()
    PASSES = auto()
    FAILS = auto()


class Shrinker:
    """Each text that fails is smaller than the one before. `attempt` ends the work early by raising."""

    def __init__(self, text: str, attempt: Callable[[str], Trial]) -> None:
        self._lines, self._attempt = split(text), attempt
        self._tried = {hash(text): Trial.PASSES}

    def shrink(self) -> None:
        self._simplify_all_numbers()
        while True:
            while any(map(self._take_out, readings(self._lines))):
                pass
            before = self._lines
            self._simplify_all_numbers()
            self._simplify_each_value()
            if self._lines == before:
                return

    def _try(self, lines: Lines) -> Trial:
        text = joined(lines)
        if hash(text) in self._tried:
            return self._tried[hash(text)]
        trial = self._attempt(text)
        self._tried[hash(text)] = Trial.INVALID if trial is Trial.INVALID else Trial.PASSES
        if trial is Trial.FAILS:
            self._lines = split(text)
        return trial

    def _take_out(self, items: Items) -> bool:
        """All of them, then halves, then quarters, and so down to single items."""
        kept, length = list(range(items.size)), items.size
        invalid, any_valid = 0, False
        while length:
            at, previous = 0, None
            while at < len(kept):
                fewer = _without(kept, at, length)
                lines = items.keeping(fewer)
                trial = self._try(lines)
                alike = _stretches_alike(items, kept, at, length, lines) if lines == previous else 1
                kept, at = (fewer, at) if trial is Trial.FAILS else (kept, at + alike * length)
                previous = lines
                invalid += alike * (trial is Trial.INVALID)
                any_valid |= trial is not Trial.INVALID
                if invalid >= _PATIENCE and not any_valid:
                    return False
            length = min(length // 2, len(kept))
        return len(kept) < items.size

    def _simplify_all_numbers(self) -> None:
        """It takes three runs at most, and where only their number matters it makes all ways of removing one alike."""
        places = list(_data_places(self._lines))
        numbers = [value for value in self._values_at(places) if is_number(value)]
        if any(value not in ("0", "1") for value in numbers):
            together = (dict.fromkeys(numbers, "0"), dict.fromkeys(numbers, "1"), ranked(numbers))
            any(self._replace(places, values) for values in together)

    def _simplify_each_value(self) -> None:
        """Equal ones go together first, as a mistake may need them equal."""
        for group in (list(_data_places(self._lines)), *([place] for place in _places(self._lines))):
            for value in dict.fromkeys(self._values_at(group)):
                any(self._replace(group, {value: other}) for other in plainer(value))

    def _values_at(self, places: list[Place]) -> list[str]:
        return [value for row, column in places for value in VALUE.findall(self._lines[row][column])]

    def _replace(self, places: list[Place], values: Mapping[str, str]) -> bool:
        def new(found: re.Match[str]) -> str:
            return values.get(found[0], found[0])

        words = {(row, column): VALUE.sub(new, self._lines[row][column]) for row, column in places}
        return self._try(with_words(self._lines, words)) is Trial.FAILS


def _without(kept: list[int], at: int, length: int) -> list[int]:
    return kept[:at] + kept[at + length :]


def _stretches_alike(items: Items, kept: list[int], at: int, length: int, left: Lines) -> int:
    """How many in a row, from `at` on, leave the same when taken out. They need no run, so no budget bounds them."""
    later = range(at + length, len(kept), length)
    return 1 + bisect_left(later, True, key=lambda start: items.keeping(_without(kept, start, length)) != left)


def gives_away(shrunk: str, whole: str, public: Collection[str]) -> bool:
    """Whether what is left of a secret text still tells of it. `public` are the words and numbers of the samples."""
    lines, own = split(shrunk), set(VALUE.findall(whole))
    words = [lines[row][column] for row, column in _data_places(lines)]
    values = [value for word in words for value in VALUE.findall(word)]
    signs = [sign for word in words for sign in VALUE.sub("", word)]
    if sum(len(list(groupby(each))) for each in (values, signs)) > MAX_STRETCHES_SHOWN:
        return True
    return not all(
        is_round(value) or value not in own if is_number(value) else is_plain_word(value) or value in public
        for value in values
    )


def _places(lines: Lines) -> Iterator[Place]:
    return ((row, column) for row, line in enumerate(lines) for column, word in enumerate(line) if word)


def _data_places(lines: Lines) -> Iterator[Place]:
    """All but the counts in the first line. Further down, a small value too often looks like one."""
    counts = {items.count for items in counted(lines) if items.count and items.count[0] == 0}
    return (place for place in _places(lines) if place not in counts)
