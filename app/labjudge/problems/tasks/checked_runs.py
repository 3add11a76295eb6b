"""Builds a source once more with checks, and runs cases on it in the way in which its task runs them."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field

from labjudge.domain.cases import Case
from labjudge.domain.limits import Limits
from labjudge.languages.compiling import Build
from labjudge.languages.defects.defect import Trace
from labjudge.languages.defects.launching import can_check, prepared, roomier
from labjudge.languages.recipe import Checks
from labjudge.languages.running import Runner
from labjudge.languages.source import Source
from labjudge.problems.tasks.running import Execution, RunStep
from labjudge.sandbox.policy import Policy

# Each takes about a second.
MAX_VALGRIND_RUNS = 2


class CheckedBuilds(ExitStack):
    """Each build is made, and its sandbox started, when it is first needed."""

    def __init__(
        self, source: Source, build: Callable[[Source, Checks], Build], policy: Policy, run_step: RunStep
    ) -> None:
        super().__init__()
        self.source = source
        self._build, self._policy, self._run_step = build, policy, run_step
        self._builds: dict[tuple[str, Checks], Build] = {}
        self._runners: dict[tuple[str, Checks], Runner] = {}
        self._valgrind_runs = 0

    def built(self, source: Source, checks: Checks) -> Build | None:
        key = (source.digest, checks)
        if key not in self._builds and can_check(source.language, checks):
            self._builds[key] = self._build(source, checks)
        return self._builds.get(key)

    def run(self, source: Source, checks: Checks, case: Case, limits: Limits) -> tuple[Execution, Trace] | None:
        if checks is Checks.UNSET_VALUES and self._valgrind_runs >= MAX_VALGRIND_RUNS:
            return None
        build, key = self.built(source, checks), (source.digest, checks)
        if not build or not build.program:
            return None
        self._valgrind_runs += checks is Checks.UNSET_VALUES
        if key not in self._runners:
            self._runners[key] = self.enter_context(Runner(*prepared(build.program, self._policy, checks)))
        execution = self._run_step.run(self._runners[key], case, roomier(limits, checks))
        return execution, Trace(self.source, build.program, execution.run.facts, build.log)


@dataclass(slots=True)
class CheckedCase:
    """A language's `Rerun`. Each build runs the case once."""

    builds: CheckedBuilds
    case: Case
    limits: Limits
    _runs: dict[tuple[str, Checks], tuple[Execution, Trace] | None] = field(default_factory=dict)

    @property
    def source(self) -> Source:
        return self.builds.source

    def under(self, checks: Checks, instrumented: Source | None = None) -> Trace | None:
        run = self._run(checks, instrumented or self.source)
        return run[1] if run else None

    def execution(self, checks: Checks) -> Execution | None:
        run = self._run(checks, self.source)
        return run[0] if run else None

    def behaves_differently(self, checks: Checks) -> bool:
        checked, plain = self.execution(checks), self.execution(Checks.NONE)
        if not checked or not plain:
            return False
        if checked.failure and plain.failure:
            return checked.failure.verdict != plain.failure.verdict
        return (checked.produced, checked.failure) != (plain.produced, plain.failure)

    def plain_log(self) -> str:
        build = self.builds.built(self.source, Checks.NONE)
        return build.log if build else ""

    def _run(self, checks: Checks, source: Source) -> tuple[Execution, Trace] | None:
        key = (source.digest, checks)
        if key not in self._runs:
            self._runs[key] = self.builds.run(source, checks, self.case, self.limits)
        return self._runs[key]
