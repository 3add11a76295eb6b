"""The right answer to a test: what the reference prints, an `.ans` file, or both, which must then agree."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from labjudge.checkers.checker import Checker
from labjudge.domain.cases import Case, Produced
from labjudge.domain.errors import JudgeFailure
from labjudge.domain.limits import MIB, Limits
from labjudge.domain.messages import Message, say
from labjudge.domain.verdicts import Verdict
from labjudge.problems.files.contents import Contents
from labjudge.problems.files.saved import read_data
from labjudge.problems.outputs import Outputs
from labjudge.problems.problem import Test
from labjudge.puzzles.puzzle import Puzzle

REFERENCE_TIME_FACTOR = 3


@dataclass(slots=True)
class AnswerFiles:
    """With no reference, every test has a file."""

    contents: Contents
    files: Mapping[str, str]

    has_reference = False

    def to(self, test: Test) -> Produced:
        return Produced(read_data(self.contents, self.files[test.name]))

    def solve(self, case: Case) -> Produced:
        raise JudgeFailure("problems.no_reference", name=self.contents.name)

    def close(self) -> None:
        """Nothing was started."""


@dataclass(slots=True)
class ComputedAnswers:
    contents: Contents
    files: Mapping[str, str]
    reference: Outputs
    limits: Limits
    """The most generous of any test's."""
    default_checker: Checker
    """Compares the reference with an `.ans`. Both follow a puzzle's default settings."""
    puzzle: Puzzle | None = None
    _agreed: set[str] = field(default_factory=set)

    has_reference = True

    def __post_init__(self) -> None:
        # A reference that is near a limit is for `verify` to report. On a slow day it must not stop the grading.
        self.limits = replace(
            self.limits,
            cpu_ms=REFERENCE_TIME_FACTOR * self.limits.cpu_ms + 2000,
            memory_bytes=max(self.limits.memory_bytes, 1024 * MIB),
        )

    def to(self, test: Test) -> Produced:
        case = test.case()
        answer = self.reference.on(case, self.limits, say("problems.on_test", test=test.name))
        if file := self.files.get(test.name):
            written = read_data(self.contents, file)
            self._compare(file, case, written, answer.stdout)
            # A checker of the problem's own may keep anything in an `.ans`.
            answer = answer if self.puzzle else replace(answer, stdout=written)
        return self._under_settings(case, answer)

    def solve(self, case: Case) -> Produced:
        answer = self.reference.on(case, self.limits, say("problems.on_generated", args=" ".join(case.args) or "-"))
        return self._under_settings(case, answer)

    def close(self) -> None:
        self.reference.close()

    def _under_settings(self, case: Case, answer: Produced) -> Produced:
        return replace(answer, stdout=self.puzzle.answer(case, answer.stdout)) if self.puzzle else answer

    def _compare(self, file: str, case: Case, written: bytes, printed: bytes) -> None:
        if file not in self._agreed:
            check = self.default_checker.check(case, written, printed)
            if check.verdict is not Verdict.ACCEPTED:
                why: Message | str = check.detail or check.staff_note or check.message or ""
                raise JudgeFailure("problems.answers_disagree", file=file, reference=self.reference.name, why=why)
            self._agreed.add(file)
