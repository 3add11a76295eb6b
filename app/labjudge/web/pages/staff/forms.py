"""A form as it was sent. Its fields are read as text, so that a refused form can be shown again as it was typed."""

import re
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from enum import StrEnum
from typing import Annotated, TypeVar, cast

from fastapi import Depends, Request
from starlette.datastructures import FormData, UploadFile

from labjudge.domain.errors import Refusal
from labjudge.domain.messages import Lang, Message, say
from labjudge.services.courses.classlist.students import UnclearList
from labjudge.services.names import shown
from labjudge.services.times import parse_time, to_local

Choice = TypeVar("Choice", bound=StrEnum)

_NUMBER = re.compile(r"[-+]?([0-9]{1,15}([.,][0-9]*)?|[.,][0-9]+)")
_WHOLE = re.compile(r"[-+]?[0-9]{1,15}")


@dataclass(frozen=True, slots=True)
class Form:
    """A `label` is the code of the message that names the field on the page."""

    fields: FormData

    def text(self, name: str) -> str:
        value = self.fields.get(name)
        return value if isinstance(value, str) else ""

    def texts(self, name: str) -> list[str]:
        return [value for value in self.fields.getlist(name) if isinstance(value, str)]

    def ticked(self, name: str) -> bool:
        return bool(self.text(name))

    def number(self, name: str, label: str) -> float:
        """With a decimal point or a decimal comma, whatever the page's language."""
        text = self.text(name).strip().replace("−", "-")
        if not _NUMBER.fullmatch(text):
            raise Refusal("staff.not_a_number", field=say(label), text=shown(text))
        return float(text.replace(",", "."))

    def whole_number(self, name: str, label: str) -> int | None:
        text = self.text(name).strip()
        if text and not _WHOLE.fullmatch(text):
            raise Refusal("staff.not_whole", field=say(label), text=shown(text))
        return int(text) if text else None

    def choice(self, name: str, label: str, choices: type[Choice]) -> Choice:
        try:
            return choices(self.text(name))
        except ValueError:
            raise Refusal("staff.not_offered", field=say(label), text=shown(self.text(name))) from None

    def time(self, name: str, zone: str = "UTC", before: datetime | None = None) -> datetime | None:
        """A field left as it was shown keeps its instant, which in an hour that repeats its text does not tell."""
        text = self.text(name).strip()
        if before and text == time_field(before, zone):
            return before
        return parse_time(text) if text else None

    def has_file(self, name: str) -> bool:
        value = self.fields.get(name)
        return isinstance(value, UploadFile) and bool(value.filename)

    def file(self, name: str) -> UploadFile:
        if not self.has_file(name):
            raise Refusal("staff.no_file")
        return cast(UploadFile, self.fields[name])


@dataclass(frozen=True, slots=True)
class Refused:
    """Tells a page which of its forms was refused, why, and what it held."""

    action: str
    refusal: Refusal
    form: Form

    @property
    def reason(self) -> Message:
        """An unclear list's own message repeats its first few problems, and a page has room for them all."""
        return say("staff_people.unclear") if isinstance(self.refusal, UnclearList) else self.refusal.message

    @property
    def problems(self) -> tuple[Message, ...]:
        """Each of the faults, where the refusal has a list of them."""
        return tuple(getattr(self.refusal, "problems", ()))


def time_field(instant: datetime | None, zone: str) -> str:
    """As an `<input type="datetime-local">` holds and sends it."""
    if instant is None:
        return ""
    local = to_local(instant, zone).replace(tzinfo=None)
    return local.isoformat(timespec="seconds" if local.second else "minutes")


def number_field(value: float | None, lang: Lang) -> str:
    """To the last stored digit and with no separator of thousands, so that saving it again changes nothing."""
    if value is None:
        return ""
    text = format(Decimal(repr(value)).normalize(), "f")
    return text.replace(".", ",") if lang == "pl" else text


async def _read(request: Request) -> Form:
    return Form(await request.form())


SentForm = Annotated[Form, Depends(_read)]
