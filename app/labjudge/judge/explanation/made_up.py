"""Inputs made up by changing a problem's tests. They keep what the tests have in common, but may still be invalid."""

import re
import string
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice
from random import Random
from typing import TypeVar

from labjudge.domain.cases import Case

_ATTEMPTS = 1500
_MAX_CHARACTERS = 4000
_LEAST_RANGE = 30
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,17})(?:\.[0-9]{1,9})?")

Lines = list[list[str]]
Item = TypeVar("Item")


def made_up(tests: Sequence[Case]) -> Iterator[Case]:
    """Each once, and always the same ones. None is a test, but one may be very near a secret test."""
    models = [(case, text) for case in tests if (text := _text_of(case)).strip() and len(text) <= _MAX_CHARACTERS]
    if not models:
        return
    changer, seen = _Changer([text for _, text in models]), set(tests)
    for case, text in islice(cycle(models), _ATTEMPTS):
        changed = _with_text(case, changer.changed(text))
        if changed not in seen:
            seen.add(changed)
            yield changed


def _text_of(case: Case) -> str:
    content = case.stdin or (case.files[0][1] if case.files else b"")
    return content.decode(errors="surrogateescape") if content else "\n".join(case.args)


def _with_text(case: Case, text: str) -> Case:
    old, new = (each.encode(errors="surrogateescape") for each in (_text_of(case), text))
    if not (case.stdin or (case.files and case.files[0][1])):
        return replace(case, args=tuple(text.split("\n")))
    files = tuple((name, new if content == old else content) for name, content in case.files)
    return replace(case, stdin=new if case.stdin else b"", files=files)


def _lines(text: str) -> Lines:
    """Split at single spaces, so that joining them gives the same text."""
    return [line.split(" ") for line in text.removesuffix("\n").split("\n")]


def _words(lines: Lines) -> list[str]:
    return [word for line in lines for word in line if word]


def _shape(lines: Lines) -> tuple[int, ...]:
    return tuple(map(len, lines))


def _is_number(word: str) -> bool:
    return _NUMBER.fullmatch(word) is not None


class _Changer:
    def __init__(self, texts: Sequence[str]) -> None:
        self._dice = Random(0)
        tests = [_lines(text) for text in texts]
        self._shapes_differ = len({_shape(lines) for lines in tests}) > 1
        self._counts_words = all(lines[0][0] == str(len(_words(lines)) - 1) and len(lines) <= 2 for lines in tests)
        self._counts_lines = all(lines[0] == [str(len(lines) - 1)] for lines in tests) and self._shapes_differ
        first_lines_count = all(len(lines) > 1 and all(map(str.isdigit, lines[0])) for lines in tests)
        # It may give sizes, as of a matrix.
        self._has_header = first_lines_count and self._shapes_differ
        last_words = {_words(lines)[-1] for lines in tests}
        self._has_sentinel = len(tests) > 1 and len(last_words) == 1 and self._shapes_differ
        words = [lines[row][column] for lines in tests for row, column in self._free_places(lines)]
        self._numbers = sorted((word for word in words if _is_number(word)), key=float)
        in_tests = Counter(word for lines in tests for word in set(_words(lines)))
        self._keywords = {word for word, count in in_tests.items() if len(word) > 1 and count > max(1, len(tests) / 2)}
        self._symbols = sorted({word for word in words if len(word) == 1 and not word.isalnum()})
        self._lengths_differ = len({len(word) for word in words if not _is_number(word)}) > 1 and not self._has_header
        used = set("".join(word for word in words if word not in self._keywords and not _is_number(word)))
        self._alphabets = [
            string.digits,
            *(_alphabet(letters, used) for letters in (string.ascii_lowercase, string.ascii_uppercase)),
        ]

    def changed(self, text: str) -> str:
        dice, lines = self._dice, _lines(text)
        if dice.random() < 0.5:
            lines = self._resized(lines)
        places = self._free_places(lines)
        numbers = [(row, column) for row, column in places if _is_number(lines[row][column])]
        others = [place for place in places if place not in numbers]
        values = self._other_numbers([lines[row][column] for row, column in numbers]) if numbers else []
        words = self._other_words([lines[row][column] for row, column in others]) if others else []
        for (row, column), word in zip(numbers + others, values + words, strict=True):
            lines[row][column] = word
        return "\n".join(map(" ".join, lines)) + "\n" * text.endswith("\n")

    def _free_places(self, lines: Lines) -> list[tuple[int, int]]:
        """Of the words that neither count others nor end the input."""
        places = [(row, column) for row, line in enumerate(lines) for column, word in enumerate(line) if word]
        places = places[:-1] if self._has_sentinel else places
        if self._counts_words:
            return places[1:]
        return [(row, column) for row, column in places if not self._may_count(lines, row, column)]

    def _may_count(self, lines: Lines, row: int, column: int) -> bool:
        if row == 0 and (self._has_header or self._counts_lines):
            return True
        if column > 0 or len(lines) == 1 or not self._shapes_differ:
            return False
        if len(lines[row]) > 1:
            return lines[row][0] == str(len(lines[row]) - 1)
        following = lines[row + 1] if row + 1 < len(lines) else []
        return lines[row][0] in (str(len(following)), str(len(lines) - row - 1))

    def _resized(self, lines: Lines) -> Lines:
        dice = self._dice
        if self._counts_words and (items := _words(lines)[1:]):
            items = dice.choices(items, k=dice.randint(1, len(items) + 1))
            return [[str(len(items))], items] if len(lines) == 2 else [[str(len(items)), *items]]
        if self._counts_lines and len(lines) > 1 and len(lines[1]) not in (len(lines) - 1, 1):
            rows = [list(line) for line in dice.choices(lines[1:], k=dice.randint(1, len(lines)))]
            return [[str(len(rows))], *rows]
        if not self._shapes_differ or self._has_header:
            return lines
        if len(lines) == 1:
            return [self._with_a_stretch_changed(lines[0], _kind)]
        if len(self._free_places(lines)) + self._has_sentinel == len(_words(lines)) and len(lines) > 2:
            return [list(line) for line in self._with_a_stretch_changed(lines, lambda line: _kind(line[0]))]
        return lines

    def _with_a_stretch_changed(self, items: list[Item], kind: Callable[[Item], str]) -> list[Item]:
        """It runs from one item up to another of its kind, so `1 + 2 - 3` stays a sum when it is cut or doubled."""
        start = self._dice.randrange(len(items))
        ends = [end for end in range(start + 1, len(items)) if kind(items[end]) == kind(items[start])]
        end = self._dice.choice(ends) if ends else start
        return items[:start] + items[start:end] * self._dice.choice((0, 2)) + items[end:]

    def _other_numbers(self, words: list[str]) -> list[str]:
        """Never a negative number or a zero unless a test has one."""
        dice = self._dice
        least, most = self._range(words)
        way = dice.choice(("one", "near", "any", "any", "small", "seen", "low", "ordered", "few"))
        if way in ("small", "low"):
            least, most = (
                (max(least, -9), min(most, 12)) if way == "small" else (least, -1 if least < -1 else least + 3)
            )
        drawn = [dice.uniform(least, max(least, most)) for _ in words]
        if way == "one":
            kept = dice.randrange(len(words))
            drawn = [drawn[at] if at == kept else float(word) for at, word in enumerate(words)]
        elif way == "near":
            drawn = [max(least, float(word) + dice.choice((-1, 0, 1))) for word in words]
        elif way == "seen":
            drawn = [float(word) for word in dice.choices(self._numbers or words, k=len(words))]
        elif way == "ordered":
            drawn.sort(reverse=dice.random() < 0.5)
        elif way == "few":
            drawn = dice.choices(drawn[:2], k=len(words))
        return [_written_like(word, value) for word, value in zip(words, drawn, strict=True)]

    def _range(self, words: list[str]) -> tuple[float, float]:
        """One test's own magnitude, or all tests'. A few small numbers leave too little room, so they get more."""
        seen = [float(word) for word in self._numbers or words]
        own = max(abs(float(word)) for word in words)
        most = max(seen[-1] if self._dice.random() < 0.5 else min(own, seen[-1]), _LEAST_RANGE)
        return (min(max(seen[0], -most), -9) if seen[0] < 0 else min(seen[0], 1)), most

    def _other_words(self, words: list[str]) -> list[str]:
        dice = self._dice
        if dice.random() < 0.6:
            # One substitution for the whole input keeps what was equal, as in a palindrome.
            table: dict[int, str] = {}
            for alphabet in self._alphabets[1:]:
                table |= dict(zip(map(ord, alphabet), dice.sample(alphabet, len(alphabet)), strict=True))
            words = [word if word in self._keywords else word.translate(table) for word in words]
        for _ in range(dice.randint(0, 2)):
            at = dice.randrange(len(words))
            words[at] = words[at] if words[at] in self._keywords else self._other_word(words[at])
        return words

    def _other_word(self, word: str) -> str:
        dice = self._dice
        if word in self._symbols:
            return dice.choice(self._symbols)
        at = dice.randrange(len(word))
        alphabet = next((alphabet for alphabet in self._alphabets if word[at] in alphabet), None)
        if alphabet is None:
            is_drawing = not any(map(str.isalnum, word))
            return word[:at] + dice.choice(word) + word[at + 1 :] if is_drawing else word
        if self._lengths_differ and word[at].isalpha() and len(word) > 1 and dice.random() < 0.4:
            return word[:at] + word[at] * dice.choice((0, 2)) + word[at + 1 :]
        alike = [other for other in word if other in alphabet]
        return (
            word[:at]
            + dice.choice(dice.choice((alphabet, "".join(alike), alphabet[0] + alphabet[-1])))
            + word[at + 1 :]
        )


def _alphabet(letters: str, used: set[str]) -> str:
    """A few letters are an alphabet of their own, as in DNA."""
    own = "".join(letter for letter in letters if letter in used)
    return letters if len(own) > 5 else own


def _kind(word: str) -> str:
    return "digits" if word.lstrip("-")[:1].isdigit() else re.sub(r"\w+", "w", word) if len(word) > 1 else "single"


def _decimals(number: str) -> int:
    return len(number.partition(".")[2])


def _written_like(number: str, value: float) -> str:
    return number if value == float(number) else f"{value:z.{_decimals(number)}f}"
