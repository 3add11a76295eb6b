"""Points for clean memory: where a test's limits demand it, a right answer is run once more in a checked build.

The plain build alone is timed, measured and compared, so that the checks' cost fails nobody.
"""

import threading
from dataclasses import dataclass, field, fields, replace

from labjudge.checkers.checker import Check
from labjudge.domain.cases import Case
from labjudge.domain.limits import Limits
from labjudge.domain.messages import say
from labjudge.domain.verdicts import Verdict
from labjudge.languages.compiling import Build
from labjudge.languages.defects.registry import memory_error
from labjudge.languages.language import Program
from labjudge.languages.recipe import Checks, Recipe
from labjudge.languages.running import Runner
from labjudge.languages.source import Source
from labjudge.problems.tasks.building import BuildStep, Compiler
from labjudge.problems.tasks.checked_runs import CheckedBuilds, CheckedCase
from labjudge.problems.tasks.task import ANSWER, Task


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


class _RunnerWithChecks(Runner):
    """The sandboxes of the checked builds end with its own."""

    def __init__(self, task: Task, program: _RebuildableProgram) -> None:
        super().__init__(program, task.policy)
        rebuilder = program.rebuilder
        self.checked = self.enter_context(CheckedBuilds(rebuilder.source, rebuilder.build, task.policy, task.run_step))


@dataclass(frozen=True, slots=True)
class MemoryInspection:
    def runner(self, task: Task, program: Program) -> Runner:
        if isinstance(program, _RebuildableProgram):
            return _RunnerWithChecks(task, program)
        return Runner(program, task.policy)

    def inspect(self, runner: Runner, case: Case, limits: Limits, passed: Check) -> Check:
        if not limits.clean_memory:
            return passed
        if not isinstance(runner, _RunnerWithChecks):
            raise TypeError("the program was not built by this task")
        source = runner.checked.source
        found = memory_error(CheckedCase(runner.checked, case, limits))
        if found is None:
            return passed
        message = say("defects.unclean", defect=found.message)
        if found.place and len(source.files) > 1:
            message = say("defects.unclean_in", defect=found.message, file=found.place.file)
        return Check(Verdict.RUNTIME_ERROR, "", message, parts=(*passed.parts, ANSWER))
