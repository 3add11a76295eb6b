"""`prompts = "ignore"`: the input is typed as at a terminal, and what a program prints to ask for it is not judged."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

from labjudge.checkers.extra_text import as_bytes, as_text
from labjudge.domain.cases import Case, Produced
from labjudge.domain.errors import JudgeFailure
from labjudge.domain.limits import Limits
from labjudge.domain.text import printable
from labjudge.problems.tasks.prompt_rules import KnownAnswers, Session, Turn, is_pause, learn
from labjudge.problems.tasks.running import Execution, RunStep, failure_of
from labjudge.problems.tasks.task import Task
from labjudge.sandbox.sandbox import ATTEMPTS

if TYPE_CHECKING:
    from labjudge.languages.running import Runner
    from labjudge.sandbox.command import Command

# Each costs the program a system call that waits for the judge.
MAX_WORDS = 10_000
# Word by word, since a program that asks for two numbers in turn reads both from one line with no second read.
_WORD = re.compile(rb"(?=(?s:.))[^\S\n]*\S*[^\S\n]*\n?")


@dataclass(frozen=True, slots=True)
class TypedRun:
    known: Callable[[], KnownAnswers] | None = field(default=None, repr=False)
    """None for the reference."""

    def run(self, runner: "Runner", case: Case, limits: Limits) -> Execution:
        words = [found[0] for found in islice(_WORD.finditer(case.stdin), MAX_WORDS + 1)]
        if len(words) > MAX_WORDS:
            raise JudgeFailure("dialogues.too_many_words", count=MAX_WORDS)
        known = self.known() if self.known else None
        for _ in range(ATTEMPTS):
            with runner.converse(case, limits, terminal=True) as program:
                turns, ending = _type(words, program)
                run = runner.end(program, limits)
            if not program.was_disturbed:
                break
        shown = as_bytes("".join(turn.printed + turn.typed for turn in turns) + ending)
        if (failure := failure_of(run)) and run.facts.exceeded:
            return Execution(run, Produced(run.facts.stdout, session=shown[: len(run.facts.stdout)]), failure)
        session = Session(turns, ending, only_typed_input=not (case.args or case.files), known=known)
        if not (known or failure) and (line := session.doubtful_line()):
            raise JudgeFailure("dialogues.doubtful_prompt", line=printable(line[-80:]))
        return Execution(run, Produced(as_bytes(session.without_prompts()), session=shown), failure)


def _type(words: Iterable[bytes], program: "Command") -> tuple[list[Turn], str]:
    turns = []
    for word in words:
        if not program.waits:
            break
        turns.append(Turn(as_text(program.hear()), as_text(word)))
        program.tell(word)
    if program.waits:
        turns.append(Turn(as_text(program.hear()), ""))
        if is_pause(turns[-1].printed):
            program.tell(b"\n")
        program.end_input()
    return turns, as_text(program.hear())


def with_typed_input(task: Task) -> Task:
    """As the reference runs."""
    return replace(task, policy=replace(task.policy, dialogue=True), run_step=TypedRun())


def knowing(task: Task, answers: Callable[[], Iterable[Produced]]) -> Task:
    """As every other program runs: the reference's answers show which lines are never prompts."""
    return replace(task, run_step=_knowing(task.run_step, cache(lambda: learn(answers()))))


def _knowing(step: RunStep, known: Callable[[], KnownAnswers]) -> RunStep:
    """Other kinds may have wrapped the step."""
    if isinstance(step, TypedRun):
        return TypedRun(known)
    return replace(step, inner=_knowing(step.inner, known))  # type: ignore[attr-defined, type-var]
