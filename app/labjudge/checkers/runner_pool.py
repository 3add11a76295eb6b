"""A program that belongs to a problem: its checker, reference or generator. Its failure is the judge's."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from labjudge.domain.errors import JudgeFailure, Refusal
from labjudge.domain.messages import Message, say
from labjudge.domain.text import printable
from labjudge.sandbox.facts import Exceeded
from labjudge.sandbox.policy import PROGRAM, Policy

if TYPE_CHECKING:
    from labjudge.languages.compiling import Build
    from labjudge.languages.language import Program
    from labjudge.languages.running import Run, Runner
    from labjudge.languages.source import Source

_QUOTED_BYTES = 400


class RunnerPool:
    """It is compiled when first needed. Each thread borrows a sandbox of its own, which then waits for the next."""

    def __init__(self, name: str, build: Callable[[], "Program"], policy: Policy = PROGRAM) -> None:
        self.name = name
        self._build, self._policy = build, policy
        self._program: Program | None = None
        self._building, self._lending = threading.Lock(), threading.Lock()
        self._idle: list[Runner] = []
        self._closings = 0

    @contextmanager
    def runner(self) -> Iterator["Runner"]:
        with self._lending:
            runner, closings = self._idle.pop() if self._idle else None, self._closings
        runner = runner or self._start()
        kept = False
        try:
            yield runner
            with self._lending:
                # A program with a compiler's rights may have changed its folder, so that one is never used twice.
                if kept := closings == self._closings and not self._policy.builds:
                    self._idle.append(runner)
        finally:
            if not kept:
                runner.close()

    def close(self) -> None:
        """A sandbox that another thread has borrowed ends when it is given back."""
        with self._lending:
            idle, self._idle = self._idle, []
            self._closings += 1
        for runner in idle:
            runner.close()

    def _start(self) -> "Runner":
        from labjudge.languages.running import Runner

        with self._building:
            self._program = self._program or self._build()
        return Runner(self._program, self._policy).__enter__()


def built(name: str, source: Callable[[], "Source"], build_with: Callable[["Source"], "Build"]) -> "Program":
    try:
        build = build_with(source())
    except Refusal as refusal:
        raise JudgeFailure("program.unreadable", name=name, reason=refusal.message) from refusal
    if build.program is None:
        raise JudgeFailure("program.does_not_compile", name=name, log=(build.authors_log or build.log)[:1000])
    return build.program


def how_it_ended(run: "Run") -> Message:
    match run.facts.exceeded:
        case Exceeded.CPU | Exceeded.WALL:
            return say("program.too_slow", seconds=run.limits.cpu_ms / 1000)
        case Exceeded.MEMORY | Exceeded.THREADS:
            return say("program.too_hungry", limit=run.limits.memory_bytes)
        case Exceeded.OUTPUT:
            return say("program.too_talkative", limit=run.limits.output_bytes)
    ending = run.crash or say("program.exit_code", code=run.facts.exit_code)
    last_words = printable(run.facts.stderr_end[-_QUOTED_BYTES:]).strip()
    return say("program.with_stderr", ending=ending, stderr=last_words) if last_words else ending
