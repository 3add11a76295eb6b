"""Rows below the header that list no student: totals, footers, headings, staff and those who have withdrawn."""

import re
from collections.abc import Collection, Mapping

from labjudge.services.courses.classlist.columns import IDENTIFIERS, NAMES, Column
from labjudge.services.names import plain_words

# These are matched against `plain_words`. Suma and Page are family names too, so a total must be the whole cell.
_TOTAL = re.compile(
    r"(razem|suma|ogolem|lacznie|srednia|(grand |sub)?totals?|sum|count|average|liczba|ilosc|number|points possible)"
    r"( (of|osob|studentow|uczestnikow|rekordow|wierszy|w|grupie|students|rows|records|count|number|\d+))*"
    r"|\d+ (osob\w*|studen\w+|rows?|records?)( \w+)?|(strona|page|grupa|group) \w*\d.*"
)
_FOOTER = re.compile(
    r"((wy)?generowan\w+|wydruk\w*|sporzadz\w+|wyeksportowano|podpis|stan na|data \w+ ?\d+|data wydruku|koniec listy"
    r"|zrodlo|uwag[ai]|generated|exported|printed|downloaded|signature|end of|confidential)\b"
)
_STAFF = re.compile(
    r"\b(teach\w*|instructor|lecturer|tutor|assistant|ta|admin\w*|manager|staff|observer|grader|designer"
    r"|prowadzac\w+|nauczyciel\w*|wykladowc\w+|asystent\w*|koordynator\w*|menedzer|pracownik)\b"
)
_GONE = re.compile(r"skreslon\w+|rezygnacja|zrezygnowal\w*|wypisan\w+|withdrawn|dropped|unenroll?ed")
_YES = re.compile("1|t|tak|y|yes|x|true|prawda")


def is_remark(cells: tuple[str, ...], fields: Mapping[Column, str]) -> bool:
    """A student is never left out on a guess: a row that may be one is read, and refused if it is unclear."""
    filled = [cell for cell in cells if cell]
    if not any(plain_words(value) for column, value in fields.items() if column is not Column.GROUP):
        return True
    if any("@" in cell and " " not in cell for cell in filled):
        return False
    first = " ".join(plain_words(filled[0]))
    if _TOTAL.fullmatch(first) and filled[0] != fields.get(Column.GROUP):
        return not any(re.search(r"[^\W\d_]|\d{5}", cell) for cell in filled[1:])
    if not any(fields.get(column) for column in IDENTIFIERS) and re.search(
        r"\w \d+ \w+ 20\d\d\b", " ".join(plain_words(" ".join(filled)))
    ):
        return True  # a place and a date
    if len(filled) == 1:
        in_a_name = any(fields.get(column) for column in NAMES)
        is_sentence = len(first.split()) > (5 if in_a_name else 2) and any(sign.isalpha() for sign in first)
        return is_sentence or bool(re.search(r"^[#*]|:|\d{4}-\d\d|\d\.\d\d\.\d{4}", filled[0]) or _FOOTER.match(first))
    is_labelled = filled[0].endswith(":") or (_FOOTER.match(first) and " " in first)
    return bool(is_labelled) and len(filled) <= 3 and cells.index(filled[0]) == 0


def is_staff(role: str) -> bool:
    return bool(_STAFF.search(" ".join(plain_words(role))))


def has_withdrawn(flags: Collection[str], status: str) -> bool:
    said = ["".join(plain_words(flag)) for flag in flags]
    return any(_YES.fullmatch(each) or _GONE.match(each) for each in said) or bool(
        _GONE.match("".join(plain_words(status)))
    )
