"""Whether an edited program is right, and not just lucky."""

from collections.abc import Sequence

from labjudge.domain.verdicts import Verdict
from labjudge.judge.explanation.checked import runs_clean
from labjudge.judge.explanation.edits.budget import MAX_PROOFS
from labjudge.judge.explanation.edits.further_inputs import Trial, trial_of
from labjudge.languages.running import Runner
from labjudge.languages.source import Source
from labjudge.problems.problem import Problem, Test


class Prover:
    def __init__(self, problem: Problem, tests: Sequence[Test], further: Sequence[Trial]) -> None:
        """`tests` are all of the problem's, the most telling first."""
        self._problem, self._tests, self._further = problem, tests, further
        self.proofs_left = MAX_PROOFS
        self.refutations: list[Trial] = []
        """The further inputs that exposed an edit. They will probably expose its kin."""

    def proves(self, edited: Source) -> bool:
        """It is built and run as if it had been handed in."""
        self.proofs_left -= 1
        task = self._problem.task
        program = task.build(edited).program
        if program is None:
            return False
        with task.runner(program) as runner:
            if refutation := next((trial for trial in self._further if not self._passes(runner, trial)), None):
                self.refutations.append(refutation)
                return False
            if not all(self._passes(runner, trial_of(self._problem, test)) for test in self._tests):
                return False
        return runs_clean(self._problem, edited, self._tests)

    def _passes(self, runner: Runner, trial: Trial) -> bool:
        judged = self._problem.task.judge(runner, trial.case, trial.expected, trial.limits, trial.checker)
        return judged.check.verdict is Verdict.ACCEPTED
