"""What a form's fields showed when it was opened, set against what was sent in them and what is stored now."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

from pydantic import TypeAdapter, ValidationError

from labjudge.domain.errors import Conflict
from labjudge.web.pages.staff.forms import Form, Refused

SHOWN = "shown"

Values = dict[str, str | list[str]]
"""By the field's name. A list is the ticked ones of several checkboxes."""
_VALUES = TypeAdapter(Values)
_NOT_STORED = object()


class EditConflict(Conflict):
    """Someone else has changed a field that this form changes too."""


def shown_in(form: Form) -> Values | None:
    try:
        return _VALUES.validate_json(form.text(SHOWN))
    except ValidationError:
        return None


def merged(form: Form, stored: Values) -> Values:
    """What is stored, with the sender's changes on top."""
    shown, values = shown_in(form) or {}, dict(stored)
    for name in stored.keys() & shown.keys():
        before, now = shown[name], stored[name]
        if isinstance(now, list):
            sent = form.texts(name)
            kept = [each for each in now if each in sent or each not in before]
            values[name] = kept + [each for each in sent if each not in before and each not in kept]
        elif _sent(form, name) != before:
            values[name] = _sent(form, name)
    return values


def conflicts(form: Form, stored: Values) -> set[str]:
    """The fields that the sender and someone else have changed in different ways. `remove` changes every field."""
    found = set()
    for name, before in (shown_in(form) or {}).items():
        sent = "" if form.ticked("remove") else _sent(form, name)
        if isinstance(before, str) and sent != before and stored.get(name) not in (before, sent):
            found.add(name)
    return found


def _sent(form: Form, name: str) -> str:
    return _as_text(form.text(name))


def _as_text(value: object) -> str:
    """As a field sends it, but for the line ends, which a browser makes CRLF."""
    if value is None or isinstance(value, bool):
        return "true" if value else ""
    return str(value).replace("\r\n", "\n").replace("\r", "\n")


class Contested(str):
    """What was typed into a field that someone else has set to `theirs`. The field's macro gives it its `label`."""

    theirs: str
    label = ""

    def labelled(self, label: str) -> Self:
        self.label = label
        return self


@dataclass(slots=True)
class Typed:
    """Gives one form's fields their values, as `typed(name, stored)`, and remembers which of them are stored ones."""

    refused: Refused | None
    stored: Values = field(default_factory=dict)
    contested: list[Contested] = field(default_factory=list)

    def __call__(self, name: str, stored: object = _NOT_STORED, *, default: object = "") -> str:
        if stored is _NOT_STORED:
            return self.refused.form.text(name) if self.refused else _as_text(default)
        now = self.stored[name] = _as_text(stored)
        if self.refused is None:
            return now
        form = self.refused.form
        if name in conflicts(form, {name: now}):
            self.contested.append(mine := Contested(form.text(name)))
            mine.theirs = now
            return mine
        return form.text(name) if shown_in(form) is None else str(merged(form, {name: now})[name])

    def of(self, thing: object, name: str, default: object = "") -> str:
        """For fields that both edit a thing and, where there is none, make a new one."""
        return self(name, getattr(thing, name)) if thing else self(name, default=default)

    def several(self, name: str, stored: Iterable[str]) -> list[str]:
        """For checkboxes that share a name."""
        now = self.stored[name] = list(stored)
        if self.refused is None:
            return now
        form = self.refused.form
        return form.texts(name) if shown_in(form) is None else list(merged(form, {name: now})[name])

    @property
    def shown(self) -> str:
        """For the form to carry. After a conflict it is the other person's values, so saving again replaces them."""
        return json.dumps(self.stored, ensure_ascii=False)

    @property
    def gone(self) -> bool:
        """Whether a field that the sender changed is no longer on the page."""
        return self.refused is not None and bool(conflicts(self.refused.form, self.stored) - self.stored.keys())
