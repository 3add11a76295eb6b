"""The checks for Pascal: fpc's own for ranges, overflow and input, and the heap of `support/checks.pas`."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from labjudge.domain.errors import JudgeFailure
from labjudge.domain.messages import say
from labjudge.languages.defects.defect import Defect, Place, Rerun, Trace, defect, leaked, place_in
from labjudge.languages.defects.exceptions import uncaught
from labjudge.languages.defects.subscripts import Subscript, subscripts
from labjudge.languages.lexing import apply_edits
from labjudge.languages.recipe import Checks
from labjudge.languages.source import Source

_RANGE, _BAD_RELEASE, _BAD_ACCESS = 201, 204, 216
# With SysUtils, a run-time error becomes an exception.
_ERROR_OF = {
    "ERangeError": _RANGE,
    "EInvalidPointer": _BAD_RELEASE,
    "EAccessViolation": _BAD_ACCESS,
    "EDivByZero": 200,
    "EZeroDivide": 208,
    "EIntOverflow": 215,
    "EAssertionFailed": 227,
}
_DEFECT_OF = {106: "bad_input", 200: "division_by_zero", 208: "division_by_zero", 215: "overflow", 227: "assertion"}
_UNSET_WARNING = r'(?m)^(.+)\((\d{1,9}),\d+\) Warning: Local variable "(\w+)" does not seem to be initialized'
# An exception is the library's to free, and Halt in its handler keeps it from doing so.
_ALLOCATES = r"(?i)\b(?:new|getmem|allocmem|reallocmem|strnew|stralloc)\s*\(|\A(?!.*\braise\b).*\.\s*create"
_RELEASES = r"(?i)\b(?:dispose|freemem|freeandnil)\s*\(|\.\s*(?:free|destroy)\b"


def defects(rerun: Rerun) -> Iterator[Defect]:
    trace = rerun.under(Checks.ERRORS)
    if trace is None:
        return
    yield from filter(None, [_unset_variable(rerun, trace)])
    error, place = _run_time_error(trace)
    if place is None:
        return
    if error == _RANGE:
        yield _range_error(rerun, place)
    elif error in (_BAD_RELEASE, _BAD_ACCESS):
        yield _pointer_error(error, place)
    elif error in _DEFECT_OF:
        yield defect(_DEFECT_OF[error], place)
    elif raised := re.search(r"unhandled exception occurred at .{0,30}\n(\w{1,100}) ?: ?(.{0,300})", trace.report):
        yield uncaught(place, raised[1], raised[2])
    elif meaning := re.fullmatch("[2356]|10[0-5]|20[57]|210", str(error)):
        yield defect("run_time_error", place, meaning=say(f"crash.pascal_{meaning[0]}"))


def memory_error(rerun: Rerun) -> Defect | None:
    """A range check also stops a right program whose numbers wrap around, so the heap is watched without them."""
    trace, ranges = rerun.under(Checks.MEMORY), rerun.under(Checks.ERRORS)
    if trace is None:
        raise JudgeFailure("defects.cannot_check", language=rerun.source.language.title)
    error, place = _run_time_error(ranges) if ranges else (None, None)
    if error == _RANGE and place and (index := _bad_index(rerun, place)):
        return index
    error, place = _run_time_error(trace)
    return _pointer_error(error, place) if error in (_BAD_RELEASE, _BAD_ACCESS) else _leak(trace)


def _frames(text: str) -> list[tuple[str, str]]:
    return [(file, line) for line, file in re.findall(r"line (\d{1,9}) of (.+)", text)]


def _run_time_error(trace: Trace) -> tuple[int | None, Place | None]:
    ending = re.search(r"(?s)(?:Runtime error \d+|unhandled exception occurred) at \$\w+:?\n(\w*)(.*)", trace.report)
    if not ending or not trace.facts.exit_code:
        return None, None
    return _ERROR_OF.get(ending[1], trace.facts.exit_code), next(trace.places(_frames(ending[2])), None)


def _pointer_error(error: int, place: Place | None) -> Defect:
    if error == _BAD_RELEASE or (place and re.search(_RELEASES, place.code) and not re.search(r"[\^\[]", place.code)):
        return defect("bad_free", place)
    return defect("bad_pointer", place, "pascal_pointer")


def _range_error(rerun: Rerun, place: Place) -> Defect:
    """One error stands both for an index outside its array and for a value that does not fit its variable."""
    if index := _bad_index(rerun, place):
        return index
    probed = rerun.under(Checks.ERRORS, _probed(rerun.source, place)) if subscripts(place) else None
    if "[" not in place.code or probed:
        return defect("overflow", place, "does_not_fit")
    return defect("out_of_bounds", place, "index_or_value")


def _bad_index(rerun: Rerun, place: Place) -> Defect | None:
    indices = list(_indices(place))
    trace = rerun.under(Checks.ERRORS, _probed(rerun.source, place)) if indices else None
    told = (
        re.search(r"labjudge: index (\d{1,3})(?: (-?\d{1,20}) (-?\d{1,20}) (-?\d{1,20}))?", trace.report)
        if trace
        else None
    )
    if not told or int(told[1]) >= len(indices):
        return None
    at, start, end = indices[int(told[1])]
    does = at.verb(in_pascal=True)
    found = defect("out_of_bounds", place, "outside_array", verb=does, array=at.array, index=at.index)
    if not told[2]:
        return found
    index = (place.text[at.opening + 1 : start] + told[2] + place.text[end : at.closing]).strip()
    first, last = int(told[3]), int(told[4])
    wording = "defects.outside_range" if first <= last else "defects.empty_array"
    values = say(wording, line=place.line, verb=does, array=at.array, index=index, first=first, last=last)
    return replace(found, with_values=values)


def _indices(place: Place) -> Iterator[tuple[Subscript, int, int]]:
    """Where each index starts and ends; `a[i, j]` has two."""
    for at in subscripts(place):
        start, depth = at.opening + 1, 0
        for position in range(start, at.closing + 1):
            mark = place.code[position]
            if position == at.closing or (mark == "," and not depth):
                yield at, start + len(place.text[start:position]) - len(place.text[start:position].lstrip()), position
                start = position + 1
            depth += (mark in "([") - (mark in ")]")


def _probed(source: Source, place: Place) -> Source:
    """The line's `a[i]` becomes `a[labjudge_index(i, low(a), high(a), 0)]`, as fpc tells no values."""
    edits = []
    for number, (at, start, end) in enumerate(_indices(place)):
        earlier = place.text[at.opening + 1 : start].strip().rstrip(",")
        array = f"{at.array}[{earlier}]" if earlier else at.array
        edits += [(start, start, "labjudge_index("), (end, end, f", low({array}), high({array}), {number})")]
    lines = source.files[place.file].split("\n")
    lines[place.line - 1] = apply_edits(place.text, edits)
    return replace(source, files=source.files | {place.file: "\n".join(lines)})


def _unset_variable(rerun: Rerun, trace: Trace) -> Defect | None:
    """The checked build fills local variables with a pattern. If that shows, it is the one that fpc suspects."""
    warnings = re.findall(_UNSET_WARNING, trace.log)
    warned = [(place, name) for file, line, name in warnings if (place := place_in(rerun.source, file, int(line)))]
    if len({name for _, name in warned}) != 1 or not rerun.behaves_differently(Checks.ERRORS):
        return None
    place, name = warned[0]
    return defect("uninitialised", place, "unset_local", name=name)


def _is_the_teachers(trace: Trace, site: str) -> bool:
    """Whether the teacher's code asked for it, and so left it to the student's to free. The library has no lines."""
    direct_caller = _frames("".join(site.split("labjudge: by")[2:3]))
    return any(file not in trace.program.names and not file.startswith("labjudge") for file, _ in direct_caller)


def _leak(trace: Trace) -> Defect | None:
    """Only what a line asks for in so many words is the program's to free."""
    unfreed: Counter[Place | None] = Counter()
    for site in trace.report.split("labjudge: unfreed ")[1:]:
        count = re.match(r"\d{1,9}", site)
        callers = list(trace.places(_frames(site)))[:2]
        if count and (place := next((each for each in callers if re.search(_ALLOCATES, each.code)), None)):
            unfreed[place] += int(count[0])
        elif count and _is_the_teachers(trace, site):
            unfreed[None] += int(count[0])
    return leaked(unfreed)
