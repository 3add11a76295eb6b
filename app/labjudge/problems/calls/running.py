"""The run step: the program is `python_calls.py`, which loads the student's file."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from labjudge.domain.cases import Case
from labjudge.domain.errors import JudgeFailure
from labjudge.domain.limits import Limits
from labjudge.domain.messages import say
from labjudge.domain.verdicts import Verdict
from labjudge.problems.calls.statements import parsed, prints
from labjudge.problems.tasks.missing_names import naming_what_is_missing
from labjudge.problems.tasks.running import Execution, Failure, RunStep

if TYPE_CHECKING:
    from labjudge.languages.running import Runner

_END = b"end\n"


@dataclass(frozen=True, slots=True)
class CallsRun:
    inner: RunStep
    asked: tuple[str, ...]
    """The names that the reference defines."""

    def run(self, runner: "Runner", case: Case, limits: Limits) -> Execution:
        if b"print" in case.stdin and prints(parsed(case.stdin)):
            raise JudgeFailure("calls.prints")
        execution = self.inner.run(runner, case, limits)
        if failure := execution.failure:
            if failure.verdict is Verdict.RUNTIME_ERROR:
                parsed(case.stdin)  # a test that is no Python is not the student's fault
            test = case.stdin.decode(errors="replace")
            return replace(execution, failure=naming_what_is_missing(failure, self.asked, test))
        values = execution.produced.stdout
        if not values.endswith(_END):
            return replace(execution, failure=Failure(Verdict.RUNTIME_ERROR, say("calls.ended_early")))
        return replace(execution, produced=replace(execution.produced, stdout=values.removesuffix(_END)))
