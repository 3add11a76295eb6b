"""Two programs as lines, each with the matching passage that it is in."""

from dataclasses import dataclass

from markupsafe import Markup

from labjudge.similarity.passages import Lines, Passage
from labjudge.similarity.spread import BANDS, Spread
from labjudge.web.pages.display.listings import listings
from labjudge.web.pages.staff.charts import Chart, Column, column_chart


@dataclass(frozen=True, slots=True)
class Line:
    code: Markup
    passage: int | None
    """Numbered from 1, among those that are not common."""
    opens: list[int]
    common: bool


@dataclass(frozen=True, slots=True)
class File:
    name: str
    lines: list[Line]
    cut: bool


def marked_files(files: dict[str, str], language: str, passages: list[Passage], side: str) -> list[File]:
    """`side` is `a` or `b`."""
    places = [(passage.a if side == "a" else passage.b, passage.common) for passage in passages]
    numbered = list(enumerate((place for place, is_common in places if not is_common), 1))
    common = [place for place, is_common in places if is_common]
    marked = []
    for listing in listings(files, language):
        within = {line: number for number, place in numbered for line in _lines_in(listing.name, place)}
        greyed = {line for place in common for line in _lines_in(listing.name, place)}
        opening: dict[int, list[int]] = {}
        for number, place in numbered:
            if place.file == listing.name:
                opening.setdefault(place.first, []).append(number)
        lines = [
            Line(code, within.get(line), opening.get(line, []), line in greyed and line not in within)
            for line, code in enumerate(listing.lines, 1)
        ]
        marked.append(File(listing.name, lines, listing.cut))
    return marked


def spread_chart(spread: Spread) -> Chart:
    """The bands that lie wholly past the threshold are drawn in the second colour."""
    columns = []
    for band, programs in enumerate(spread.bands):
        low, high = 100 * band // BANDS, 100 * (band + 1) // BANDS
        columns.append(Column(f"{low}–{high}%", programs, programs * spread.stands_out(low / 100), f"{low}%"))
    return column_chart(columns, tick_every=4)


def _lines_in(file: str, place: Lines) -> range:
    return range(place.first, place.last + 1) if place.file == file else range(0)
