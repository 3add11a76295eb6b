"""A task's first step: a source becomes a program."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from labjudge.languages.recipe import Recipe

if TYPE_CHECKING:
    from labjudge.languages.compiling import Build
    from labjudge.languages.source import Source

Compiler = Callable[["Source", Recipe], "Build"]


class BuildStep(Protocol):
    def build(self, source: "Source", recipe: Recipe, compiler: Compiler) -> "Build":
        """`compiler` works afresh for a submission, and through the cache for a problem's own program."""
        ...


@dataclass(frozen=True, slots=True)
class PlainBuild:
    def build(self, source: "Source", recipe: Recipe, compiler: Compiler) -> "Build":
        return compiler(source, recipe)
