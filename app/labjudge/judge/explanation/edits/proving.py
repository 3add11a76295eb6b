"""Whether an edited program is right, and not just lucky."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from labjudge.domain.cases import Case
from labjudge.domain.verdicts import Verdict
from labjudge.judge.explanation.checked import runs_clean
from labjudge.judge.explanation.edits.budget import MAX_PROOFS
from labjudge.judge.explanation.edits.further_inputs import Trial, bolder_inputs, otherwise_ended, trial_of
from labjudge.languages.running import Runner
from labjudge.languages.source import Source
from labjudge.problems.problem import Problem, Test

_SAMPLED = 20


class _Outcome(NamedTuple):
    passes: bool
    ends_its_line: bool


class Prover:
    def __init__(self, problem: Problem, tests: Sequence[Test], further: Sequence[Trial]) -> None:
        """`tests` are all of the problem's, the most telling first."""
        self._problem, self._tests, self._further = problem, tests, further
        self._expects_two_edits = False
        self.proofs_left = MAX_PROOFS
        self.refutations: list[Trial] = []
        """The further inputs that exposed an edit. They will probably expose its kin."""

    def expect_two_edits(self) -> None:
        """One can make up for the other's harm, as by printing a line end that the other leaves in a string."""
        self._expects_two_edits = True

    def proves(self, edited: Source) -> bool:
        """It is built and run as if it had been handed in."""
        self.proofs_left -= 1
        task = self._problem.task
        program = task.build(edited).program
        if program is None:
            return False
        with task.runner(program) as runner:
            judged = self._judging_once(runner)
            otherwise = self._otherwise_ended if self._expects_two_edits else []
            if otherwise and not _ends_alike(judged, [*otherwise, *self._further[:_SAMPLED]]):
                return False
            further = chain(otherwise, self._further, self._bolder)
            if refutation := next((trial for trial in further if not judged(trial).passes), None):
                self.refutations.append(refutation)
                return False
            if not all(self._judged(runner, trial_of(self._problem, test)).passes for test in self._tests):
                return False
        return runs_clean(self._problem, edited, self._tests, [trial.case for trial in self._bolder])

    @cached_property
    def _otherwise_ended(self) -> list[Trial]:
        return otherwise_ended(self._problem, self._tests[0])

    @cached_property
    def _bolder(self) -> list[Trial]:
        """With the tests that have gained a last line end, which any statement allows."""
        if self._problem.inputs:  # a generator or a puzzle knows better
            return []
        ended = [each for each in self._otherwise_ended if _ends_a_line(each.case.stdin)]
        return [*bolder_inputs(self._problem, self._tests[0], self._further), *ended]

    def _judging_once(self, runner: Runner) -> Callable[[Trial], _Outcome]:
        outcomes: dict[Case, _Outcome] = {}

        def judged(trial: Trial) -> _Outcome:
            if trial.case not in outcomes:
                outcomes[trial.case] = self._judged(runner, trial)
            return outcomes[trial.case]

        return judged

    def _judged(self, runner: Runner, trial: Trial) -> _Outcome:
        run = self._problem.task.judge(runner, trial.case, trial.expected, trial.limits, trial.checker)
        return _Outcome(run.check.verdict is Verdict.ACCEPTED, _ends_a_line(run.execution.produced.stdout))


def _ends_alike(judged: Callable[[Trial], _Outcome], trials: Sequence[Trial]) -> bool:
    """Checkers forgive a missing last line end. One that comes and goes is there by accident."""
    return len({judged(trial).ends_its_line for trial in trials if _ends_a_line(trial.expected.stdout)}) <= 1


def _ends_a_line(text: bytes) -> bool:
    return text.endswith(b"\n")
