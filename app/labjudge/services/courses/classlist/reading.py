"""From an uploaded file to the one table in it that lists a class."""

import re
from dataclasses import replace

from labjudge.domain.encodings import DEFAULT_CODE_PAGE, Decoded, decode, decode_as, encoding_named
from labjudge.domain.errors import Refusal, TooLarge
from labjudge.domain.limits import MIB
from labjudge.domain.text import printable
from labjudge.services.courses.classlist import delimited, workbook
from labjudge.services.courses.classlist.layout import find_header
from labjudge.services.courses.classlist.students import ClassList, read_students
from labjudge.services.courses.classlist.table import Row, Table, clean

MAX_CLASS_LIST_BYTES = 5 * MIB
CODE_PAGES = ("cp1250", "iso8859-2", "cp1252")
"""The guess among these is often wrong for a short list, so whoever imports one is told of it."""

# Bytes outside ASCII. From fewer, the library would make `Bšk` of `Bąk`.
_ENOUGH_TO_GUESS = 3
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


class SeveralSheets(Refusal):
    def __init__(self, file: str, sheets: list[str]) -> None:
        self.sheets = tuple(sheets)
        super().__init__("classlist.several_sheets", file=file, sheets=sheets)


def read_class_list(
    name: str, content: bytes, sheet: str | None = None, encoding: str | None = None, usual: str = DEFAULT_CODE_PAGE
) -> ClassList:
    """Tells the format by the content, as a file's name often lies. `sheet` picks one of a workbook's sheets.

    `usual` is the site's code page.
    """
    name = printable(name)
    if len(content) > MAX_CLASS_LIST_BYTES:
        raise TooLarge("classlist.too_large", file=name, limit=MAX_CLASS_LIST_BYTES)
    if content.startswith(_OLD_OFFICE):
        raise Refusal("classlist.old_excel", file=name)
    if content.startswith(b"PK\x03\x04"):
        return _from_workbook(name, content, sheet)
    decoded = _decoded(content, encoding, usual)
    text = decoded.text.rstrip("\x00\n")
    if (decoded.binary and "\x00" in text) or text.lstrip().lower().startswith(
        ("%pdf", "<?xml", "<!doctype", "<html", "<table", "{\\rtf")
    ):
        raise Refusal("classlist.other_format", file=name)
    listed = read_students(name, _split_if_one_column(delimited.read_table(text)))
    return replace(listed, assumed_encoding=decoded.assumed)


def _decoded(content: bytes, encoding: str | None, usual: str) -> Decoded:
    if not encoding and usual in CODE_PAGES and sum(byte > 0x7F for byte in content) < _ENOUGH_TO_GUESS:
        return decode(content, [usual])
    if not encoding:
        # In ISO-8859-2 these bytes are no letters, which the library overlooks.
        only_windows = re.search(rb"[\x80-\x9f]", content)
        return decode(content, ("cp1250", "cp1252") if only_windows else CODE_PAGES)
    if known := encoding_named(encoding):
        return decode_as(content, known)
    raise Refusal("encodings.unknown", name=printable(encoding[:80]))


def _from_workbook(name: str, content: bytes, sheet: str | None) -> ClassList:
    tables = {title: _split_if_one_column(table) for title, table in workbook.read_sheets(name, content).items()}
    if sheet:
        asked = [table for title, table in tables.items() if title.casefold() == clean(sheet).casefold()]
        if not asked:
            raise Refusal("classlist.no_such_sheet", file=name, sheet=printable(sheet), sheets=list(tables))
        return read_students(name, asked[0])
    headers = {title: find_header(table) for title, table in tables.items()}
    lists = {title: header for title, header in headers.items() if header and header.row != tables[title].rows[-1]}
    # A cover sheet or a legend may well have a lone `Name`.
    titles = [title for title, header in lists.items() if len(header.columns) > 1] or list(lists)
    if len({tables[title] for title in titles}) > 1:
        raise SeveralSheets(name, titles)
    filled = titles or [title for title, table in tables.items() if table.rows]
    return read_students(name, tables[filled[0]] if filled else Table(()))


def _split_if_one_column(table: Table) -> Table:
    """Excel opens a CSV file with another country's separator as one column, and saves it so."""
    if not table.rows or any(any(row.cells[1:]) for row in table.rows):
        return table
    try:
        split = delimited.read_table("\n".join(row.cells[0] for row in table.rows))
    except Refusal:
        return table
    before, after = find_header(table), find_header(split)
    if not after or len(after.columns) <= (len(before.columns) if before else 0):
        return table
    if before and len(after.columns) == 2 and not any(len(row.cells) > 1 for row in split.rows[1:]):
        return table  # one column, headed `Nazwisko, imię`
    return Table(tuple(Row(table.rows[row.number - 1].number, row.cells) for row in split.rows), split.separator)
