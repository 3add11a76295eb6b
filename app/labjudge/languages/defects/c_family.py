"""The checks for C and C++."""

import re
from collections.abc import Iterator

from labjudge.domain.errors import JudgeFailure
from labjudge.languages.defects import sanitizers
from labjudge.languages.defects.defect import MEMORY_ERRORS, Defect, Rerun
from labjudge.languages.defects.unset_values import unset_value
from labjudge.languages.recipe import Checks

_LEAKS_ARE_WATCHED = "labjudge: watching"


def defects(rerun: Rerun) -> Iterator[Defect]:
    trace = rerun.under(Checks.ERRORS)
    if trace is None:
        return
    errors = [*sanitizers.undefined_behaviour(trace), *filter(None, [sanitizers.fatal_error(trace)])]
    # valgrind takes a second. The checked build fills new variables with a pattern, which shows when it is worth one.
    suspect = rerun.behaves_differently(Checks.ERRORS) or re.search(r"\[-W(maybe-)?uninitialized\]", rerun.plain_log())
    # An unset index or pointer is the cause of whatever the sanitizers then see.
    if (errors or suspect) and (unset := unset_value(rerun)):
        yield unset
    yield from errors


def memory_error(rerun: Rerun) -> Defect | None:
    trace = rerun.under(Checks.MEMORY)
    if trace is None or (_LEAKS_ARE_WATCHED.encode() not in trace.facts.stderr):
        raise JudgeFailure("defects.cannot_check", language=rerun.source.language.title)
    fatal = sanitizers.fatal_error(trace)
    if fatal and fatal.code not in MEMORY_ERRORS:
        fatal = None
    return sanitizers.sure_overrun(trace) or fatal or sanitizers.leak(trace)
