"""The search for the smallest input on which a program fails. It never changes a score."""

import time
from collections.abc import Iterable, Sequence
from itertools import islice

from labjudge.domain.cases import Case
from labjudge.domain.limits import KIB
from labjudge.domain.reports import Counterexample
from labjudge.domain.text import excerpt
from labjudge.domain.verdicts import Verdict
from labjudge.judge.outcomes import Outcome, try_case
from labjudge.languages.running import Runner
from labjudge.problems.problem import Problem, Test
from labjudge.puzzles.puzzle import Inputs

# The budget is counted in runs, so that the result does not depend on the machine. The time is only a backstop.
FRESH_RUNS = 300
SHRINKING_RUNS = 400
MAX_SECONDS = 60
# A run that reaches a limit is slow and shows no difference, so it is charged as many.
_COST_OF_A_LIMIT = 100
_SHOWN_BYTES = 16 * KIB


class Search:
    def __init__(self, problem: Problem, runner: Runner, failed: Sequence[Test]) -> None:
        """`failed` are the tests that the program failed by its answer or by a crash, in order."""
        self._problem, self._runner, self._failed = problem, runner, failed
        self._deadline = time.monotonic() + MAX_SECONDS
        self._runs_left = 0
        self._tried: set[Case] = set()

    def smallest(self) -> Counterexample | None:
        inputs = self._problem.inputs
        if not (inputs and self._problem.answers.has_reference):
            return self._from_test(self._failed[0], None)
        self._runs_left = FRESH_RUNS
        fresh = self._first_failing(inputs.fresh(), self._failed[0])
        self._runs_left = SHRINKING_RUNS
        fresh = fresh and self._shrink(fresh, self._failed[0], inputs)
        test = min(self._failed, key=lambda test: inputs.size(test.case()))
        if fresh and inputs.size(fresh.case) <= inputs.size(test.case()):
            return self._show(fresh, secret=False)
        found = self._from_test(test, inputs)
        if found and not found.secret:
            return found
        # A larger input that the student may see is worth more than a smaller one that they may not.
        if fresh:
            return self._show(fresh, secret=False)
        sample = next((test for test in self._failed if test.sample), None)
        return (sample and self._from_test(sample, inputs)) or found

    def _from_test(self, test: Test, inputs: Inputs | None) -> Counterexample | None:
        whole = self._fails_twice(test.case(), self._problem.answers.to(test), test)
        if not whole:
            return None
        shrunk, puzzle = self._shrink(whole, test, inputs) if inputs else whole, self._problem.puzzle
        near = shrunk is whole or not puzzle or puzzle.gives_away(shrunk.case, whole.case)
        return self._show(shrunk, secret=near and not test.sample)

    def _shrink(self, failing: Outcome, like: Test, inputs: Inputs) -> Outcome:
        while smaller := self._first_failing(inputs.smaller(failing.case), like):
            failing = smaller
        return failing

    def _first_failing(self, cases: Iterable[Case], like: Test) -> Outcome | None:
        # A generator that ignores its seed offers one case for ever.
        for case in islice(cases, 10 * (FRESH_RUNS + SHRINKING_RUNS)):
            if self._runs_left <= 0 or time.monotonic() > self._deadline:
                break
            if case not in self._tried:
                self._tried.add(case)
                if failing := self._fails_twice(case, self._problem.answers.solve(case), like):
                    return failing
        return None

    def _fails_twice(self, case: Case, expected: bytes, like: Test) -> Outcome | None:
        """Under the limits and the checker of the test `like`."""
        for _ in range(2):
            outcome = try_case(self._runner, case, expected, like.limits, like.checker)
            self._runs_left -= _COST_OF_A_LIMIT if outcome.verdict.exceeded_a_limit else 1
            if outcome.verdict is Verdict.ACCEPTED or outcome.verdict.exceeded_a_limit:
                return None
        return outcome

    def _show(self, outcome: Outcome, *, secret: bool) -> Counterexample:
        files = {name: excerpt(content, _SHOWN_BYTES) for name, content in outcome.case.files}
        evidence = outcome.evidence(self._problem.puzzle, _SHOWN_BYTES)
        return Counterexample(outcome.verdict, evidence, outcome.message, files, secret)
