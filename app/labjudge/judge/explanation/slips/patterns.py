"""What all wrong outputs have in common, when no slip explains them. It points the way, but names no small mend."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from labjudge.domain.messages import say
from labjudge.domain.reports import Diagnosis
from labjudge.judge.explanation.slips.outputs import Reading, Suite, Undecided

# With less, each could be a coincidence.
_LEAST_TESTS, _LEAST_FAILED, _LEAST_SHARE = 3, 2, 1 / 3


def pattern_in(suite: Suite) -> Diagnosis | None:
    with suppress(Undecided):
        if code := _pattern(suite, Reading(suite)):
            return Diagnosis(code, say(f"slips.{code}"))
    return None


def _pattern(suite: Suite, reading: Reading) -> str | None:
    if suite.ran >= _LEAST_TESTS and _is_always_the_same(suite, reading):
        return "same_output"
    if suite.failed < _LEAST_FAILED:
        return None
    if _leave_out_values((output.actual, output.expected) for output in reading.outputs()):
        return "values_missing"
    if _leave_out_values((output.expected, output.actual) for output in reading.outputs()):
        return "values_extra"
    return None


def _is_always_the_same(suite: Suite, reading: Reading) -> bool:
    """The passed tests are not run again: that output must be the answer to just as many."""
    first = next(reading.outputs())
    if any(output.actual != first.actual for output in reading.outputs()):
        return False
    fitting = sum(first.accepts(answer, first.actual) for answer in reading.answers_beside(first.actual))
    one = next(iter(suite.answers()))
    answers_differ = (not first.accepts(one, other) for other in reading.answers_beside(one))
    return fitting == suite.ran - suite.failed and any(answers_differ)


def _leave_out_values(pairs: Iterable[tuple[str, str]]) -> bool:
    """Whether the first of each pair does. A drawing has no values."""
    kept = whole = 0
    for short, long in pairs:
        some, all_ = short.split(), long.split()
        if not (any(map(str.isalnum, short)) and len(some) < len(all_) and _comes_in_order(some, all_)):
            return False
        kept, whole = kept + len(some), whole + len(all_)
    return kept >= _LEAST_SHARE * whole


def _comes_in_order(some: Sequence[str], all_: Sequence[str]) -> bool:
    rest = iter(all_)
    return all(value in rest for value in some)
