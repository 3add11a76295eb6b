"""What is compared, as plain data."""

from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

from labjudge.domain.errors import Refusal

if TYPE_CHECKING:
    from labjudge.problems.problem import Problem


class Origin(StrEnum):
    CLASS = "class"
    EARLIER = "earlier"
    """A student of an earlier year."""
    SOLUTION = "solution"
    """One of the problem's own."""


@dataclass(frozen=True, slots=True)
class Program:
    author: str
    """Nobody is compared with themselves, such as a student who repeats the course."""
    language: str
    files: dict[str, str] = field(repr=False)
    origin: Origin = Origin.CLASS


def solutions_of(problem: "Problem") -> list[Program]:
    found = []
    for solution in problem.solutions:
        with suppress(Refusal):  # it is in a language that no student can use either
            source = solution.source()
            found.append(Program(solution.name, source.language.name, source.files, Origin.SOLUTION))
    return found


def teachers_files(problem: "Problem") -> list[str]:
    """The text of its starters, headers and main programs."""
    downloads = [read().decode(errors="replace") for read in problem.downloads.values()]
    return downloads + [text for recipe in problem.task.recipes.values() for _, text in recipe.files]
