"""The visible sheets of an XLSX file as tables, each cell as Excel shows it."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import date, datetime, time
from typing import Any

from labjudge.domain.errors import Refusal, TooLarge
from labjudge.domain.limits import MIB
from labjudge.domain.zips import unpacks_in_pieces
from labjudge.services.courses.classlist.table import MAX_COLUMNS, Row, Table, clean, table_of

MAX_UNPACKED_BYTES = 30 * MIB
MAX_SHEETS = 100
MAX_XML_ELEMENTS = 1_000_000
"""A cell takes two to four."""
MAX_SHEET_CELLS = 3_000_000
"""Up to the last one of each row, with the empty ones before it."""
# Excel keeps fifteen digits of a number, and makes the rest zeros.
_EXACT_BELOW = 10**15
_PADDED = re.compile(r'(?:"(?P<quoted>[A-Za-z]+)"|\\(?P<escaped>[A-Za-z]))?#*(?P<zeros>0+)#*')


def read_sheets(name: str, content: bytes) -> dict[str, Table]:
    try:
        _check_archive(name, content)
        return _read(content)
    except Refusal:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file: any may come out.
        raise Refusal("classlist.damaged", file=name) from error


def _check_archive(name: str, content: bytes) -> None:
    archive = zipfile.ZipFile(io.BytesIO(content))
    members = archive.infolist()
    books = [member for member in members if re.fullmatch(r"xl/workbook\d*\.xml", member.filename)]
    if not books:
        raise Refusal("classlist.other_format", file=name)
    if not all(map(unpacks_in_pieces, members)):
        raise Refusal("classlist.damaged", file=name)
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise TooLarge("classlist.unpacks_too_large", file=name, limit=MAX_UNPACKED_BYTES)
    # Each element costs a few hundred bytes once it is parsed, and can be written in four.
    if sum(part.count(b"<") - part.count(b"</") for part in map(archive.read, members)) > MAX_XML_ELEMENTS:
        raise TooLarge("classlist.too_many_elements", file=name, limit=MAX_XML_ELEMENTS)
    # Before openpyxl, which opens every sheet as it loads.
    if sum(len(re.findall(rb"<(?:\w+:)?sheet\s", archive.read(book))) for book in books) > MAX_SHEETS:
        raise TooLarge("classlist.too_many_sheets", file=name, limit=MAX_SHEETS)


def _read(content: bytes) -> dict[str, Table]:
    import openpyxl

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which do not matter here
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
        try:
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            if len({vars(sheet)["_worksheet_path"] for sheet in sheets}) < len(sheets):
                raise ValueError("sheets that share one part would multiply its size")
            return {clean(sheet.title): table_of(_rows(sheet)) for sheet in sheets}
        finally:
            book.close()


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some exporters declare one cell, whatever the sheet holds.
    merged, room = _merged_downwards(sheet), MAX_SHEET_CELLS
    above: dict[int, tuple[str, int]] = {}
    for number, cells in enumerate(sheet.iter_rows(), 1):
        if (room := room - max(len(cells), 1)) < 0:
            raise TooLarge("classlist.too_many_cells", limit=MAX_SHEET_CELLS)
        if cells and any(shown := [_shown(cell) for cell in cells[:MAX_COLUMNS]]):
            for column, last_row in merged.get(number, ()):
                if column < len(shown):
                    above[column] = shown[column], last_row
            above = {column: held for column, held in above.items() if number <= held[1]}
            for column, (text, _) in above.items():
                shown += [""] * (column + 1 - len(shown))
                shown[column] = text
            yield Row(number, tuple(shown))


def _merged_downwards(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """By first row, the column and last row of each tall cell, such as a lab group written once for its students.

    openpyxl tells of merged cells only in the mode that builds every cell of them, however many that is.
    """
    from openpyxl.utils import column_index_from_string

    with sheet._get_source() as file:
        ranges = re.findall(rb'mergeCell ref="([A-Z]{1,2})(\d{1,7}):\1(\d{1,7})"', file.read())
    merged: dict[int, list[tuple[int, int]]] = {}
    for column, first, last in ranges:
        merged.setdefault(int(first), []).append((column_index_from_string(column.decode()) - 1, int(last)))
    return merged


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, bool) or not isinstance(value, int | float):
        return clean(re.sub("_x000[9AD]_", " ", str(value)))
    if abs(value) >= _EXACT_BELOW:
        return f"{value:.5E}"
    if value != int(value):
        return str(value)
    padded = _PADDED.fullmatch(re.sub(r"\[[^\]]*\]|_.|\\? ", "", cell.number_format or "").partition(";")[0])
    if not padded:
        return str(int(value))
    return (padded["quoted"] or padded["escaped"] or "") + str(int(value)).zfill(len(padded["zeros"]))
