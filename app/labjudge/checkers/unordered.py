"""Lines, or blocks of lines, in any order. White space at a line's end and spare empty lines do not count."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice, zip_longest

from labjudge.checkers.checker import Check
from labjudge.checkers.lines import RIGHT, pieces, quoted, trimmed
from labjudge.checkers.multiset import Difference, Multiset, difference, multiset_digest, total
from labjudge.domain.cases import Case
from labjudge.domain.figures import Figure
from labjudge.domain.messages import Message, say
from labjudge.domain.verdicts import Verdict

DRAWN_OF_EACH_KIND = 2
DRAWN_ROWS = 24
# The missing blocks among which the nearest to an extra one is looked for.
MOST_COMPARED = 100

_EMPTY_LINES = re.compile(rb"\n\n+")

Rows = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class UnorderedLines:
    def check(self, case: Case, expected: bytes, actual: bytes) -> Check:
        if expected == actual:
            return Check(Verdict.ACCEPTED, RIGHT)
        wanted, printed = count_lines(expected), count_lines(actual)
        if not (found := difference(wanted, printed)):
            return Check(Verdict.ACCEPTED, RIGHT)
        message = say("checker.lines", expected=total(wanted), actual=total(printed), **found.counts())
        examples = [say(f"checker.{kind}_line", line=quoted(lines[0])) for kind, lines in first_few(found) if lines]
        return Check(Verdict.WRONG_ANSWER, multiset_digest(printed), message, say("checker.examples", lines=examples))


@dataclass(frozen=True, slots=True)
class UnorderedBlocks:
    """An empty line ends a block. Inside a block, the order of lines counts."""

    def check(self, case: Case, expected: bytes, actual: bytes) -> Check:
        if expected == actual:
            return Check(Verdict.ACCEPTED, RIGHT)
        wanted, printed = count_blocks(expected), count_blocks(actual)
        if not (found := difference(wanted, printed)):
            return Check(Verdict.ACCEPTED, RIGHT)
        message = say("checker.blocks", expected=total(wanted), actual=total(printed), **found.counts())
        return Check(Verdict.WRONG_ANSWER, multiset_digest(printed), message, figures=_drawn(found))


def count_lines(output: bytes) -> Counter[bytes]:
    lines: Counter[bytes] = Counter()
    for piece in pieces(output):
        lines.update(filter(None, map(bytes.rstrip, piece.split(b"\n"))))
    return lines


def count_blocks(output: bytes) -> Counter[bytes]:
    """Blocks are counted as they were printed, so that only the distinct ones need trimming."""
    blocks: Counter[bytes] = Counter()
    for spelling, count in count_spellings(output.replace(b"\r\n", b"\n")).items():
        for block in _EMPTY_LINES.split(trimmed(spelling).strip(b"\n")):
            blocks[block] += count
    blocks.pop(b"", None)
    return blocks


def count_spellings(output: bytes) -> Multiset:
    """What stands between empty lines, byte for byte."""
    spellings: Counter[bytes] = Counter()
    for piece in pieces(output, b"\n\n"):
        spellings.update(piece.split(b"\n\n"))
    return spellings


def first_few(found: Difference) -> list[tuple[str, list[bytes]]]:
    kinds = {"missing": found.missing, "extra": found.extra, "repeated": found.repeated}
    return [(kind, list(islice(items, DRAWN_OF_EACH_KIND))) for kind, items in kinds.items()]


def _drawn(found: Difference) -> tuple[Figure, ...]:
    """Each extra block is marked where it differs from the nearest missing one, which is among those drawn."""
    shown = {kind: list(map(rows_of, blocks)) for kind, blocks in first_few(found)}
    missing = list(map(rows_of, islice(found.missing, MOST_COMPARED))) if found.extra else []
    nearest = {rows: _nearest(rows, missing) for rows in shown["extra"] if missing}
    shown["missing"] = list(dict.fromkeys([*nearest.values(), *shown["missing"]]))[:DRAWN_OF_EACH_KIND]
    return tuple(
        Figure(Message(f"checker.{kind}"), rows, marks=_differing_cells(rows, nearest.get(rows, rows)))
        for kind, blocks in shown.items()
        for rows in blocks
    )


def _nearest(rows: Rows, others: list[Rows]) -> Rows:
    return min(others, key=lambda other: len(_differing_cells(rows, other)) + abs(len(rows) - len(other)))


def _differing_cells(rows: Rows, other: Rows) -> tuple[tuple[int, int], ...]:
    width = max(map(len, rows))
    return tuple(
        (row, column)
        for row, (line, other_line) in enumerate(zip_longest(rows, other[: len(rows)], fillvalue=""))
        if line != other_line
        for column, (cell, other_cell) in enumerate(zip(line.ljust(width), other_line.ljust(width), strict=False))
        if cell != other_cell
    )


def rows_of(block: bytes) -> Rows:
    rows = block.split(b"\n", DRAWN_ROWS)
    shown = tuple(map(quoted, rows[:DRAWN_ROWS]))
    return (*shown, "…") if len(rows) > DRAWN_ROWS else shown
