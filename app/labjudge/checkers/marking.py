"""Marks the characters in which an output differs from the answer, as far as its checker minds them."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest

from labjudge.checkers.checker import Checker
from labjudge.checkers.exact import Exact
from labjudge.checkers.tokens import Tokens
from labjudge.checkers.trimmed import Trimmed
from labjudge.checkers.unordered import UnorderedLines
from labjudge.domain.cases import Case
from labjudge.domain.marks import Marks, Span
from labjudge.domain.text import Excerpt
from labjudge.domain.verdicts import Verdict

# Aligning takes up to cubic time, so only this many lines, words or parts of a line are aligned at once.
MOST_ALIGNED = 60

_LINE = re.compile(r".*\n|.+")
_TRIMMED_LINE = re.compile(r"(?m)^(?:.*[^ \t\n])?(?=[ \t]*\n|[ \t]*(?<!\n)\Z)")
_WORD = re.compile(r"[^ \t\n]+")
_WORD_OR_SPACE = re.compile(r"[^ \t\n]+|[ \t\n]+")
_PART = re.compile(r"(?s)\\x[0-9a-f]{2}|\w+|.")


@dataclass(frozen=True, slots=True)
class _Unit:
    """A line, a word or a part of one, with its place in the whole text."""

    text: str
    start: int

    @property
    def span(self) -> Span:
        # An empty line is marked by its line end.
        return self.start, self.start + max(len(self.text), 1)


_Pair = tuple[_Unit | None, _Unit | None]


def mark_differences(checker: Checker, expected: Excerpt, actual: Excerpt) -> Marks | None:
    """None if the excerpts show no difference, or if the checker may accept outputs quite unlike the answer."""

    def alike(wanted: str, printed: str) -> bool:
        return wanted == printed or checker.check(Case(), wanted.encode(), printed.encode()).verdict is Verdict.ACCEPTED

    match checker:
        case UnorderedLines() if not (expected.cut or actual.cut):
            pairs = _unmatched_lines(expected.text, actual.text)
        case Exact():
            pairs = _differing(_LINE, expected, actual, _same_line)
        case Trimmed():
            pairs = _differing(_TRIMMED_LINE, expected, actual, str.__eq__)
        case Tokens(space_sensitive=spaces):
            pairs = _differing(_WORD_OR_SPACE if spaces else _WORD, expected, actual, alike)
        case _:
            return None
    parts = [part for pair in pairs for part in _differing_parts(*pair)]
    marks = Marks(_joined([one.span for one, _ in parts if one]), _joined([other.span for _, other in parts if other]))
    return marks if parts else None


def _same_line(wanted: str, printed: str) -> bool:
    return wanted.removesuffix("\n") == printed.removesuffix("\n")


def _units(pattern: re.Pattern[str], text: str, start: int = 0) -> list[_Unit]:
    return [_Unit(found[0], start + found.start()) for found in pattern.finditer(text)]


def _differing(
    pattern: re.Pattern[str], expected: Excerpt, actual: Excerpt, alike: Callable[[str, str], bool]
) -> list[_Pair]:
    # The last unit of an excerpt may be half of one.
    wanted, printed = (_units(pattern, each.text)[: -1 if each.cut else None] for each in (expected, actual))
    common = zip(wanted, printed, strict=False)
    first = next((at for at, (one, other) in enumerate(common) if not alike(one.text, other.text)), None)
    first = min(len(wanted), len(printed)) if first is None else first
    end = first + MOST_ALIGNED
    pairs = list(_aligned(wanted[first:end], printed[first:end]))
    # What has no partner at the end of one side may well have it beyond the end of the other.
    more_wanted, more_printed = expected.cut or len(wanted) > end, actual.cut or len(printed) > end
    while pairs and ((more_wanted and not pairs[-1][0]) or (more_printed and not pairs[-1][1])):
        pairs.pop()
    return [(one, other) for one, other in pairs if not (one and other and alike(one.text, other.text))]


def _aligned(wanted: Sequence[_Unit], printed: Sequence[_Unit]) -> Iterator[_Pair]:
    """Place by place, unless a shift makes more of them match."""
    one, other = ([unit.text.strip() or unit.text for unit in units] for units in (wanted, printed))
    matcher = SequenceMatcher(None, one, other, autojunk=False)
    if sum(map(str.__eq__, one, other)) >= sum(block.size for block in matcher.get_matching_blocks()):
        yield from zip_longest(wanted, printed)
        return
    for _, start, end, other_start, other_end in matcher.get_opcodes():
        yield from zip_longest(wanted[start:end], printed[other_start:other_end])


def _unmatched_lines(expected: str, actual: str) -> list[_Pair]:
    wanted, printed = ([unit for unit in _units(_TRIMMED_LINE, text) if unit.text] for text in (expected, actual))
    missing: list[_Pair] = [(line, None) for line in _surplus(wanted, printed)]
    return missing + [(None, line) for line in _surplus(printed, wanted)]


def _surplus(lines: Sequence[_Unit], others: Sequence[_Unit]) -> Iterator[_Unit]:
    partners = Counter(line.text for line in others)
    for line in lines:
        partners[line.text] -= 1
        if partners[line.text] < 0:
            yield line


def _differing_parts(wanted: _Unit | None, printed: _Unit | None) -> Iterator[_Pair]:
    if not (wanted and printed):
        yield wanted, printed
        return
    one, other = (_units(_PART, unit.text.removesuffix("\n"), unit.start) for unit in (wanted, printed))
    if max(len(one), len(other)) > MOST_ALIGNED:
        yield _without_common_ends(wanted, printed)
        return
    for left, right in _aligned(one, other):
        if not (left and right):
            yield left, right
        elif left.text != right.text:
            yield _without_common_ends(left, right)


def _without_common_ends(wanted: _Unit, printed: _Unit) -> _Pair:
    head = _common_start(wanted.text, printed.text)
    tail = _common_start(wanted.text[head:][::-1], printed.text[head:][::-1])
    one, other = (_Unit(unit.text[head : len(unit.text) - tail], unit.start + head) for unit in (wanted, printed))
    return one if one.text else None, other if other.text else None


def _common_start(one: str, other: str) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (left, right) in pairs if left != right), min(len(one), len(other)))


def _joined(spans: Sequence[Span]) -> tuple[Span, ...]:
    joined: list[Span] = []
    for start, end in spans:
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], end)
        else:
            joined.append((start, end))
    return tuple(joined)
