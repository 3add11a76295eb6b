"""The build step: of several files, the calls go to the one that defines what is asked for."""

from dataclasses import dataclass, replace

from labjudge.languages.compiling import Build
from labjudge.languages.recipe import Recipe
from labjudge.languages.source import Source
from labjudge.problems.tasks.building import BuildStep, Compiler
from labjudge.problems.tasks.missing_names import names_defined_in


@dataclass(frozen=True, slots=True)
class CallsBuild:
    inner: BuildStep
    asked: tuple[str, ...]
    """The names that the reference defines."""

    def build(self, source: Source, recipe: Recipe, compiler: Compiler) -> Build:
        def fitness(name: str) -> tuple[int, bool]:
            return len(set(names_defined_in([source.files[name]])).intersection(self.asked)), name == source.main

        return self.inner.build(replace(source, main=max(source.files, key=fitness)), recipe, compiler)
