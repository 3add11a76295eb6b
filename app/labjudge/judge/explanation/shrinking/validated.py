"""Shrinks a failing run to the smallest that the problem's validator allows and the program still fails."""

from labjudge.domain.cases import Case, Produced
from labjudge.domain.errors import JudgeFailure
from labjudge.domain.verdicts import Verdict
from labjudge.judge.explanation.attempts import Attempts
from labjudge.judge.explanation.shrinking.cases import shrink_case
from labjudge.problems.problem import Problem, Test
from labjudge.problems.tasks.task import JudgedRun

MAX_VALIDATIONS = 1000


class _BudgetSpent(Exception):
    pass


def can_shrink(problem: Problem) -> bool:
    return bool(problem.validator and (problem.answers.has_reference or problem.solver))


class ValidatedShrinking:
    def __init__(self, problem: Problem, attempts: Attempts, failing: JudgedRun, model: Test) -> None:
        self._problem, self._attempts, self._model = problem, attempts, model
        self._solve = problem.solver or problem.answers.solve
        self._validations_left = MAX_VALIDATIONS
        self.smallest = failing

    def finish(self) -> bool:
        """False if `smallest` might have become smaller still."""
        try:
            if not (self._is_valid(self.smallest.case) and self._solver_agrees()):
                return False
            shrink_case(self.smallest.case, self._problem.input_file, self._is_valid, self._fails)
        except _BudgetSpent:
            return False
        except JudgeFailure:
            # `verify` has told the author of a package that its validators cannot be used here.
            if not self._problem.imported:
                raise
            return False
        return True

    def _solver_agrees(self) -> bool:
        """A package's `.ans` may be data for its checker that no solution prints."""
        case = self.smallest.case
        return not self._problem.solver or self._passes_for_itself(case, self._solve(case))

    def _passes_for_itself(self, case: Case, answer: Produced) -> bool:
        return self._problem.task.check(case, answer, answer, self._model.checker).verdict is Verdict.ACCEPTED

    def _is_valid(self, case: Case) -> bool:
        self._validations_left -= 1
        if self._validations_left < 0 or self._attempts.are_used_up:
            raise _BudgetSpent
        validator = self._problem.validator
        return validator is not None and validator.objection(case, self._model.name) is None

    def _fails(self, case: Case) -> bool:
        """In the same way, so that a wrong answer does not shrink to an unrelated crash."""
        if self._attempts.is_withheld(case):
            return False
        try:
            expected = self._solve(case)
        except JudgeFailure:  # the validator allows more than the reference can answer
            self._attempts.runs_left -= 1
            return False
        failing = self._attempts.failure(case, expected, self._model)
        if not (failing and _alike(failing, self.smallest) and self._passes_for_itself(case, expected)):
            return False
        self.smallest = failing
        return True


def _alike(one: JudgedRun, other: JudgedRun) -> bool:
    return one.check.verdict.ran_to_its_end == other.check.verdict.ran_to_its_end
