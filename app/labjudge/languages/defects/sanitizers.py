"""Reads what gcc's AddressSanitizer and UndefinedBehaviorSanitizer report, and the leaks that `leaks.c` does."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from labjudge.domain.messages import say
from labjudge.languages.defects.defect import Defect, Place, Trace, defect, leaked
from labjudge.languages.defects.exceptions import uncaught
from labjudge.languages.defects.subscripts import Subscript, bad_index, only_subscript, subscripts, verb

_FRAME = r"(?m)^@(.+):(\d{1,9})$"
_UNDEFINED = r"(?m)^(.+?):(\d{1,9}):(\d{1,9}): runtime error: (.+)"
_NUMBER = r"(-?\d{1,20})"
# Further from an array than this, an access may as well have come from another one.
_NEAR_BYTES = 16
_FIRST_PAGE = 4096
_RECURSIVE_FRAMES = 100


def undefined_behaviour(trace: Trace) -> Iterator[Defect]:
    """In the order in which it happened. The program goes on after each."""
    for path, line, column, what in re.findall(_UNDEFINED, trace.report):
        place = trace.place(path, int(line))
        if place and (found := _undefined(place, int(column), what)):
            yield found


def sure_overrun(trace: Trace) -> Defect | None:
    """Walking on from one row into the next, or only working out an address, touches nothing outside the array."""
    for path, line, column, what in re.findall(_UNDEFINED, trace.report):
        place = trace.place(path, int(line))
        at = _subscript_at(place, int(column)) if place and what.startswith("index ") else None
        if (
            at
            and not at.array.endswith("]")
            and not at.after.startswith("[")
            and not at.before.rstrip("( ").endswith("&")
        ):
            return _undefined(at.place, int(column), what)
    return None


def _undefined(place: Place, column: int, what: str) -> Defect | None:
    if bounds := re.match(rf"index {_NUMBER} out of bounds for type '[^\[]*(?:\[(\d{{1,20}})\])?", what):
        at = _subscript_at(place, column)
        if at and bounds[2]:
            return bad_index(at, int(bounds[1]), int(bounds[2]))
        if at:
            found = defect("out_of_bounds", place, "outside_array", verb=at.verb(), array=at.array, index=at.index)
            values = say("defects.outside_array", **found.message.params | {"index": int(bounds[1])})
            return replace(found, with_values=values)
        return defect("out_of_bounds", place)
    if overflow := re.match(
        r"signed integer overflow: ([-+*\d ]{1,50}) cannot be represented in type '([a-z ]+)", what
    ):
        values = say("defects.overflow_values", line=place.line, calculation=overflow[1], type=overflow[2])
        return replace(defect("overflow", place), with_values=values)
    if size := re.match(rf"variable length array bound evaluates to non-positive value {_NUMBER}", what):
        return defect("array_size", place) if int(size[1]) < 0 else None
    if what.startswith("division by zero"):
        return defect("division_by_zero", place)
    if re.match(r"(load of|store to|member access within|member call on) null pointer", what):
        return defect("bad_pointer", place, "null_pointer")
    if what.startswith("execution reached the end of a value-returning function"):
        return defect("missing_return", place)
    return None


def _subscript_at(place: Place, column: int) -> Subscript | None:
    """gcc points at the opening bracket in C, and at the closing one in C++. It counts bytes."""
    at = len(place.text.encode()[: column - 1].decode(errors="ignore"))
    candidates = subscripts(place)
    return next((each for each in candidates if at in (each.opening, each.closing)), None) or only_subscript(candidates)


def fatal_error(trace: Trace) -> Defect | None:
    """What ended the run."""
    before, _, report = trace.report.rpartition("ERROR: AddressSanitizer: ")
    if not before:
        return None
    # The stack of the access comes first, then those that freed and allocated the block. The access may be a teacher's.
    access, _, history = report.partition("\n\n")
    accessed = _own_line(trace, access)
    kind = report.removeprefix("attempting ").partition(" ")[0].rstrip(":")
    if kind.endswith(("-buffer-overflow", "-buffer-underflow")) or kind in ("unknown-crash", "negative-size-param"):
        return _overrun(trace, accessed, access, history)
    if kind == "heap-use-after-free":
        return _used_after_free(trace, accessed, history)
    if kind.startswith("stack-use-after-"):
        return defect("use_after_free", accessed, "out_of_scope")
    if kind in ("double-free", "free", "alloc-dealloc-mismatch"):
        wording = {"double-free": "freed_twice", "free": "never_allocated"}.get(kind, "wrong_release")
        return defect("bad_free", accessed, wording)
    if kind.endswith("-param-overlap"):
        return defect("overlap", accessed)
    if kind == "stack-overflow":
        return _recursion(trace, access)
    if kind in ("SEGV", "BUS"):
        if accessed and (name := _scanned_by_value(trace, accessed)):
            return defect("bad_pointer", accessed, "missing_ampersand", name=name)
        address = re.match(r"\w+ on unknown address 0x([0-9a-f]{1,16}) ", report)
        is_null = address and int(address[1], 16) < _FIRST_PAGE and "high value address" not in access
        return defect("bad_pointer", accessed, "null_pointer" if is_null else "")
    return _aborted(accessed, before) if kind == "ABRT" and accessed else None


def _own_line(trace: Trace, stack: str) -> Place | None:
    return next(trace.places(re.findall(_FRAME, stack)), None)


def _recursion(trace: Trace, stack: str) -> Defect | None:
    """The call that is most often on a full stack. One huge local array fills it too."""
    calls = Counter(trace.places(re.findall(_FRAME, stack)))
    return defect("recursion", calls.most_common(1)[0][0]) if calls.total() >= _RECURSIVE_FRAMES else None


def _scanned_by_value(trace: Trace, place: Place) -> str | None:
    """A variable that is handed to scanf as it is, though it is only ever declared as a number."""
    call = re.search(r"\b[fs]?scanf\s*+\(([^)]{0,500}+)\)", place.code)
    for name in re.findall(r",\s*([A-Za-z_]\w*)\s*(?=,|\Z)", call[1]) if call else ():
        is_number = rf"\b(?:int|long|short|char|float|double|unsigned)\b[^;(){{}}]{{0,200}}?\b{name}\s*[,;=]"
        if _is_matched(trace, is_number) and not _is_matched(trace, rf"\*\s*{name}\b|\b{name}\s*\["):
            return str(name)
    return None


def _overrun(trace: Trace, place: Place | None, access: str, history: str) -> Defect:
    if place is None:
        return defect("out_of_bounds", _own_line(trace, history), "block_too_small")
    how = re.search(r"(READ|WRITE) of size (\d{1,20})", access)
    block = _overrun_block(history)
    if not how or not block:
        return defect("out_of_bounds", place)
    does, width = verb(writes=how[1] == "WRITE"), int(how[2])
    name, size, offset = block
    candidates = [each for each in subscripts(place) if not name or each.array == name] or subscripts(place)
    assigned = [each for each in candidates if each.verb() == does]
    at = only_subscript(assigned if how[1] == "WRITE" else candidates)
    # Only then is the access as wide as an element: no field of one, no row, and no string that a library walks along.
    is_element = at and "[" not in at.array and not at.after.startswith(("[", ".", "->"))
    is_direct = place in trace.places(re.findall(_FRAME, access)[:1])
    is_scanned = at and at.before.endswith("&") and "scanf" in at.before and "%s" not in place.text
    is_aligned = width and not size % width and not offset % width
    # Through a pointer into the middle of a block, the index is another.
    is_whole_block = at and (at.array == name or not _may_point_inside(trace, at.array))
    if at and is_element and is_aligned and is_whole_block and (is_direct or is_scanned):
        return bad_index(at, offset // width, size // width, does)
    if name and _is_in_source(trace, name):
        found = defect("out_of_bounds", place, "outside_variable", verb=does, array=name)
        values = say("defects.outside_variable_values", line=place.line, verb=does, array=name, count=size)
        return replace(found, with_values=values)
    if allocated := _own_line(trace, history.partition("allocated by thread")[2]):
        found = defect("out_of_bounds", place, "outside_block", verb=does, allocated=allocated.line)
        return replace(found, with_values=say("defects.outside_block_values", **found.message.params, count=size))
    return defect("out_of_bounds", place)


def _overrun_block(history: str) -> tuple[str, int, int] | None:
    """Its variable's name if it has one, its size, and how far into it the access was."""
    if local := re.search(r"\[(\d{1,20}), (\d{1,20})\) '(.+?)'.* <== Memory access at offset (\d{1,20}) ", history):
        name, size, offset = local[3], int(local[2]) - int(local[1]), int(local[4]) - int(local[1])
    elif other := re.search(
        r"located (\d{1,20}) bytes (to the right of|after|to the left of|before) "
        r"(?:global variable '(.+?)'.* of size (\d{1,20})|(\d{1,20})-byte region)",
        history,
    ):
        name, size = other[3] or "", int(other[4] or other[5])
        offset = size + int(other[1]) if other[2] in ("to the right of", "after") else -int(other[1])
    else:
        return None
    return (name, size, offset) if -_NEAR_BYTES < offset < size + _NEAR_BYTES else None


def _may_point_inside(trace: Trace, name: str) -> bool:
    """Unless the source is seen to allocate it whole, or to declare it as a vector."""
    array = re.escape(name)
    whole = rf"\b{array}\s*=\s*(?:\([^()]*\)\s*)?(?:[mc]alloc|realloc|new)\b|>\s*{array}\s*[({{;=]"
    return not _is_matched(trace, whole) or _is_matched(
        trace, rf"\b{array}\s*(?:\+\+|--|[-+]=)|(?:\+\+|--){array}\b(?!\[)"
    )


def _is_in_source(trace: Trace, name: str) -> bool:
    return name.isidentifier() and _is_matched(trace, rf"\b{name}\b")


def _is_matched(trace: Trace, pattern: str) -> bool:
    return any(re.search(pattern, text) for text in trace.source.files.values())


def _used_after_free(trace: Trace, place: Place | None, history: str) -> Defect:
    freed = _own_line(trace, history.partition("\n\n")[0])
    if place and freed:
        return defect("use_after_free", place, "freed_in", freed=freed.line)
    return defect("use_after_free", freed, "freed_too_soon") if freed else defect("use_after_free", place)


def _aborted(place: Place, printed: str) -> Defect | None:
    if thrown := re.search(r"after throwing an instance of '(.{1,200})'\n(?: +what\(\): +(.{1,300}))?", printed):
        outside = re.search(rf"\(which is {_NUMBER}\) >= .*\(which is {_NUMBER}\)", thrown[2] or "")
        found = uncaught(place, thrown[1], thrown[2] or "")
        if outside:
            values = say("defects.at_past_the_end", line=place.line, index=int(outside[1]), count=int(outside[2]))
            return replace(found, with_values=values)
        return found
    if failed := re.search(r"/c\+\+/.*Assertion '(.+)' failed", printed):
        if "empty()" in failed[1]:
            return defect("out_of_bounds", place, "empty_container")
        if "size()" not in failed[1] and "_Nm" not in failed[1]:
            return None
        if at := only_subscript(subscripts(place)):
            return defect("out_of_bounds", place, "outside_array", verb=at.verb(), array=at.array, index=at.index)
        return defect("out_of_bounds", place)
    return defect("assertion", place) if re.search(r"Assertion .*failed", printed) else None


def leak(trace: Trace) -> Defect | None:
    lost: Counter[Place | None] = Counter()
    for count, stack in re.findall(r"(?m)^labjudge: lost (\d{1,9})\n((?:@.*\n)*)", trace.report):
        lost[_own_line(trace, stack)] += int(count)
    return leaked(lost)
