"""Where the bars, lines and labels of a chart go. `staff/charts.html` draws them.

Every place is a percentage of the plot, so a chart fits any width while its words keep their size.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from babel.dates import format_date

from labjudge.domain.messages import Lang
from labjudge.services.teaching.statistics import DayCount, ScoreBin
from labjudge.web.pages.display.formats import number

_MOST_LINES = 4
_MOST_DATES = 5
_MOST_BARS = 60
# So that one day's bar is not as wide as the page.
_FEWEST_PLACES = 7
_BAR_WIDTH = 0.76


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    value: int
    good: int = 0
    """The part of the value that is drawn as a success."""
    tick: str = ""
    """Written under the bar, if there is room."""


@dataclass(frozen=True, slots=True)
class Bar:
    column: Column
    left: float
    width: float
    height: float
    good_height: float


@dataclass(frozen=True, slots=True)
class Mark:
    place: float
    text: str


@dataclass(frozen=True, slots=True)
class Chart:
    bars: list[Bar]
    lines: list[Mark]
    """Measured from the top."""
    ticks: list[Mark]


def spread_chart(bins: Sequence[ScoreBin], lang: Lang) -> Chart:
    columns = []
    for each in bins:
        low, high = number(lang, each.low), number(lang, each.high)
        full = each.low == each.high
        columns.append(Column(high if full else f"{low}–{high}", each.students, each.students if full else 0, low))
    return column_chart(columns, tick_every=2)


def days_chart(days: Sequence[DayCount], lang: Lang) -> Chart:
    """Over a long time, a bar stands for several days."""
    span = max(1, math.ceil(len(days) / _MOST_BARS))
    columns = []
    for start in range(0, len(days), span):
        part = days[start : start + span]
        first, last = (format_date(each.day, "d MMM y", locale=lang) for each in (part[0], part[-1]))
        sent, accepted = sum(each.submissions for each in part), sum(each.accepted for each in part)
        name = first if first == last else f"{first} – {last}"
        columns.append(Column(name, sent, accepted, format_date(part[0].day, "d MMM", locale=lang)))
    return column_chart(columns, tick_every=math.ceil(max(len(columns), _FEWEST_PLACES) / _MOST_DATES))


def column_chart(columns: Sequence[Column], tick_every: int = 1) -> Chart:
    highest = max((column.value for column in columns), default=0) or 1
    step = _round_step(highest)
    top = step * math.ceil(highest / step)
    place = 100 / max(len(columns), _FEWEST_PLACES)
    bars = [
        Bar(
            column,
            left=round((index + (1 - _BAR_WIDTH) / 2) * place, 2),
            width=round(_BAR_WIDTH * place, 2),
            height=_height(column.value, top),
            good_height=_height(column.good, top),
        )
        for index, column in enumerate(columns)
    ]
    lines = [Mark(round(100 - 100 * value / top, 2), str(value)) for value in range(0, top + 1, step)]
    ticks = [Mark(round((index + 0.5) * place, 2), column.tick) for index, column in enumerate(columns)]
    return Chart(bars, lines, ticks[::tick_every])


def _round_step(highest: int) -> int:
    steps: tuple[int, ...] = (1, 2, 5)
    return next(int(s * 10**power) for power in count() for s in steps if s * 10**power * _MOST_LINES >= highest)


def _height(value: int, top: int) -> float:
    """One student beside a thousand is still seen."""
    return round(max(1.0, 100 * value / top), 2) if value else 0.0
