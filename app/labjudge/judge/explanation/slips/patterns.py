"""What all wrong outputs have in common, when no slip explains them. It points the way, but names no small mend."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from labjudge.domain.messages import say
from labjudge.domain.reports import Diagnosis
from labjudge.judge.explanation.slips.outputs import Output
from labjudge.judge.explanation.slips.rules import Suite, Undecided

PATTERNS = ("same_output", "values_missing", "values_extra")
# With less, each could be a coincidence.
_LEAST_TESTS, _LEAST_FAILED, _LEAST_SHARE = 3, 2, 1 / 3


def pattern_in(outputs: Iterable[Output], suite: Suite) -> Diagnosis | None:
    """`outputs` are those of the failed tests."""
    with suppress(Undecided):
        if code := _pattern(outputs, suite):
            return Diagnosis(code, say(f"slips.{code}"))
    return None


def _pattern(outputs: Iterable[Output], suite: Suite) -> str | None:
    if suite.ran >= _LEAST_TESTS and _is_always_the_same(outputs, suite):
        return "same_output"
    if suite.failed < _LEAST_FAILED:
        return None
    if _leave_out_values((output.actual, output.expected) for output in outputs):
        return "values_missing"
    if _leave_out_values((output.expected, output.actual) for output in outputs):
        return "values_extra"
    return None


def _is_always_the_same(outputs: Iterable[Output], suite: Suite) -> bool:
    """The passed tests are not run again: that output must be the answer to just as many."""
    first = next(iter(outputs))
    if any(output.actual != first.actual for output in outputs):
        return False
    answers = list(suite.answers())
    fitting = sum(first.accepts(answer, first.actual) for answer in answers)
    return fitting == suite.ran - suite.failed and any(not first.accepts(answers[0], other) for other in answers)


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
