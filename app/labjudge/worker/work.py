"""What a grading process can be asked to do. It knows no database, so each kind carries all that it needs."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from labjudge.domain.messages import Message
from labjudge.domain.reports import Explanation, Report
from labjudge.domain.verdicts import Verdict
from labjudge.judge.explaining import explain
from labjudge.judge.grading import grade
from labjudge.languages.uploads.stored import Uploaded
from labjudge.problems.problem import Problem
from labjudge.similarity.programs import Program, solutions_of, teachers_files

if TYPE_CHECKING:
    from labjudge.similarity.comparing import Comparison


@dataclass(frozen=True, slots=True)
class Compared:
    comparison: "Comparison"
    solutions: list[Program]
    """The problem's own, which came after the programs that were sent."""


Result = Report | Explanation | Compared | Message
"""A Message says why there is none of the others."""


@dataclass(frozen=True, slots=True)
class Version:
    """Of a problem, with an assignment's settings."""

    digest: str
    settings: dict[str, str]
    recorded_encodings: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Tools:
    """What the grading process lends to the work in hand."""

    open_problem: Callable[[Version], Problem]
    progress: Callable[[int, int], None]


class Work(Protocol):
    def do(self, tools: Tools) -> Result: ...


@dataclass(frozen=True, slots=True)
class Grading:
    version: Version
    upload: Uploaded
    samples_only: bool = False
    cores: int = 1

    def do(self, tools: Tools) -> Report:
        problem = tools.open_problem(self.version)
        source = self.upload.source_for(problem.task.shapes)
        return grade(problem, source, cores=self.cores, progress=tools.progress, samples_only=self.samples_only)


@dataclass(frozen=True, slots=True)
class Explaining:
    version: Version
    upload: Uploaded
    report: Report
    line_to_change: bool = False

    def do(self, tools: Tools) -> Explanation:
        problem = tools.open_problem(self.version)
        source = self.upload.source_for(problem.task.shapes)
        return explain(problem, source, self.report, line_to_change=self.line_to_change)


@dataclass(frozen=True, slots=True)
class Comparing:
    version: Version
    programs: list[Program]

    def do(self, tools: Tools) -> Compared:
        from labjudge.similarity.comparing import compare  # numpy would slow the start of every grading process

        problem = tools.open_problem(self.version)
        solutions = solutions_of(problem)
        return Compared(compare([*self.programs, *solutions], teachers_files(problem), tools.progress), solutions)


def failure_in(result: Result) -> Message | None:
    """What makes it worth trying again. An explanation whose search broke is not: it still has its diagnosis."""
    if isinstance(result, Report) and result.verdict is Verdict.JUDGE_ERROR:
        return result.failure or Verdict.JUDGE_ERROR.label
    return result if isinstance(result, Message) else None
