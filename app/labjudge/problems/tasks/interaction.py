"""An interactor: a program of the problem's own, called as a Kattis one is, that talks with the student's.

The two take turns, each running until it waits for the other or ends. So who failed first is a matter of cause and not
of clocks: the interactor did if it gave its verdict on what the program had said, and the program did if the interactor
still wanted to hear more.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from labjudge.checkers.checker import Check, Checker
from labjudge.checkers.lines import RIGHT
from labjudge.checkers.program import ProgramChecker, opinion_of
from labjudge.domain.cases import Case, Produced
from labjudge.domain.limits import Limits
from labjudge.domain.messages import Message, say
from labjudge.domain.verdicts import Verdict
from labjudge.problems.tasks.running import Execution, Failure, failure_of
from labjudge.problems.tasks.task import Task
from labjudge.sandbox.sandbox import ATTEMPTS

if TYPE_CHECKING:
    from labjudge.languages.running import Runner
    from labjudge.sandbox.command import Command

# As in a Kattis `.interaction` file.
_FROM_PROGRAM, _TO_PROGRAM = b"> ", b"< "
# The end of a dialogue is where it went wrong, so the middle is what is left out.
_FIRST_LINES, _LAST_LINES, _LINE_BYTES = 10, 14, 76


@dataclass(frozen=True, slots=True)
class Interactor:
    """As it is called on one test."""

    program: ProgramChecker
    answer: Callable[[], bytes] = bytes
    with_hint: Callable[[Check], Check] | None = None

    @contextmanager
    def started(self, case: Case) -> Iterator["_Started"]:
        (pool,), called = self.program.programs, self.program.called_on(case, self.answer(), b"")
        # As at a terminal, so that a flush which its author forgot is not blamed on a student.
        with pool.runner() as runner, runner.converse(called, self.program.limits, terminal=True) as command:
            yield _Started(self, pool.name, runner, command)


@dataclass(frozen=True, slots=True)
class _Started:
    interactor: Interactor
    name: str
    runner: "Runner"
    command: "Command"

    def verdict_on(self, output: bytes) -> Check:
        """Ends its input if it still waits for more."""
        rejected = "dialogues.rejected_at_the_end" if self.command.waits else "dialogues.rejected"
        program, with_hint = self.interactor.program, self.interactor.with_hint
        self.command.end_input()
        run = self.runner.end(self.command, program.limits)
        opinion = opinion_of(self.name, self.runner, run, "dialogues.interactor_failed")
        check = program.check_of([opinion], output, rejected)
        return with_hint(check) if with_hint else check


Interactors = Callable[[str], Interactor]
"""By a test's name, which is empty for an input that was made up."""


@dataclass(frozen=True, slots=True)
class _Dialogue:
    execution: Execution
    stuck: bool
    """Each waited for the other."""
    disturbed: bool


@dataclass(frozen=True, slots=True)
class InteractiveRun:
    interactors: Interactors = field(repr=False)
    digest: str
    """Of the interactor and all that it is given."""

    def run(self, runner: "Runner", case: Case, limits: Limits) -> Execution:
        for _ in range(ATTEMPTS):
            dialogue = self._talk(runner, case, limits)
            if not dialogue.disturbed:
                break
        if not dialogue.stuck:
            return dialogue.execution
        why = self._why_stuck(runner, case, limits, dialogue.execution.produced.stdout)
        return replace(dialogue.execution, failure=Failure(Verdict.TIME_LIMIT, why))

    def _why_stuck(self, runner: "Runner", case: Case, limits: Limits, said: bytes) -> Message:
        """A flush was forgotten if the program says more once its runtime flushes for it."""
        flushed = self._talk(runner, case, limits, terminal=True).execution.produced.stdout
        advice = say(f"dialogues.flush_{runner.program.language.name}")
        if len(flushed) > len(said) and flushed.startswith(said):
            return say("dialogues.forgotten_flush", advice=advice)
        if said.rpartition(b"\n")[2].strip():
            return say("dialogues.unfinished_line")
        return say("dialogues.both_wait", advice=advice)

    def _talk(self, runner: "Runner", case: Case, limits: Limits, *, terminal: bool = False) -> _Dialogue:
        with (
            self.interactors(case.test).started(case) as interactor,
            runner.converse(case, limits, terminal=terminal) as program,
        ):
            turns, unread = _take_turns(program, interactor.command)
            check = None if interactor.command.waits else interactor.verdict_on(program.stdout())
            rejected = check is not None and check.verdict is not Verdict.ACCEPTED and check.points is None
            if check and not rejected:
                if unread:
                    program.tell(unread)
                program.end_input()
                turns.append((_FROM_PROGRAM, program.hear()))
            run = runner.end(program, limits)
            failure = None if rejected else failure_of(run)
            if not (check or failure):
                check = interactor.verdict_on(run.facts.stdout)
        produced = Produced(run.facts.stdout, dialogue=_written_down(turns))
        execution = Execution(run, produced, failure, check)
        return _Dialogue(execution, program.is_stuck and not rejected, program.was_disturbed)


def _take_turns(program: "Command", interactor: "Command") -> tuple[list[tuple[bytes, bytes]], bytes]:
    """Until either has ended. Returns who said what, and what the program has not been given yet."""
    unread = interactor.hear()
    turns = [(_TO_PROGRAM, unread)]
    while True:
        if said := program.hear():
            interactor.tell(said)
            reply = interactor.hear()
            turns += [(_FROM_PROGRAM, said), (_TO_PROGRAM, reply)]
            unread += reply
        if not (program.waits and interactor.waits):
            return turns, unread
        program.tell(unread)
        unread = b""


def _written_down(turns: Sequence[tuple[bytes, bytes]]) -> bytes:
    spoken = [(mark, text.removesuffix(b"\n")) for mark, text in turns if text]
    most = _FIRST_LINES + _LAST_LINES
    first = [(mark, line) for mark, text in spoken[: most + 1] for line in text.split(b"\n", most + 1)]
    if len(first) > most:
        last = [(mark, line) for mark, text in spoken[-most:] for line in text.rsplit(b"\n", most)]
        first[_FIRST_LINES:] = [(b"", "…".encode()), *last[-_LAST_LINES:]]
    return b"".join(
        mark + line[:_LINE_BYTES] + "…".encode() * (len(line) > _LINE_BYTES) + b"\n" for mark, line in first
    )


@dataclass(frozen=True, slots=True)
class RecitedCheck:
    """For an output that no dialogue produced, as when `verify` tries nonsense: the interactor is given it whole."""

    interactors: Interactors

    def check(self, case: Case, expected: Produced, produced: Produced, checker: Checker) -> Check:
        if produced is expected:  # the reference's, which the interactor has accepted already
            return Check(Verdict.ACCEPTED, RIGHT)
        with self.interactors(case.test).started(case) as interactor:
            if produced.stdout:
                interactor.command.tell(produced.stdout)
            return interactor.verdict_on(produced.stdout)


def with_interactor(task: Task, interactors: Interactors, digest: str) -> Task:
    return replace(
        task,
        policy=replace(task.policy, dialogue=True),
        run_step=InteractiveRun(interactors, digest),
        check_step=RecitedCheck(interactors),
    )
