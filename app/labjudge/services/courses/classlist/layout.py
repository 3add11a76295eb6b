"""Where a table's header is, and which columns to read once what stands under the headings is seen."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from labjudge.services.courses.classlist import cells
from labjudge.services.courses.classlist.columns import HEADER_WITHIN_ROWS, NAMES, Column, find_columns, header_strength
from labjudge.services.courses.classlist.table import Row, Table

# Over a student number, a login, a name or a row's number: only the cells can tell.
_VAGUE = re.compile("id|identyfikator|index|nr|numer|no|number|student", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Header:
    row: Row
    columns: dict[Column, list[list[int]]]


def find_header(table: Table) -> Header | None:
    """The row that names the most columns, since a title above it may name one by chance."""
    best = max(table.rows[:HEADER_WITHIN_ROWS], key=lambda row: header_strength(row.cells), default=None)
    return Header(best, find_columns(best.cells)) if best and header_strength(best.cells) else None


def says_something(column: Column, cell: str) -> bool:
    """Nan, Null and Brak are names too."""
    return bool(cell.strip("-–—")) if column in NAMES else not cells.is_blank(cell)


def positions_to_read(header: Header, rows: Sequence[Row]) -> dict[Column, list[int]]:
    under = [[cell for row in rows if (cell := row.cell(at))] for at in range(len(header.row.cells))]
    vague = [at for at, text in enumerate(header.row.cells) if _VAGUE.fullmatch(text.strip(".:"))]
    has_name = any(at not in vague for column in NAMES for each in header.columns.get(column, ()) for at in each)
    chosen: dict[Column, list[int]] = {}
    for column, choices in header.columns.items():
        # The surest heading with anything under it: Moodle exports `ID number` even where nobody has one.
        for positions in choices:
            sure = [
                at
                for at in positions
                if at not in vague or (column in NAMES and not has_name and _are_names(under[at]))
            ]
            if any(says_something(column, cell) for at in sure for cell in under[at]):
                chosen[column] = sure
                break

    def guess(column: Column, candidates: Sequence[int], fits: Callable[[list[str]], bool]) -> None:
        free = [at for at in candidates if not any(at in positions for positions in chosen.values())]
        if column not in chosen and (fitting := [at for at in free if fits(under[at])]):
            chosen[column] = fitting[:1]

    guess(Column.EMAIL, range(len(under)), _are_own_addresses)
    guess(Column.STUDENT_ID, vague, _are_student_ids)
    guess(Column.LOGIN, vague, lambda column: _mostly(r"[a-z][a-z\d._-]+", column))
    return chosen


def _mostly(pattern: str, column: list[str]) -> bool:
    """Not all, as a footer may stand in any column."""
    return 2 * sum(bool(re.fullmatch(pattern, cell)) for cell in column) > len(column)


def _are_names(column: list[str]) -> bool:
    return not _mostly(r"\S*[\d@]\S*", column)


def _are_own_addresses(column: list[str]) -> bool:
    """A lecturer's address would be in many rows."""
    return _mostly(r"\S+@\S+\.\w+", column) and len(set(column)) == len(column)


def _are_student_ids(column: list[str]) -> bool:
    counts_rows = any(re.fullmatch(r"(0|[1-9]\d?|0[1-9])\.?", cell) for cell in column[:3]) or "1" in column
    return _mostly(r"[A-Za-z]{0,3}[\d/-]*\d", column) and not counts_rows
