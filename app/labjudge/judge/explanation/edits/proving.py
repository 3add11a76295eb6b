"""Whether an edited program is right, and not just lucky."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain

from labjudge.domain.cases import Produced
from labjudge.domain.verdicts import Verdict
from labjudge.judge.explanation.checked import runs_clean
from labjudge.judge.explanation.edits.budget import MAX_PROOFS
from labjudge.judge.explanation.edits.further_inputs import Trial, bolder_inputs, otherwise_ended, trial_of
from labjudge.languages.running import Runner
from labjudge.languages.source import Source
from labjudge.problems.problem import Problem, Test

_SAMPLED = 20


class Prover:
    def __init__(self, problem: Problem, tests: Sequence[Test], further: Sequence[Trial]) -> None:
        """`tests` are all of the problem's, the most telling first."""
        self._problem, self._tests, self._further = problem, tests, further
        self._otherwise_ended: Sequence[Trial] = ()
        self.proofs_left = MAX_PROOFS
        self.refutations: list[Trial] = []
        """The further inputs that exposed an edit. They will probably expose its kin."""

    def expect_two_edits(self) -> None:
        """One can make up for the other's harm, as by printing a line end that the other leaves in a string."""
        self._otherwise_ended = otherwise_ended(self._problem, self._problem.tests[0])

    def proves(self, edited: Source) -> bool:
        """It is built and run as if it had been handed in."""
        self.proofs_left -= 1
        task = self._problem.task
        program = task.build(edited).program
        if program is None:
            return False
        with task.runner(program) as runner:
            if self._otherwise_ended and not self._ends_alike(runner):
                return False
            further = chain(self._otherwise_ended, self._further, self._bolder)
            if refutation := next((trial for trial in further if not self._passes(runner, trial)), None):
                self.refutations.append(refutation)
                return False
            if not all(self._passes(runner, trial_of(self._problem, test)) for test in self._tests):
                return False
        return runs_clean(self._problem, edited, self._tests, [trial.case for trial in self._bolder])

    @cached_property
    def _bolder(self) -> list[Trial]:
        return bolder_inputs(self._problem, self._tests[0], self._further)

    def _ends_alike(self, runner: Runner) -> bool:
        """Checkers forgive a missing last line end. One that comes and goes is there by accident."""
        trials = [
            trial for trial in (*self._otherwise_ended, *self._further[:_SAMPLED]) if _ends_its_line(trial.expected)
        ]
        runs = (self._problem.task.run(runner, trial.case, trial.limits) for trial in trials)
        return len({_ends_its_line(run.produced) for run in runs}) <= 1

    def _passes(self, runner: Runner, trial: Trial) -> bool:
        judged = self._problem.task.judge(runner, trial.case, trial.expected, trial.limits, trial.checker)
        return judged.check.verdict is Verdict.ACCEPTED


def _ends_its_line(produced: Produced) -> bool:
    return produced.stdout.endswith(b"\n")
