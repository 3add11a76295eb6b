"""Runs a compiled program on one case after another, and says in words why a run went wrong."""

import signal
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, replace

from labjudge.domain.cases import Case
from labjudge.domain.limits import KIB, Limits
from labjudge.domain.messages import Message, say
from labjudge.languages.compiling import toolchain_of
from labjudge.languages.language import Program
from labjudge.sandbox.command import Command
from labjudge.sandbox.facts import Exceeded, Facts
from labjudge.sandbox.policy import PROGRAM, Policy
from labjudge.sandbox.sandbox import Sandbox

_EXPLAINED_SIGNALS = ("SIGSEGV", "SIGFPE", "SIGABRT", "SIGILL", "SIGTRAP", "SIGBUS", "SIGSYS")


@dataclass(frozen=True, slots=True)
class Run:
    facts: Facts
    """With a full heap counted as MEMORY, and the runtime's own memory left out."""
    limits: Limits
    """With the language's allowance of time."""
    crash: Message | None = None
    """Safe for a secret test. With MEMORY it is set only to point at recursion; with a passed quota it names that."""
    crash_detail: Message | None = None
    """Taken from what the program printed, so it may quote a secret test."""


class Runner(ExitStack):
    def __init__(self, program: Program, policy: Policy = PROGRAM) -> None:
        super().__init__()
        self.program = program
        self._policy = policy
        self.environment: dict[str, str] = {}
        """Further variables, for the runs from now on."""

    def __enter__(self) -> "Runner":
        program = self.program
        toolchain = toolchain_of(program.language)
        self._launch = program.language.launch(program, toolchain)
        policy = replace(self._policy, inspects_itself=True) if self._launch.inspects_itself else self._policy
        box = Sandbox(policy, files=program.files, executable=self._launch.executable, readable=self._launch.readable)
        self._box = self.enter_context(box)
        return self

    def run(self, case: Case, limits: Limits) -> Run:
        language = self.program.language
        facts = self._box.run(
            [*self._launch.argv(limits), *case.args],
            language.allowance(limits),
            stdin=case.stdin,
            files=case.files,
            env=self._launch.env | self.environment,
            bound_address_space=language.bound_address_space,
        )
        return self._run_of(facts, limits)

    def converse(self, case: Case, limits: Limits, *, terminal: bool = False) -> AbstractContextManager[Command]:
        """Starts it with no input yet: `case.stdin` is for the caller to tell it, or not."""
        language = self.program.language
        return self._box.converse(
            [*self._launch.argv(limits), *case.args],
            language.allowance(limits),
            terminal=terminal,
            files=case.files,
            env=self._launch.env | self.environment,
            bound_address_space=language.bound_address_space,
        )

    def end(self, command: Command, limits: Limits) -> Run:
        """Stops it if it still waits for input."""
        return self._run_of(self._box.facts_of(command, self.program.language.allowance(limits)), limits)

    def collect(self, wanted: Callable[[str], bool]) -> dict[str, bytes]:
        return self._box.collect(wanted)

    def _run_of(self, facts: Facts, limits: Limits) -> Run:
        language = self.program.language
        if language.idle_bytes:
            facts = replace(facts, memory_kib=max(0, facts.memory_kib - language.idle_bytes // KIB))
        return self._interpret(facts, replace(language.allowance(limits), memory_bytes=limits.memory_bytes))

    def _interpret(self, facts: Facts, limits: Limits) -> Run:
        quota = self._policy.quota
        if quota and facts.exceeded is Exceeded.FILES:
            return Run(facts, limits, say("sandbox.too_many_files", count=quota.files))
        if quota and facts.exceeded is Exceeded.FILE_SIZE:
            return Run(facts, limits, say("sandbox.file_too_large", size=quota.file_bytes))
        # A collector may spend all the time that is left on a full heap before it gives up.
        if facts.exceeded is Exceeded.CPU and facts.memory_kib * KIB > limits.memory_bytes:
            return Run(replace(facts, exceeded=Exceeded.MEMORY), limits)
        if facts.succeeded or facts.exceeded not in (None, Exceeded.MEMORY):
            return Run(facts, limits)
        # The stack is as large as the memory limit, so chance decides which of the two an endless recursion meets.
        filled_stack = facts.stack_kib * KIB > limits.memory_bytes / 2
        if facts.exceeded:
            return Run(facts, limits, say("crash.stack_full") if filled_stack else None)
        crash = self.program.language.read_crash(facts, self.program)
        if crash.out_of_memory:
            return Run(replace(facts, exceeded=Exceeded.MEMORY), limits)
        return Run(facts, limits, crash.summary or _how_it_ended(facts), crash.detail)


def _how_it_ended(facts: Facts) -> Message:
    if facts.signal is None:
        return say("crash.exit_code", code=facts.exit_code)
    name = next((known.name for known in signal.Signals if known == facts.signal), str(facts.signal))
    return say(f"crash.{name.lower()}") if name in _EXPLAINED_SIGNALS else say("crash.signal", signal=name)
