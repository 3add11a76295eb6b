"""A Python program's uncaught exception, with the values that `support/python_values.py` saw at that moment."""

import re
from collections.abc import Iterator
from dataclasses import replace

from pydantic import BaseModel, Field, ValidationError

from labjudge.domain.messages import say
from labjudge.languages.defects.defect import Defect, Rerun
from labjudge.languages.defects.exceptions import uncaught
from labjudge.languages.defects.subscripts import bad_index, subscripts
from labjudge.languages.recipe import Checks


class _Frame(BaseModel):
    file: str
    line: int
    values: list[str] = Field(max_length=6)
    """Such as `i = 3`."""
    subscript: tuple[str, int, int] | None
    """The sequence as it is written, the index that failed, and the length."""


class _Moment(BaseModel):
    type: str = Field(max_length=200)
    text: str = Field(max_length=300)
    frames: list[_Frame]
    """The innermost first."""


def defects(rerun: Rerun) -> Iterator[Defect]:
    trace = rerun.under(Checks.ERRORS)
    printed = re.findall(r"(?m)^labjudge: raised (.+)", trace.report) if trace else []
    if not trace or not printed:
        return
    try:
        moment = _Moment.model_validate_json(printed[-1])
    except ValidationError:
        return
    for frame in moment.frames:
        if place := trace.place(frame.file.removeprefix("./"), frame.line):
            yield _with_values(uncaught(place, moment.type, moment.text), frame)
            return


def _with_values(found: Defect, frame: _Frame) -> Defect:
    if found.place and frame.subscript:
        written, index, length = frame.subscript
        if at := next((each for each in subscripts(found.place) if written == each.whole), None):
            told = bad_index(at, index, length)
            values = say("defects.at_past_the_end", line=frame.line, index=index, count=length)
            return replace(found, message=told.message, with_values=values if index < 0 else told.with_values)
    if frame.values:
        values = say("exceptions.at_that_moment", said=found.with_values or found.message, values=frame.values)
        return replace(found, with_values=values)
    return found
