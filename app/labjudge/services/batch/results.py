"""What `grade-all` writes as JSON, and how a result compares with an earlier one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from labjudge.domain.encodings import decode
from labjudge.domain.errors import Refusal
from labjudge.domain.text import printable
from labjudge.domain.verdicts import Verdict
from labjudge.domain.views import ReportView


@dataclass(frozen=True, slots=True)
class Change:
    """A verdict of None is a file that could not be read as a program."""

    old_verdict: Verdict | None
    old_score: float | None
    first_test: str | None
    """The first whose verdict differs."""
    same_source: bool


@dataclass(frozen=True, slots=True)
class Result:
    student: str
    verdict: Verdict | None
    """None if what was handed in is not a program; `message` then says why."""
    score: float | None
    message: str = ""
    source_digest: str = ""
    seconds: float = 0
    report: ReportView | None = None
    change: Change | None = None
    """Since the baseline."""


@dataclass(frozen=True, slots=True)
class Results:
    problem: str
    problem_digest: str
    max_score: float
    students: Sequence[Result]
    compared: bool = False
    """With a baseline."""
    new: Sequence[str] = ()
    """Students who have no grade in the baseline."""
    missing: Sequence[str] = ()
    """Students who are only in the baseline."""

    @property
    def changed(self) -> list[Result]:
        return [result for result in self.students if result.change]

    @property
    def judge_errors(self) -> list[Result]:
        return [result for result in self.students if result.verdict is Verdict.JUDGE_ERROR]


_JSON = TypeAdapter(Results)


def as_json(results: Results) -> bytes:
    return _JSON.dump_json(results, indent=2) + b"\n"


def read_baseline(path: Path) -> Results:
    try:
        return _JSON.validate_json(decode(path.read_bytes()).text)
    except ValidationError:
        raise Refusal("batch.bad_baseline", name=printable(str(path))) from None


def compared(results: Results, baseline: Results) -> Results:
    """A judge error, then or now, is not a grade, and so not a change of one."""
    earlier = {result.student: result for result in baseline.students if result.verdict is not Verdict.JUDGE_ERROR}
    present = {result.student for result in results.students}
    return replace(
        results,
        students=[replace(each, change=_change(earlier.get(each.student), each)) for each in results.students],
        compared=True,
        new=[result.student for result in results.students if result.student not in earlier],
        missing=[result.student for result in baseline.students if result.student not in present],
    )


def _change(old: Result | None, new: Result) -> Change | None:
    if old is None or new.verdict is Verdict.JUDGE_ERROR or (old.verdict, old.score) == (new.verdict, new.score):
        return None
    before, after = (
        {test.name: test.verdict for test in each.report.tests} if each.report else {} for each in (old, new)
    )
    differing = (name for name in (*after, *before) if before.get(name) != after.get(name))
    first_test = next(differing, None) if before and after else None
    return Change(old.verdict, old.score, first_test, old.source_digest == new.source_digest)
