"""A table as a file that Excel opens as it was meant: text stays text, and numbers are numbers."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from labjudge.domain.messages import Lang
from labjudge.domain.text import printable

Format = Literal["csv", "xlsx"]
Cell = str | float | None
MEDIA_TYPES = {"csv": "text/csv", "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}

# Also after a separator, as the other language's Excel splits a line there whatever the quotation marks say.
_FORMULA_START = re.compile(r"(?:^|(?<=[,;\t\n]))(?=[\"\s]*[=+\-@＝＋－＠])")
_PLAIN_NUMBER = re.compile(r"0|[1-9][0-9]{0,10}")
_MONTH = "(jan|feb|mar(ch)?|apr(il)?|may|june?|july?|aug|sept?|oct|nov|dec|sty|lut|kwi|maj|cze|lip|sie|wrz|paź|lis|gru)"
# Excel reads the login `jan01` as a date, and the lab group `8:15 AM` as a time.
_CONVERTED = re.compile(
    rf"[0-9][0-9 .,:/%e-]*([ap]m)?|[0-9]{{1,2}}[ /-]?{_MONTH}|{_MONTH}[ /-]?[0-9]{{1,4}}|true|false|prawda|fałsz",
    re.IGNORECASE,
)
_WIDEST_COLUMN = 70


@dataclass(frozen=True, slots=True)
class Download:
    filename: str
    media_type: str
    content: bytes | Iterator[bytes]


def spreadsheet(
    name: str, rows: Sequence[Sequence[Cell]], format: Format, lang: Lang, *, for_excel: bool = True
) -> Download:
    """The first row is the header."""
    content = as_csv(rows, lang, for_excel=for_excel) if format == "csv" else as_xlsx(rows)
    return Download(f"{name}.{format}", MEDIA_TYPES[format], content)


def as_csv(rows: Sequence[Sequence[Cell]], lang: Lang, *, for_excel: bool = True, blank: str = "") -> bytes:
    """Polish Excel expects semicolons and a decimal comma. Both need the byte order mark, and ignore it after `sep=`.

    `for_excel` writes text such as `007` or `1-2` as `="007"`, the only form that Excel does not make a number or a
    date. Other programs, such as a mail merge, would show that form as it is. `blank` stands for None.
    """
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if lang == "pl" else ",")
    writer.writerows([blank if cell is None else _csv_cell(cell, lang, for_excel) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _csv_cell(cell: str | float, lang: Lang, for_excel: bool) -> str:
    if not isinstance(cell, str):
        return f"{round(cell, 6) + 0:f}".rstrip("0").rstrip(".").replace(".", "," if lang == "pl" else ".")
    if for_excel and _CONVERTED.fullmatch(cell) and not _PLAIN_NUMBER.fullmatch(cell) and len(cell) < 255:
        return f'="{cell}"' if not _FORMULA_START.search(cell) else _FORMULA_START.sub("'", cell)
    return _FORMULA_START.sub("'", printable(cell))


def as_xlsx(rows: Sequence[Sequence[Cell]]) -> bytes:
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        # The text format keeps `007` and `=1+1` as they are even when someone edits the cell.
        as_text = book.add_format({"num_format": "@"})
        heading = book.add_format({"num_format": "@", "bold": True, "bottom": 1})
        for down, row in enumerate(rows):
            for across, cell in enumerate(row):
                if isinstance(cell, str):
                    _write_text(sheet, down, across, printable(cell), as_text if down else heading)
                elif cell is not None:
                    sheet.write_number(down, across, cell)
        for across, column in enumerate(zip(*rows, strict=True)):
            sheet.set_column(across, across, min(max(len(str(cell or "")) for cell in column) + 4, _WIDEST_COLUMN))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(rows) - 1, len(rows[0]) - 1)
    return file.getvalue()


def _write_text(sheet: Any, down: int, across: int, text: str, style: object) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        text += " "  # XlsxWriter takes such a string for its own markup, and writes it unescaped.
    if text:
        sheet.write_string(down, across, text, style)
