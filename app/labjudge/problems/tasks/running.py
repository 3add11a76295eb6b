"""A task's second step: a program is run on a case, and produces something or fails."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from labjudge.checkers.checker import Check
from labjudge.domain.cases import Case, Produced
from labjudge.domain.limits import Limits
from labjudge.domain.messages import Message, say
from labjudge.domain.verdicts import Verdict
from labjudge.sandbox.facts import Exceeded

if TYPE_CHECKING:
    from labjudge.languages.running import Run, Runner


@dataclass(frozen=True, slots=True)
class Failure:
    """A verdict that the run itself decides, whatever was produced."""

    verdict: Verdict
    message: Message | None
    """Safe for a secret test."""
    detail: Message | None = None
    """May quote the test."""


@dataclass(frozen=True, slots=True)
class Execution:
    run: "Run"
    produced: Produced
    failure: Failure | None
    check: Check | None = None
    """An interactor's verdict, which stands in place of the check step's."""


class RunStep(Protocol):
    def run(self, runner: "Runner", case: Case, limits: Limits) -> Execution:
        """May be called from several threads at once, each with a runner of its own."""
        ...


@dataclass(frozen=True, slots=True)
class PlainRun:
    """The case goes to standard input, and standard output is what was produced."""

    def run(self, runner: "Runner", case: Case, limits: Limits) -> Execution:
        run = runner.run(case, limits)
        return Execution(run, Produced(run.facts.stdout), failure_of(run))


def failure_of(run: "Run") -> Failure | None:
    """The one place where the sandbox's facts become a verdict."""
    facts, limits = run.facts, run.limits
    match facts.exceeded:
        case Exceeded.CPU:
            return Failure(Verdict.TIME_LIMIT, say("judge.cpu", seconds=limits.cpu_ms / 1000))
        case Exceeded.WALL:
            return Failure(Verdict.TIME_LIMIT, say("judge.wall", seconds=limits.wall_ms / 1000))
        case Exceeded.MEMORY:
            code = "judge.stack" if run.crash else "judge.memory"
            return Failure(Verdict.MEMORY_LIMIT, say(code, size=limits.memory_bytes))
        case Exceeded.OUTPUT:
            return Failure(Verdict.OUTPUT_LIMIT, say("judge.output", size=limits.output_bytes))
        case Exceeded.FILES | Exceeded.FILE_SIZE:
            return Failure(Verdict.OUTPUT_LIMIT, run.crash)
        case Exceeded.THREADS:
            return Failure(Verdict.RUNTIME_ERROR, say("judge.threads", count=limits.threads))
        case None:
            return None if facts.succeeded else Failure(Verdict.RUNTIME_ERROR, run.crash, run.crash_detail)
