"""The one way in which a problem's submissions, reference and solutions are built, run and checked.

    source ─ build(recipe) → program ─ run(case, policy) → produced ─ check → judged run

Every problem needs a task and not every process runs a program, so the compilers and the sandbox are imported late.
"""

import hashlib
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Protocol

from labjudge.checkers.checker import Check, Checker
from labjudge.domain.cases import Case, Produced
from labjudge.domain.limits import Limits
from labjudge.domain.verdicts import Verdict
from labjudge.languages.recipe import PLAIN, Recipe
from labjudge.languages.shapes import Shape
from labjudge.problems.tasks.building import BuildStep, PlainBuild
from labjudge.problems.tasks.checking import CheckStep, PlainCheck
from labjudge.problems.tasks.running import Execution, PlainRun, RunStep
from labjudge.sandbox.policy import PROGRAM, Policy

if TYPE_CHECKING:
    from labjudge.languages.compiling import Build
    from labjudge.languages.language import Program
    from labjudge.languages.running import Runner
    from labjudge.languages.source import Source

# The part that a right answer still earns when it fails an inspection.
ANSWER = "answer"
_KEPT_BUILDS = 2


@dataclass(frozen=True, slots=True)
class JudgedRun:
    case: Case
    expected: Produced
    execution: Execution
    check: Check
    """If the execution failed, this is its failure, with no digest."""
    checker: Checker


class Inspection(Protocol):
    """A further demand on a program whose answer is right, such as that for clean memory."""

    def runner(self, task: "Task", program: "Program") -> "Runner": ...

    def inspect(self, runner: "Runner", case: Case, limits: Limits, passed: Check) -> Check: ...


@dataclass(frozen=True, slots=True, kw_only=True)
class Task:
    """A kind of assignment is this with other values. A step is a frozen dataclass, as `digest` covers its repr."""

    recipes: Mapping[str, Recipe] = field(default_factory=dict)
    """By the language's name. With none at all, every language is built plainly."""
    policy: Policy = PROGRAM
    build_step: BuildStep = field(default_factory=PlainBuild)
    run_step: RunStep = field(default_factory=PlainRun)
    check_step: CheckStep = field(default_factory=PlainCheck)
    inspection: Inspection | None = None
    _kept: deque[tuple["Source", "Build"]] = field(
        default_factory=lambda: deque(maxlen=_KEPT_BUILDS), init=False, repr=False, compare=False
    )

    @property
    def digest(self) -> str:
        """Of all that decides, beside its source and the case, what a program produces."""
        recipes = sorted((language, recipe.digest) for language, recipe in self.recipes.items())
        return hashlib.sha256(ascii((recipes, self.policy, self.build_step, self.run_step)).encode()).hexdigest()

    @property
    def shapes(self) -> dict[str, Shape]:
        """What an upload is read as. A task with recipes takes only their languages."""
        return {language: recipe.shape for language, recipe in self.recipes.items()}

    def recipe_for(self, source: "Source") -> Recipe:
        recipe = self.recipes.get(source.language.name, PLAIN)
        return replace(recipe, writes_files=True) if self.policy.quota else recipe

    def build(self, source: "Source") -> "Build":
        """Always compiles, so that no grade comes from a cache."""
        from labjudge.languages.compiling import compile_source

        return self.build_step.build(source, self.recipe_for(source), compile_source)

    def cached_build(self, source: "Source") -> "Build":
        """For the problem's own programs."""
        from labjudge.languages.compiling import cached_build

        return self.build_step.build(source, self.recipe_for(source), cached_build)

    def keep(self, source: "Source", build: "Build") -> None:
        """Spares the explanation of a program that was just graded a second compilation."""
        self._kept.append((source, build))

    def kept_or_built(self, source: "Source") -> "Build":
        for kept_source, build in self._kept.copy():
            if kept_source == source:
                return build
        return self.build(source)

    def runner(self, program: "Program") -> "Runner":
        """A sandbox for any number of runs, to be entered."""
        from labjudge.languages.running import Runner

        return self.inspection.runner(self, program) if self.inspection else Runner(program, self.policy)

    def run(self, runner: "Runner", case: Case, limits: Limits) -> Execution:
        return self.run_step.run(runner, case, limits)

    def check(self, case: Case, expected: Produced, produced: Produced, checker: Checker) -> Check:
        return self.check_step.check(case, expected, produced, checker)

    def judge(self, runner: "Runner", case: Case, expected: Produced, limits: Limits, checker: Checker) -> JudgedRun:
        execution = self.run(runner, case, limits)
        if failure := execution.failure:
            check = Check(failure.verdict, "", failure.message, failure.detail)
        else:
            check = execution.check or self.check(case, expected, execution.produced, checker)
        if self.inspection and check.verdict is Verdict.ACCEPTED:
            check = self.inspection.inspect(runner, case, limits, check)
        return JudgedRun(case, expected, execution, check, checker)
