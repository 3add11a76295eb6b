"""Java checks itself, so the plain build's stack trace is all that is needed."""

import re
from collections.abc import Iterator
from dataclasses import replace

from labjudge.domain.messages import say
from labjudge.languages.defects.defect import Defect, Place, Rerun, place_in
from labjudge.languages.defects.exceptions import uncaught
from labjudge.languages.defects.subscripts import bad_index, only_subscript, subscripts
from labjudge.languages.java.java import last_exception
from labjudge.languages.recipe import Checks


def defects(rerun: Rerun) -> Iterator[Defect]:
    trace = rerun.under(Checks.NONE)
    thrown = last_exception(trace.facts, trace.program) if trace and trace.facts.exit_code == 1 else None
    if thrown is None:
        return
    exception, frames = thrown
    if place := next(filter(None, (place_in(rerun.source, file, line) for file, line in frames)), None):
        kind, _, text = exception.partition(": ")
        yield _with_names(uncaught(place, kind, text[:300]), place, kind, text)


def _with_names(found: Defect, place: Place, kind: str, text: str) -> Defect:
    outside = re.match(r"(?i)index (-?\d{1,10})(?: out of bounds for|,) ?length (\d{1,10})", text)
    at = only_subscript(subscripts(place))
    if outside and at and kind == "java.lang.ArrayIndexOutOfBoundsException":
        told = bad_index(at, int(outside[1]), int(outside[2]))
        return replace(found, message=told.message, with_values=told.with_values)
    if outside:
        values = say("defects.at_past_the_end", line=place.line, index=int(outside[1]), count=int(outside[2]))
        return replace(found, with_values=values)
    if kind == "java.lang.NullPointerException":
        # Without debug information a local variable is called `<local2>`.
        null = re.search(r'because "(?:[\w<>]+\.)*(\w+)" is null', text)
        named = null and re.search(rf"\b{null[1]}\b", place.code)
        message = say("defects.null_name", line=place.line, name=named[0]) if named else found.message
        return replace(found, message=message, with_values=None)
    return found
