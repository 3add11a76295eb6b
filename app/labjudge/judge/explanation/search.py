"""The search for the smallest input on which a program fails. It never changes a score."""

from collections.abc import Iterable, Sequence
from itertools import islice

from labjudge.domain.cases import Case
from labjudge.domain.limits import KIB
from labjudge.domain.reports import Counterexample
from labjudge.domain.text import excerpt
from labjudge.judge.explanation.attempts import Attempts
from labjudge.judge.explanation.shrinking.cases import gives_case_away
from labjudge.judge.explanation.shrinking.validated import ValidatedShrinking, can_shrink
from labjudge.judge.results import evidence_of
from labjudge.problems.problem import Problem, Test
from labjudge.problems.tasks.task import JudgedRun

# The budget is counted in runs, so that the result does not depend on the machine.
FRESH_RUNS = 300
SHRINKING_RUNS = 400
# A generator that ignores its seed offers one case for ever.
MAX_OFFERED = 7000
_SHOWN_BYTES = 16 * KIB


class Search:
    """Where a method takes a test as `model`, it runs its cases under that test's limits and checker."""

    def __init__(self, problem: Problem, attempts: Attempts, failed: Sequence[Test]) -> None:
        """`failed` are the tests that the program failed in the way that `attempts` looks for, in order."""
        self._problem, self._attempts, self._failed = problem, attempts, failed
        self._inputs = problem.inputs if problem.answers.has_reference else None
        self._by_validator = can_shrink(problem) and not problem.puzzle

    def smallest(self) -> Counterexample | None:
        if not (self._inputs or self._by_validator):
            return self._shrunk_test(self._failed[0])

        fresh = self._smallest_fresh()
        smallest_test = min(self._failed, key=lambda test: self._size(test.case()))
        if fresh and self._size(fresh.case) <= self._size(smallest_test.case()):
            return self._counterexample(fresh, self._failed[0], secret=False)

        from_test = self._shrunk_test(smallest_test)
        if from_test and not from_test.secret:
            return from_test
        # A larger input that the student may see is worth more than a smaller one that they may not.
        if fresh:
            return self._counterexample(fresh, self._failed[0], secret=False)
        sample = next((test for test in self._failed if test.sample and test is not smallest_test), None)
        from_sample = self._shrunk_test(sample) if sample else None
        return from_sample or from_test

    def _size(self, case: Case) -> tuple[int, ...]:
        if self._inputs and not self._by_validator:
            return self._inputs.size(case)
        return (len(case.stdin) + sum(map(len, case.args)) + sum(len(content) for _, content in case.files),)

    def _smallest_fresh(self) -> JudgedRun | None:
        """What it leaves of the budget for shrinking serves the rest of the search."""
        model = self._failed[0]
        self._attempts.runs_left = FRESH_RUNS
        failing = self._first_failing(self._inputs.fresh(), model) if self._inputs else None
        self._attempts.runs_left = SHRINKING_RUNS
        return self._shrink(failing, model)[0] if failing else None

    def _shrunk_test(self, test: Test) -> Counterexample | None:
        whole = self._attempts.failure(test.case(), self._problem.answers.to(test), test)
        if not whole:
            return None
        shrunk, finished = self._shrink(whole, test)
        if shrunk is whole and whole.check.verdict.exceeded_a_limit:
            return None  # the report says as much
        secret = not test.sample and (not finished or self._gives_away(shrunk.case, whole.case))
        return self._counterexample(shrunk, test, secret=secret)

    def _gives_away(self, shrunk: Case, whole: Case) -> bool:
        problem = self._problem
        if shrunk == whole:
            return True
        if problem.puzzle:
            return problem.puzzle.gives_away(shrunk, whole)
        samples = [test.case() for test in problem.tests if test.sample]
        return gives_case_away(shrunk, whole, samples, problem.input_file)

    def _shrink(self, failing: JudgedRun, model: Test) -> tuple[JudgedRun, bool]:
        """Also whether it went far enough for what is left to be judged on its own merits."""
        if self._by_validator:
            shrinking = ValidatedShrinking(self._problem, self._attempts, failing, model)
            finished = shrinking.finish()
            return shrinking.smallest, finished
        while self._inputs and (smaller := self._first_failing(self._inputs.smaller(failing.case), model)):
            failing = smaller
        return failing, True

    def _first_failing(self, cases: Iterable[Case], model: Test) -> JudgedRun | None:
        attempts = self._attempts
        for case in islice(cases, MAX_OFFERED):
            if attempts.are_used_up:
                break
            if attempts.is_new(case) and (failing := attempts.failure(case, self._problem.answers.solve(case), model)):
                return failing
        return None

    def _counterexample(self, found: JudgedRun, model: Test, *, secret: bool) -> Counterexample | None:
        failing = self._attempts.confirmed(found, model)
        if not failing:
            return None
        files = {name: excerpt(content, _SHOWN_BYTES) for name, content in failing.case.files}
        evidence = evidence_of(failing, self._problem.puzzle, _SHOWN_BYTES)
        called = any(recipe.main or not recipe.needs_main for recipe in self._problem.task.recipes.values())
        return Counterexample(failing.check.verdict, evidence, failing.check.message, files, secret, called)
