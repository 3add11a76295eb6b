"""An exception that nothing caught, at the line that its language has already read off the graded run.

It stands where a checked run tells no more.
"""

from collections.abc import Sequence

from labjudge.domain.messages import Message
from labjudge.domain.reports import Finding, TestResult
from labjudge.domain.verdicts import Verdict
from labjudge.languages.defects.defect import Place
from labjudge.languages.defects.exceptions import uncaught


def uncaught_exception(results: Sequence[TestResult]) -> Finding | None:
    """The program itself writes the exception's type and text, so of a secret test they are not quoted."""
    for result in sorted(results, key=lambda result: not result.sample):
        detail = result.evidence.detail if result.evidence and result.verdict is Verdict.RUNTIME_ERROR else None
        if detail and (raised := _raised_at(detail)):
            file, line, exception = (raised.params[name] for name in ("file", "line", "exception"))
            kind, _, text = exception.partition(":")
            found = uncaught(Place(file, line, "", ""), kind, text.strip())
            return Finding(found.code, file, line, found.message, found.title, found.with_values, not result.sample)
    return None


def _raised_at(detail: Message) -> Message | None:
    if detail.code == "crash.with_hint":
        inner = detail.params["detail"]
        detail = inner if isinstance(inner, Message) else Message(**inner)
    return detail if detail.code == "crash.raised_at" else None
