"""An exception that nothing caught, at the line that its language has already read off the graded run."""

import builtins
from collections.abc import Sequence

from labjudge.domain.messages import Message, say
from labjudge.domain.reports import Finding, TestResult
from labjudge.domain.verdicts import Verdict

# Python's, Java's and Pascal's own. Any other type may have been named by the student.
_LIBRARY_PREFIXES = ("java.", "decimal.", "json.", "re.", "statistics.")
_PASCAL_TYPES = ("EAccessViolation", "EConvertError", "EDivByZero", "EInOutError", "EIntOverflow", "ERangeError")


def uncaught_exception(results: Sequence[TestResult]) -> Finding | None:
    """The program itself writes the exception's type and text, so of a secret test only its line is told."""
    for result in sorted(results, key=lambda result: not result.sample):
        detail = result.evidence.detail if result.evidence and result.verdict is Verdict.RUNTIME_ERROR else None
        if detail and (raised := _raised_at(detail)):
            file, line, exception = (raised.params[name] for name in ("file", "line", "exception"))
            message, title = say("exceptions.uncaught", line=line), _title(exception.partition(":")[0])
            quoting = say("exceptions.raises", line=line, exception=exception)
            if detail.code == "crash.with_hint":
                quoting = say("crash.with_hint", detail=quoting, hint=detail.params["hint"])
            return Finding("exception", file, line, message, title, with_values=quoting, secret=not result.sample)
    return None


def _raised_at(detail: Message) -> Message | None:
    if detail.code == "crash.with_hint":
        inner = detail.params["detail"]
        detail = inner if isinstance(inner, Message) else Message(**inner)
    return detail if detail.code == "crash.raised_at" else None


def _title(kind: str) -> Message:
    if hasattr(builtins, kind) or kind.startswith(_LIBRARY_PREFIXES) or kind in _PASCAL_TYPES:
        return say("exceptions.of_type", type=kind)
    return say("exceptions.of_another_type")
