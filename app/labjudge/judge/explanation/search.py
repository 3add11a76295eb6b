"""The search for the smallest input on which a program fails. It never changes a score."""

import time
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice

from labjudge.domain.cases import Case, Produced
from labjudge.domain.limits import KIB
from labjudge.domain.reports import Counterexample
from labjudge.domain.text import excerpt
from labjudge.domain.verdicts import Verdict
from labjudge.judge.results import evidence_of
from labjudge.languages.running import Runner
from labjudge.problems.problem import Problem, Test
from labjudge.problems.secrecy import SecretInputs
from labjudge.problems.tasks.task import JudgedRun
from labjudge.puzzles.puzzle import Inputs

# The budget is counted in runs, so that the result does not depend on the machine. The time is only a backstop.
FRESH_RUNS = 300
SHRINKING_RUNS = 400
MAX_SECONDS = 60
# A generator that ignores its seed offers one case for ever.
MAX_OFFERED = 7000
# A run that reaches a limit is slow and shows no difference, so it is charged as many.
_COST_OF_A_LIMIT = 100
_SHOWN_BYTES = 16 * KIB


class Search:
    """Where a method takes a test as `model`, it runs its cases under that test's limits and checker."""

    def __init__(self, problem: Problem, runner: Runner, failed: Sequence[Test], slip: str | None = None) -> None:
        """`failed` are the tests that the program failed by its answer or by a crash, in order.

        With a `slip`, only inputs on which the checker reads that slip count.
        """
        self._problem, self._runner, self._failed, self._slip = problem, runner, failed, slip
        self._deadline = time.monotonic() + MAX_SECONDS
        self._runs_left = 0
        self._tried: set[Case] = set()

    def smallest(self) -> Counterexample | None:
        inputs = self._problem.inputs
        if not (inputs and self._problem.answers.has_reference):
            return self._test_as_it_is(self._failed[0])

        fresh = self._smallest_fresh(inputs)
        smallest_test = min(self._failed, key=lambda test: inputs.size(test.case()))
        if fresh and inputs.size(fresh.case) <= inputs.size(smallest_test.case()):
            return self._counterexample(fresh, secret=False)

        from_test = self._shrunk_test(smallest_test, inputs)
        if from_test and not from_test.secret:
            return from_test
        # A larger input that the student may see is worth more than a smaller one that they may not.
        if fresh:
            return self._counterexample(fresh, secret=False)
        sample = next((test for test in self._failed if test.sample), None)
        from_sample = self._shrunk_test(sample, inputs) if sample else None
        return from_sample or from_test

    def _smallest_fresh(self, inputs: Inputs) -> JudgedRun | None:
        """What it leaves of the budget for shrinking serves the rest of the search."""
        model = self._failed[0]
        self._runs_left = FRESH_RUNS
        failing = self._first_failing(inputs.fresh(), model)
        self._runs_left = SHRINKING_RUNS
        return self._shrink(failing, model, inputs) if failing else None

    def _test_as_it_is(self, test: Test) -> Counterexample | None:
        failing = self._fails_twice(test.case(), self._problem.answers.to(test), test)
        return self._counterexample(failing, secret=not test.sample) if failing else None

    def _shrunk_test(self, test: Test, inputs: Inputs) -> Counterexample | None:
        whole = self._fails_twice(test.case(), self._problem.answers.to(test), test)
        if not whole:
            return None
        shrunk = self._shrink(whole, test, inputs)
        return self._counterexample(shrunk, secret=not test.sample and self._gives_away(shrunk.case, whole.case))

    def _gives_away(self, shrunk: Case, whole: Case) -> bool:
        """Only a puzzle can tell that enough was taken out."""
        puzzle = self._problem.puzzle
        return shrunk == whole or puzzle is None or puzzle.gives_away(shrunk, whole)

    def _shrink(self, failing: JudgedRun, model: Test, inputs: Inputs) -> JudgedRun:
        while smaller := self._first_failing(inputs.smaller(failing.case), model):
            failing = smaller
        return failing

    def _first_failing(self, cases: Iterable[Case], model: Test) -> JudgedRun | None:
        for case in islice(cases, MAX_OFFERED):
            if self._runs_left <= 0 or time.monotonic() > self._deadline:
                break
            if case in self._tried or case in self._withheld:
                continue
            self._tried.add(case)
            if failing := self._fails_twice(case, self._problem.answers.solve(case), model):
                return failing
        return None

    @cached_property
    def _withheld(self) -> SecretInputs:
        return SecretInputs(() if self._problem.show_generated_secrets else self._problem.tests)

    def _fails_twice(self, case: Case, expected: Produced, model: Test) -> JudgedRun | None:
        for _ in range(2):
            judged = self._problem.task.judge(self._runner, case, expected, model.limits, model.checker)
            verdict = judged.check.verdict
            self._runs_left -= _COST_OF_A_LIMIT if verdict.exceeded_a_limit else 1
            if verdict is Verdict.ACCEPTED or verdict.exceeded_a_limit:
                return None
            if self._slip and judged.check.slip != self._slip:
                return None
        return judged

    def _counterexample(self, failing: JudgedRun, *, secret: bool) -> Counterexample:
        files = {name: excerpt(content, _SHOWN_BYTES) for name, content in failing.case.files}
        evidence = evidence_of(failing, self._problem.puzzle, _SHOWN_BYTES)
        return Counterexample(failing.check.verdict, evidence, failing.check.message, files, secret)
