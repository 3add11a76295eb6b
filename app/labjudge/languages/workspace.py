"""Where one submission is compiled: a sandbox with its sources, and no test in sight."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from labjudge.domain.limits import MIB, Limits
from labjudge.domain.messages import Message
from labjudge.languages.names import restore_names
from labjudge.languages.recipe import Recipe
from labjudge.languages.toolchain import Toolchain
from labjudge.sandbox.facts import Exceeded, Facts
from labjudge.sandbox.parts import SYSTEM_PATH
from labjudge.sandbox.policy import COMPILER
from labjudge.sandbox.sandbox import Sandbox

# The processor time is for all attempts together; the output is the largest file that a compiler may write.
COMPILE_LIMITS = Limits(cpu_ms=20_000, memory_bytes=1024 * MIB, output_bytes=128 * MIB, threads=64)

SUPPORT = Path(__file__).parent / "support"

# What a compiler prints when the limit struck one of its children, or when it was refused memory.
_STOPPED = {
    Exceeded.CPU: rb"CPU time limit exceeded signal",
    Exceeded.MEMORY: rb"out of memory allocating|memory exhausted|No memory left|\n(java.lang.OutOf)?MemoryError",
    Exceeded.OUTPUT: rb"File size limit exceeded|File too large",
}


class Workspace(ExitStack):
    """A language may make several attempts, as students write in several dialects and seldom say which."""

    def __init__(self, toolchain: Toolchain, recipe: Recipe, *, bound_address_space: bool) -> None:
        super().__init__()
        self.toolchain = toolchain
        self.recipe = recipe
        self.notes: list[Message] = []
        self.attempts: list[Facts] = []
        self.names: dict[str, str] = {}
        self.staged: set[str] = set()
        self._telling: list[Facts] = []
        self._bound_address_space = bound_address_space

    def stage(
        self,
        files: Mapping[str, str | bytes],
        names: Mapping[str, str],
        readable: Iterable[str] = (),
        executable: Collection[str] = (),
    ) -> None:
        """`names` gives the student's name for each staged one."""
        self.names, self.staged = dict(names), set(files)
        content = {name: text.encode() if isinstance(text, str) else text for name, text in files.items()}
        box = Sandbox(COMPILER, files=content, executable=executable, readable=(*self.toolchain.readable, *readable))
        self._box = self.enter_context(box)

    def attempt(
        self, argv: Sequence[str | Path], *, whole: bool = True, files: Mapping[str, bytes] | None = None
    ) -> bool:
        """Whether it compiled. After a compiler has passed a limit, nothing more is tried.

        An attempt that leaves files out is not `whole`: if it fails, its complaints would only mislead.
        `files` are there for this attempt alone.
        """
        if self.attempts and limit_passed(self.attempts[-1]):
            return False
        cpu_ms = max(1000, COMPILE_LIMITS.cpu_ms - sum(facts.cpu_ms for facts in self.attempts))
        facts = self._box.run(
            [str(word) for word in argv],
            replace(COMPILE_LIMITS, cpu_ms=cpu_ms),
            files=list((files or {}).items()),
            env={"PATH": f"{self.toolchain.path.parent}:{SYSTEM_PATH}"},
            bound_address_space=self._bound_address_space,
        )
        self.attempts.append(facts)
        if whole:
            self._telling.append(facts)
        return facts.succeeded

    def disregard_last(self) -> None:
        """For a success that does not count, so that the log tells of the failures before it."""
        self.attempts.pop()

    def collect(self, wanted: Callable[[str], bool]) -> dict[str, bytes]:
        return self._box.collect(wanted)

    def log(self) -> str:
        """Of the attempt that succeeded, or else of the one that read furthest: that was the student's dialect."""
        last = self.attempts[-1]
        shown = last if last.succeeded else max(self._telling, key=_first_error_line)
        return restore_names(shown.stderr.decode(errors="backslashreplace"), self.names)


def limit_passed(facts: Facts) -> Exceeded | None:
    if facts.succeeded:
        return None
    return facts.exceeded or next(
        (limit for limit, words in _STOPPED.items() if re.search(words, facts.stderr_end)), None
    )


def _first_error_line(facts: Facts) -> float:
    """A failure with no line is the linker's, which comes after every line."""
    if limit_passed(facts):
        return 0
    found = re.search(rb"(?::(\d+)(?::\d+)?: (?:fatal )?error|\((\d+),\d+\) (?:Error|Fatal)):", facts.stderr)
    return int((found[1] or found[2])[:9]) if found else float("inf")
