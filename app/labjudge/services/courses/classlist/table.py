"""What a CSV file and a worksheet have in common: numbered rows of clean text."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from labjudge.domain.errors import TooLarge

MAX_ROWS = 20_000
MAX_COLUMNS = 256
"""Cells further right are not read."""

# Far more than any value may have, and little enough for any pattern to be matched quickly.
_LONGEST_KEPT = 500
# Soft hyphens, zero-width and direction marks and stray byte order marks come along when names are pasted.
_INVISIBLE = re.compile("[\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    """As an editor or Excel shows it."""
    cells: tuple[str, ...]

    def cell(self, position: int) -> str:
        return self.cells[position] if position < len(self.cells) else ""


@dataclass(frozen=True, slots=True)
class Table:
    rows: tuple[Row, ...]
    """Those that are not empty."""
    separator: str | None = None
    """None for a worksheet, whose cells cannot slip into the next column."""


def table_of(rows: Iterable[Row], separator: str | None = None) -> Table:
    table = Table(tuple(islice(rows, MAX_ROWS + 1)), separator)
    if len(table.rows) > MAX_ROWS:
        raise TooLarge("classlist.too_many_rows", limit=MAX_ROWS)
    return table


def clean(cell: str) -> str:
    """Composed letters, single plain spaces, and nothing that cannot be seen."""
    cell = " ".join(cell.split())[:_LONGEST_KEPT] if len(cell) > _LONGEST_KEPT else cell
    if not cell.isascii() or not cell.isprintable():
        cell = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell))
    return " ".join(cell.split())
