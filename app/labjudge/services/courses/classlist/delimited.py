"""A CSV file as a table, whatever its separator."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from labjudge.domain.errors import Refusal
from labjudge.services.courses.classlist.columns import HEADER_WITHIN_ROWS, header_strength
from labjudge.services.courses.classlist.table import MAX_COLUMNS, Row, Table, clean, table_of

_SEPARATORS = ";,\t|"
_DECLARED = re.compile(r'\s*"?sep ?=([^\w"\n])"?[;,\t ]*(?=\n|$)', re.IGNORECASE)
# Excel reads ="007" as text, so systems that export for it wrap numbers in that way.
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')
_LAST_LINE = "\ud800"  # No decoded file holds a lone surrogate.


def read_table(text: str) -> Table:
    """The separator is the one that gives the best header, as names and titles hold commas too."""
    separators = _SEPARATORS
    if declared := _DECLARED.match(text):
        separators = declared[1] + separators
        text = "\n" * declared[0].count("\n") + text[declared.end() :]
    separator = max(separators, key=lambda each: _best_header(text, each))
    return table_of(_rows(text, separator), separator)


def _best_header(text: str, separator: str) -> tuple[int, int]:
    best = (0, 0)
    try:
        for row in islice(_rows(text, separator), HEADER_WITHIN_ROWS):
            if strength := header_strength(row.cells):
                best = max(best, (strength, len(row.cells)))
    except Refusal:
        pass  # If this separator wins, reading with it refuses again.
    return best


def _rows(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(f"{text}\n{_LAST_LINE}"), delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if cells == [_LAST_LINE]:
                return
            if reader.line_num > number and _swallowed_rows(cells, separator):
                break
            if any(cells) and any(cleaned := tuple(clean(_unwrapped(cell)) for cell in cells[:MAX_COLUMNS])):
                yield Row(number, cleaned)
            number = reader.line_num + 1
    except csv.Error:
        if reader.line_num == number:
            raise Refusal("classlist.huge_cell", row=number, limit=csv.field_size_limit()) from None
    raise Refusal("classlist.open_quote", row=number)


def _swallowed_rows(cells: list[str], separator: str) -> bool:
    """A cell may hold several lines, but not the end of the file, nor a whole row's worth of separators."""
    enough = max(len(cells) - 1, 1)
    return cells[-1].endswith(_LAST_LINE) or any("\n" in cell and cell.count(separator) >= enough for cell in cells)


def _unwrapped(cell: str) -> str:
    wrapped = _KEPT_AS_TEXT.fullmatch(cell.strip())
    return wrapped[1] if wrapped else cell
