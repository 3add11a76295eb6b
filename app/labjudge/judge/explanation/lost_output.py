"""A program that reopened its standard output as a file, was refused, and so printed nothing."""

from collections.abc import Sequence

from labjudge.domain.messages import say
from labjudge.domain.reports import Diagnosis, TestResult
from labjudge.languages.c_family.gcc import REFUSED_FREOPEN


def lost_output(results: Sequence[TestResult]) -> Diagnosis | None:
    seen = [result.evidence for result in results if result.verdict.is_failure and result.evidence]
    lost = (
        each.stderr and REFUSED_FREOPEN in each.stderr.text and not (each.actual and each.actual.size) for each in seen
    )
    return Diagnosis("refused_freopen", say("lost_output.refused_freopen")) if seen and all(lost) else None
