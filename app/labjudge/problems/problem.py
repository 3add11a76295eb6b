"""A problem as the judge sees it, whichever kind of folder it was read from."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from labjudge.checkers.checker import Checker
from labjudge.domain.cases import Case, Produced
from labjudge.domain.limits import Limits
from labjudge.domain.messages import Lang, Message
from labjudge.domain.verdicts import Verdict
from labjudge.problems.tasks.task import Task
from labjudge.problems.validation import Validator
from labjudge.puzzles.puzzle import Inputs, Puzzle

if TYPE_CHECKING:
    from labjudge.languages.source import Source


@dataclass(frozen=True, slots=True)
class Test:
    name: str
    case: Callable[[], Case]
    """Reads it. Cases are not held in memory, as a problem may have hundreds of megabytes of them."""
    limits: Limits
    checker: Checker
    sample: bool = False


@dataclass(frozen=True, slots=True)
class Group:
    name: str
    title: Message
    points: float
    tests: tuple[str, ...]
    part: str | None = None
    """Scores this part of the answer alone."""
    runs_every_test: bool = False
    """Its tests score one by one, so an exceeded limit does not stop it."""


@dataclass(frozen=True, slots=True)
class Demand:
    """What a solution must get test by test, as a Kattis package says it. An empty tuple demands nothing."""

    permitted: tuple[Verdict, ...] = ()
    """On every test."""
    required: tuple[Verdict, ...] = ()
    """On at least one test."""
    tests: frozenset[str] | None = None
    """None for all of them."""


@dataclass(frozen=True, slots=True)
class Solution:
    """A program that comes with the problem, and what must be said of it."""

    name: str
    path: Path
    verdicts: tuple[Verdict, ...]
    """It must get one of these."""
    source: Callable[[], "Source"]
    """Raises a Refusal for a language that labjudge lacks."""
    diagnosis: str | None = None
    hint: Message | None = None
    """Told, under the code `diagnosis`, to whoever prints what this program prints on every test."""
    score: tuple[float, float] | None = None
    """The least and the most that it may get."""
    demands: tuple[Demand, ...] = ()
    settings: Mapping[str, str] = field(default_factory=dict)
    """It is verified under these."""


@dataclass(frozen=True, slots=True)
class Statement:
    media_type: str
    content: bytes
    with_tex: str | None = None
    """For Markdown: the same with its formulas as TeX between dollars, where `content` may have plain text."""


Downloads = Mapping[str, Callable[[], bytes]]
"""Reads each file, by a name such as `c/gcd.h`."""


class Answers(Protocol):
    """Any method may raise JudgeFailure, and may be called from several threads at once."""

    def to(self, test: Test) -> Produced: ...

    def solve(self, case: Case) -> Produced:
        """The reference's answer to any case, from the cache if it is there."""
        ...

    @property
    def has_reference(self) -> bool: ...

    def close(self) -> None:
        """End the reference's sandbox. It starts again when it is needed."""
        ...


@dataclass(frozen=True, slots=True)
class Problem:
    name: str
    title: Message
    digest: str
    """Of every file, and the same as its package's. With `settings`, it covers all that could change a grade."""
    tests: tuple[Test, ...]
    """In the order in which they run. Each is in at least one group."""
    groups: tuple[Group, ...]
    answers: Answers
    statement: Callable[[Lang], Statement | None]
    solutions: tuple[Solution, ...] = ()
    puzzle: Puzzle | None = None
    inputs: Inputs | None = None
    """The puzzle or a generator, for the search for a counterexample."""
    settings: Mapping[str, str] = field(default_factory=dict)
    """The value in force for each of the puzzle's settings."""

    choices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The values that each setting may have, its default first."""
    reference: Path | None = None
    """The solution that computes the answers."""
    input_file: str | None = None
    """Standard input is also this file in the working folder."""
    picture: Callable[[str], Statement | None] = lambda name: None
    """An image that a statement shows, by the name that the statement gives it. Never any other file."""
    downloads: Downloads = field(default_factory=dict)
    """The teacher's files that students may have: headers and starters."""
    with_settings: Callable[[Mapping[str, str]], "Problem"] | None = None
    """Opens it again under other settings. The caller closes what it gets."""
    shares: Callable[[Mapping[str, float]], Mapping[str, float]] | None = None
    """A Kattis package's own scoring: from the share earned of each valid test to that of each group."""
    gives_up_early: bool = True
    """If the very first test exceeds a limit, nothing else runs."""
    imported: bool = False
    """It was written for another judge, so `verify` only notes what that judge would let pass."""
    notes: tuple[Message, ...] = ()
    """What `verify` tells its author: parts of the folder that labjudge does not use."""
    code_page_notes: Callable[[], tuple[Message, ...]] = tuple
    """Which files were read in a code page that nobody named. That is known only once they have been read."""
    closers: tuple[Callable[[], None], ...] = ()
    task: Task = field(default_factory=Task)
    show_generated_secrets: bool = False
    """A counterexample that the search made up may be shown even if it happens to be a secret test."""
    validator: Validator | None = None
    solver: Callable[[Case], Produced] | None = None
    """With no reference: an accepted solution, which answers shrunk inputs and never a test."""
    has_sample_dialogues: bool = False
    """Its statement shows dialogues, which need no test."""

    @property
    def max_score(self) -> float:
        return round(math.fsum(group.points for group in self.groups), 2)

    def close(self) -> None:
        """End the sandboxes of the reference, the checker and the generator. Each starts again when it is needed.

        This is safe while other threads use the problem: a run in progress ends first.
        """
        self.answers.close()
        if self.validator:
            self.validator.close()
        for close in self.closers:
            close()
