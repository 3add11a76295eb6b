"""Numbers and times as a Polish or an English reader writes them."""

import math
from datetime import UTC, datetime, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from babel.dates import format_datetime, format_timedelta
from babel.numbers import format_decimal
from markupsafe import Markup

from labjudge.domain.messages import Lang, say

_LOCALES: dict[Lang, str] = {"en": "en_GB", "pl": "pl"}
_PATTERNS = {
    "date": "d MMM y",
    "minutes": "d MMM y, HH:mm",
    "seconds": "d MMM y, HH:mm:ss",
    "deadline": "EEE, d MMM y, HH:mm",
}
_SECOND = timedelta(seconds=1)
_UNITS: dict[Literal["day", "hour", "minute", "second"], timedelta] = {
    "day": timedelta(days=1),
    "hour": timedelta(hours=1),
    "minute": timedelta(minutes=1),
}
NOTHING = "–"


def number(lang: Lang, value: float | None, digits: int = 6) -> str:
    """With at most `digits` after the decimal mark: by default all that a score can have, as in an export."""
    if value is None:
        return NOTHING
    # Babel takes tens of microseconds, and a table of scores has ten thousand cells.
    if abs(value) < 1000:
        text = f"{round(value, digits) + 0:.6f}".rstrip("0").rstrip(".")
        return text.replace(".", ",") if lang == "pl" else text
    return format_decimal(round(value, digits), locale=_LOCALES[lang], decimal_quantization=False)


def size(lang: Lang, count: int) -> str:
    return say("pages.size", size=count).render(lang)


def when(lang: Lang, moment: datetime | None, zone: str, style: str = "minutes") -> Markup:
    """A `<time>` element. The style is date, minutes, seconds, or deadline, which adds the weekday and the zone."""
    if moment is None:
        return Markup(NOTHING)
    local = moment.astimezone(ZoneInfo(zone))
    text = format_datetime(local, _PATTERNS[style], locale=_LOCALES[lang])
    if style == "deadline":
        text += f" {local.tzname()}"
    return Markup('<time datetime="{}">{}</time>').format(local.isoformat(timespec="seconds"), text)


def from_now(lang: Lang, moment: datetime) -> str:
    """As in "in 3 days" or "20 hours ago". It is rounded down, so that it never promises more time than is left."""
    left = moment - datetime.now(UTC)
    name, unit = next(((name, unit) for name, unit in _UNITS.items() if abs(left) >= 2 * unit), ("second", _SECOND))
    whole = int(left / unit) * unit
    return format_timedelta(whole, name, threshold=math.inf, add_direction=True, locale=_LOCALES[lang])
