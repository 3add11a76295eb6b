"""The checks for C and C++."""

import re
from collections.abc import Iterator

from labjudge.domain.errors import JudgeFailure
from labjudge.languages.defects import sanitizers
from labjudge.languages.defects.defect import MEMORY_ERRORS, Defect, Rerun
from labjudge.languages.defects.missing_returns import missing_return
from labjudge.languages.defects.subscripts import verb
from labjudge.languages.defects.unset_values import declares_unset_text, unset_value
from labjudge.languages.recipe import Checks

_WARNING = r"\[-W(maybe-)?uninitialized\]"
# An integer that holds the pattern is further from zero than this.
_PATTERN_INDEX = 1 << 24
_LEAKS_ARE_WATCHED = "labjudge: watching"


def defects(rerun: Rerun) -> Iterator[Defect]:
    trace = rerun.under(Checks.ERRORS)
    if trace is None:
        return
    errors = [*sanitizers.undefined_behaviour(trace), *filter(None, [sanitizers.fatal_error(trace)])]
    # valgrind takes a second. The checked build fills new variables with a pattern, which shows when it is worth one.
    if errors:
        suspect = _may_follow_from_an_unset_value(errors[0])
    else:
        suspect = rerun.behaves_differently(Checks.ERRORS) or bool(re.search(_WARNING, rerun.plain_log()))
    # What lies beside an array has no value either, so only a variable with a name can be the cause of another error.
    if suspect and (unset := unset_value(rerun)) and (not errors or "name" in unset.message.params):
        yield unset
    elif errors and not suspect and (unended := _unended_string(errors[0], rerun)):
        yield unended
    yield from errors
    if rerun.source.language.name == "c" and (unreturned := missing_return(rerun)):
        yield unreturned


def _may_follow_from_an_unset_value(error: Defect) -> bool:
    if error.code == "out_of_bounds" and error.with_values and "index" in error.with_values.params:
        return bool(abs(error.with_values.params["index"]) > _PATTERN_INDEX)
    return error.code in ("out_of_bounds", "bad_pointer", "bad_free", "overflow", "array_size")


def _unended_string(error: Defect, rerun: Rerun) -> Defect | None:
    """The pattern has no zero, so a loop over such a string leaves its array, which the graded run need not have."""
    if error.message.params.get("verb") != verb(writes=False) or not declares_unset_text(rerun.source):
        return None
    unset = unset_value(rerun)
    return unset if unset and unset.place == error.place and "name" in unset.message.params else None


def memory_error(rerun: Rerun) -> Defect | None:
    trace = rerun.under(Checks.MEMORY)
    if trace is None or (_LEAKS_ARE_WATCHED.encode() not in trace.facts.stderr):
        raise JudgeFailure("defects.cannot_check", language=rerun.source.language.title)
    fatal = sanitizers.fatal_error(trace)
    if fatal and fatal.code not in MEMORY_ERRORS:
        fatal = None
    return sanitizers.sure_overrun(trace) or fatal or sanitizers.leak(trace)
