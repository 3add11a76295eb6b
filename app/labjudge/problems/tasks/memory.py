"""Points for clean memory: where a test's limits demand it, a right answer is run once more in a checked build.

The plain build alone is timed, measured and compared, so that the checks' cost fails nobody.
"""

import threading
from dataclasses import dataclass, field, fields, replace
from weakref import WeakKeyDictionary

from labjudge.checkers.checker import Check
from labjudge.domain.cases import Case
from labjudge.domain.limits import Limits
from labjudge.domain.messages import say
from labjudge.domain.verdicts import Verdict
from labjudge.languages.compiling import Build
from labjudge.languages.defects.registry import MEMORY_ERROR
from labjudge.languages.language import Program
from labjudge.languages.recipe import Checks, Recipe
from labjudge.languages.running import Runner
from labjudge.languages.source import Source
from labjudge.problems.problem import ANSWER
from labjudge.problems.tasks.building import BuildStep, Compiler
from labjudge.problems.tasks.checked_runs import CheckedBuilds, CheckedCase
from labjudge.problems.tasks.task import Task


def with_memory_checks(task: Task) -> Task:
    return replace(task, build_step=RepeatableBuild(task.build_step), inspection=MemoryInspection())


class _Rebuilder:
    """Compiles only when a test first needs it, and once for all threads."""

    def __init__(self, step: BuildStep, source: Source, recipe: Recipe, compiler: Compiler) -> None:
        self.source = source
        self._step, self._recipe, self._compiler = step, recipe, compiler
        self._builds: dict[tuple[str, Checks], Build] = {}
        self._lock = threading.Lock()

    def build(self, source: Source, checks: Checks) -> Build:
        with self._lock:
            if (source.digest, checks) not in self._builds:
                recipe = replace(self._recipe, checks=checks)
                self._builds[source.digest, checks] = self._step.build(source, recipe, self._compiler)
            return self._builds[source.digest, checks]


@dataclass(frozen=True, slots=True)
class _RebuildableProgram(Program):
    rebuilder: _Rebuilder = field(kw_only=True, repr=False)


@dataclass(frozen=True, slots=True)
class RepeatableBuild:
    inner: BuildStep

    def build(self, source: Source, recipe: Recipe, compiler: Compiler) -> Build:
        build = self.inner.build(source, recipe, compiler)
        if build.program is None:
            return build
        plain = {each.name: getattr(build.program, each.name) for each in fields(Program)}
        rebuilder = _Rebuilder(self.inner, source, recipe, compiler)
        return replace(build, program=_RebuildableProgram(**plain, rebuilder=rebuilder))


class MemoryInspection:
    def __init__(self) -> None:
        self._beside: WeakKeyDictionary[Runner, CheckedBuilds] = WeakKeyDictionary()

    def inspect(self, task: Task, runner: Runner, case: Case, limits: Limits, passed: Check) -> Check:
        memory_error = MEMORY_ERROR.get(runner.program.language.name)
        if not (limits.clean_memory and memory_error):
            return passed
        builds = self._checked_builds(task, runner)
        found = memory_error(CheckedCase(builds, case, limits))
        if found is None:
            return passed
        message = say("defects.unclean", defect=found.message)
        if found.place and len(builds.source.files) > 1:
            message = say("defects.unclean_in", defect=found.message, file=found.place.file)
        return Check(Verdict.RUNTIME_ERROR, "", message, found.with_values, parts=(*passed.parts, ANSWER))

    def _checked_builds(self, task: Task, runner: Runner) -> CheckedBuilds:
        """Their sandboxes end with the runner's."""
        if runner not in self._beside:
            program = runner.program
            if not isinstance(program, _RebuildableProgram):
                raise TypeError("the program was not built by this task")
            builds = CheckedBuilds(program.rebuilder.source, program.rebuilder.build, task.policy, task.run_step)
            self._beside[runner] = runner.enter_context(builds)
        return self._beside[runner]
