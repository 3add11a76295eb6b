"""Reads the keys of `problem.toml` or a YAML file. A mistake is refused with the file, the key and the nearest value.

pydantic could do this, but importing it would take as long as grading a submission.
"""

import math
import reprlib
from collections.abc import Collection, Iterator, Mapping

from labjudge.domain.errors import Refusal
from labjudge.domain.messages import LANGS, Message, say, verbatim

_LISTED = 12
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


def nearest(word: str, choices: Collection[str], *, cutoff: float = 0.6) -> str | None:
    import difflib

    spellings = {choice.lower(): choice for choice in choices}
    close = difflib.get_close_matches(word.lower()[:200], spellings, n=1, cutoff=cutoff)
    return spellings[close[0]] if close else None


def suggestion(word: str, choices: Collection[str]) -> Message:
    starts = (each for each in choices if len(word) > 2 and (word.startswith(each) or each.startswith(word)))
    if close := nearest(word, choices) or next(starts, None):
        return say("problems.did_you_mean", nearest=close)
    listed = [*list(choices)[:_LISTED], *(["…"] if len(choices) > _LISTED else [])]
    return say("problems.one_of", choices=listed) if listed else say("problems.none_valid")


def plain(word: str) -> str:
    """Keys and choices are the same in any letter case, and with `-`, `_` or a space."""
    return word.strip().lower().replace("-", "_").replace(" ", "_")


class Table:
    def __init__(
        self, file: str, values: Mapping[str, object], path: str = "", homes: Mapping[str, Message] | None = None
    ) -> None:
        """`homes` says where a key belongs, for one that is met in another table of the file."""
        self._homes = homes or {}
        self.file = file
        self._path = path
        self._given = values
        self._values = {plain(key): value for key, value in values.items()}

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def refusal(self, key: str, code: str, /, **params: object) -> Refusal:
        return Refusal("problems.at_key", file=self.file, key=self._path + key, slip=Message(code, params))

    def only(self, *keys: str) -> "Table":
        seen = set()
        for key in self._given:
            if plain(key) not in keys:
                home = None if plain(key).startswith(keys) else self._homes.get(plain(key))
                raise self.refusal(key, "problems.unknown_key", advice=home or suggestion(plain(key), keys))
            if plain(key) in seen:
                raise self.refusal(key, "problems.given_twice")
            seen.add(plain(key))
        return self

    def unknown(self, *keys: str) -> list[str]:
        return [key for key in self._given if plain(key) not in keys]

    def is_table(self, key: str) -> bool:
        return isinstance(self._values.get(key), dict)

    def is_list(self, key: str) -> bool:
        return isinstance(self._values.get(key), list)

    def table(self, key: str) -> "Table":
        return self._table(key, self._values.get(key, {}))

    def tables(self, *, but: Collection[str] = ()) -> Iterator[tuple[str, "Table"]]:
        """For keys that the author names, which keep their spelling."""
        for key, value in self._given.items():
            if plain(key) not in but:
                yield key, self._table(key if key.isidentifier() else f'"{key}"', value)

    def texts_or_tables(self) -> Iterator[tuple[str, "str | Table"]]:
        for key, value in self._given.items():
            yield key, self._table(key, value) if isinstance(value, dict) else self._text(key, value)

    def every_text(self) -> Iterator[str]:
        """At any depth."""
        waiting = list(self._given.values())
        for value in waiting:
            if isinstance(value, str):
                yield value
            elif isinstance(value, dict | list):
                waiting += value.values() if isinstance(value, dict) else value

    def texts(self) -> dict[str, str]:
        return {key: self._text(key, value) for key, value in self._given.items()}

    def text(self, key: str) -> str | None:
        return self._text(key, self._values[key]) if key in self else None

    def list_of_text(self, key: str) -> tuple[str, ...] | None:
        """One item may stand without the brackets."""
        if key not in self:
            return None
        value = self._values[key]
        return tuple(self._text(key, item) for item in (value if isinstance(value, list) else [value]))

    def words(self, key: str) -> Message | None:
        """Text for readers: one string, or one for each language."""
        if self.is_table(key):
            each = self.table(key).only(*LANGS)
            english, polish = each.text("en"), each.text("pl")
            return verbatim(english or polish or "", polish) if english or polish else None
        return verbatim(text) if (text := self.text(key)) else None

    def choice(self, key: str, choices: Collection[str]) -> str | None:
        if (given := self.text(key)) is None:
            return None
        for choice in choices:
            if plain(choice) == plain(given):
                return choice
        raise self.refusal(key, "problems.unknown_value", value=given[:80], advice=suggestion(given, choices))

    def flag(self, key: str) -> bool:
        value = self._values.get(key, False)
        if isinstance(value, bool):
            return value
        if isinstance(value, str) and plain(value) in _TRUTHS:
            return _TRUTHS[plain(value)]
        raise self.refusal(key, "problems.not_a_flag", value=_shown(value))

    def number(self, key: str, least: float, most: float, unit: str = "") -> float | None:
        if key not in self:
            return None
        value = self._values[key]
        told = {"value": _shown(value), "least": least, "most": most, "unit": unit and f" {unit}"}
        if (number := as_number(value)) is None:
            raise self.refusal(key, "problems.not_a_number", **told)
        if not least <= number <= most:
            raise self.refusal(key, "problems.out_of_range", **told, nearest=min(max(number, least), most))
        return number

    def whole_number(self, key: str, least: int, most: int) -> int | None:
        number = self.number(key, least, most)
        if number is not None and number % 1:
            raise self.refusal(key, "problems.not_whole", value=number, nearest=round(number))
        return None if number is None else int(number)

    def _table(self, key: str, value: object) -> "Table":
        if not isinstance(value, dict):
            raise self.refusal(key, "problems.not_a_table", value=_shown(value))
        return Table(self.file, value, f"{self._path}{key}.", self._homes)

    def _text(self, key: str, value: object) -> str:
        if not isinstance(value, str) or "\0" in value:
            raise self.refusal(key, "problems.not_text", value=_shown(value))
        return value


def as_number(value: object) -> float | None:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    try:
        number = float(value)
    except (ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def _shown(value: object) -> str:
    if isinstance(value, int) and value.bit_length() > 1000:
        return "…"
    try:
        return str(value).lower() if isinstance(value, bool) else reprlib.repr(value)[:200]
    except ValueError:  # it holds a number too long to print
        return "…"
