"""Runs of a program on inputs that the search for a counterexample offers, within that search's budget."""

import time
from dataclasses import replace
from functools import cached_property

from labjudge.domain.cases import Case, Produced
from labjudge.domain.limits import Limits
from labjudge.domain.verdicts import Verdict
from labjudge.languages.running import Runner
from labjudge.problems.problem import Problem, Test
from labjudge.problems.secrecy import SecretInputs
from labjudge.problems.tasks.task import JudgedRun

# Only a backstop: the budget is counted in runs.
MAX_SECONDS = 60
# A run that reaches a limit is slow and shows no difference, so it is charged as many.
_COST_OF_A_LIMIT = 100
# On a small input, a program that is still running after this is taken for endless until the real limit confirms it.
BRIEF_MS = 150
_MS_CHARGED_AS_A_RUN = 25


class Attempts:
    """For a program that fails by its answer or by a crash. A test given as `model` lends its limits and checker."""

    def __init__(self, problem: Problem, runner: Runner, slip: str | None = None) -> None:
        """With a `slip`, only inputs on which the checker reads that slip count."""
        self._problem, self._runner, self._slip = problem, runner, slip
        self._deadline = time.monotonic() + MAX_SECONDS
        self._tried: set[Case] = set()
        self.runs_left = 0

    @property
    def are_used_up(self) -> bool:
        return self.runs_left <= 0 or time.monotonic() > self._deadline

    def is_new(self, case: Case) -> bool:
        """It is so only once, and a secret test never is."""
        if case in self._tried or self.is_withheld(case):
            return False
        self._tried.add(case)
        return True

    def is_withheld(self, case: Case) -> bool:
        return case in self._secret

    def failure(self, case: Case, expected: Produced, model: Test) -> JudgedRun | None:
        """It must fail twice."""
        for _ in range(2):
            judged = self._problem.task.judge(self._runner, case, expected, model.limits, model.checker)
            verdict = judged.check.verdict
            self.runs_left -= _COST_OF_A_LIMIT if verdict.exceeded_a_limit else 1
            if verdict is Verdict.ACCEPTED or verdict.exceeded_a_limit:
                return None
            if self._slip and judged.check.slip != self._slip:
                return None
        return judged

    def confirmed(self, failing: JudgedRun, model: Test) -> JudgedRun | None:
        return failing

    @cached_property
    def _secret(self) -> SecretInputs:
        return SecretInputs(() if self._problem.show_generated_secrets else self._problem.tests)


class EndlessAttempts(Attempts):
    """For a program that exceeds a limit. An endless loop meets that of time, output or memory."""

    def failure(self, case: Case, expected: Produced, model: Test) -> JudgedRun | None:
        judged = self._problem.task.judge(self._runner, case, expected, briefly(model.limits), model.checker)
        self.runs_left -= 1 + judged.execution.run.facts.cpu_ms // _MS_CHARGED_AS_A_RUN
        return judged if judged.check.verdict.exceeded_a_limit else None

    def confirmed(self, failing: JudgedRun, model: Test) -> JudgedRun | None:
        judged = self._problem.task.judge(self._runner, failing.case, failing.expected, model.limits, model.checker)
        return judged if judged.check.verdict.exceeded_a_limit else None


def briefly(limits: Limits, cpu_ms: int = BRIEF_MS) -> Limits:
    return replace(limits, cpu_ms=min(cpu_ms, limits.cpu_ms), same_for_all_languages=False)
