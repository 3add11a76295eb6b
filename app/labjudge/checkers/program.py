"""A problem's own checker, run in the sandbox as the Kattis problem format calls an output validator:

    checker INPUT ANSWER feedback/ [ARGUMENTS] < OUTPUT

Exit status 42 accepts and 43 rejects. Anything else is the judge's failure, never a verdict.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from labjudge.checkers.checker import Check
from labjudge.checkers.lines import RIGHT, digest, trimmed
from labjudge.checkers.runner_pool import RunnerPool, how_it_ended
from labjudge.domain.cases import Case
from labjudge.domain.errors import JudgeFailure
from labjudge.domain.limits import MIB, Limits
from labjudge.domain.messages import Message, say, verbatim
from labjudge.domain.text import excerpt
from labjudge.domain.verdicts import Verdict

if TYPE_CHECKING:
    from labjudge.languages.running import Run, Runner

ACCEPTS = 42
REJECTS = 43
CHECKER_LIMITS = Limits(cpu_ms=10_000, memory_bytes=1024 * MIB, output_bytes=8 * MIB, same_for_all_languages=True)
MESSAGE_BYTES = 1000

_INPUT, _ANSWER, _FEEDBACK = "test.in", "test.ans", "feedback/"
GIVEN_NAMES = (_INPUT, _ANSWER, _FEEDBACK.rstrip("/"))
_READ = {_FEEDBACK + name for name in ("teammessage.txt", "judgemessage.txt", "score.txt", "score_multiplier.txt")}
# Validators print a score with six decimals, so a third of 100 comes back a little short.
_SCORE_TOLERANCE = 1e-6


class Opinion(NamedTuple):
    program: str
    accepts: bool
    feedback: dict[str, bytes]


def opinion_of(name: str, runner: "Runner", run: "Run", failure: str) -> Opinion:
    """`failure` is the code of what is said if it has none."""
    if run.facts.exceeded or run.facts.exit_code not in (ACCEPTS, REJECTS):
        raise JudgeFailure(failure, name=name, ending=how_it_ended(run))
    return Opinion(name, run.facts.exit_code == ACCEPTS, runner.collect(_READ.__contains__))


@dataclass(frozen=True, slots=True)
class ProgramChecker:
    programs: tuple[RunnerPool, ...]
    """Every one must accept."""
    flags: tuple[str, ...] | None = None
    """With None it is given the test's own arguments and files."""
    limits: Limits = CHECKER_LIMITS
    full_score: float | None = None
    """The most that `score.txt` may say. With None, scores are not read."""

    def check(self, case: Case, expected: bytes, actual: bytes) -> Check:
        return self.check_of((self._ask(program, case, expected, actual) for program in self.programs), actual)

    def called_on(self, case: Case, expected: bytes, actual: bytes) -> Case:
        args, files = (case.args, case.files) if self.flags is None else (self.flags, ())
        given = {**dict(files), _INPUT: case.stdin, _ANSWER: expected}
        return Case((_INPUT, _ANSWER, _FEEDBACK, *args), actual, tuple(given.items()))

    def check_of(self, opinions: Iterable[Opinion], actual: bytes, rejected: str = "program.rejected") -> Check:
        """No opinion is taken after the first that rejects."""
        valid, share, feedback = True, 1.0, dict[str, bytes]()
        for name, valid, feedback in opinions:
            if not valid:
                break
            share = min(share, self._share(name, feedback))
        for_staff = _message(feedback, "judgemessage.txt")
        for_all = _message(feedback, "teammessage.txt")
        if valid and share == 1:
            return Check(Verdict.ACCEPTED, RIGHT, for_all, staff_note=for_staff)
        plain = say("program.partly", percent=math.floor(100 * share)) if valid else say(rejected)
        alike = digest(trimmed(actual).rstrip())
        return Check(
            Verdict.WRONG_ANSWER, alike, for_all or plain, staff_note=for_staff, points=share if valid else None
        )

    def _ask(self, program: RunnerPool, case: Case, expected: bytes, actual: bytes) -> Opinion:
        with program.runner() as runner:
            run = runner.run(self.called_on(case, expected, actual), self.limits)
            return opinion_of(program.name, runner, run, "program.checker_failed")

    def _share(self, name: str, feedback: dict[str, bytes]) -> float:
        """A right answer with less than the full score is not accepted, since accepted means full score."""
        wholes = {"score.txt": self.full_score, "score_multiplier.txt": 1.0}
        written = [(file, whole) for file, whole in wholes.items() if whole and _FEEDBACK + file in feedback]
        if not (self.full_score and written):
            return 1.0
        if len(written) > 1:
            raise JudgeFailure("program.two_scores", name=name)
        file, whole = written[0]
        try:
            score = float(feedback[_FEEDBACK + file])
        except ValueError:
            score = math.nan
        if abs(score - whole) <= _SCORE_TOLERANCE:
            return 1.0
        if not 0 <= score < whole:
            said = excerpt(feedback[_FEEDBACK + file], 40).text.strip()
            raise JudgeFailure("program.bad_score", name=name, file=file, said=said, most=whole)
        return score / whole


def _message(feedback: dict[str, bytes], name: str) -> Message | None:
    shown = excerpt(feedback.get(_FEEDBACK + name, b"").strip(), MESSAGE_BYTES)
    return verbatim(shown.text.strip() + "…" * shown.cut) if shown.text else None
