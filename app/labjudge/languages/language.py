"""What labjudge has to know about one programming language."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Protocol

from labjudge.domain.limits import Limits
from labjudge.domain.messages import Message
from labjudge.languages.toolchain import Toolchain
from labjudge.languages.workspace import Workspace
from labjudge.sandbox.facts import Facts


class SourceFiles(Protocol):
    """The part of a `Source` that a language builds from."""

    @property
    def files(self) -> Mapping[str, str]: ...

    @property
    def main(self) -> str: ...

    def may_be(self, language: str) -> bool: ...


@dataclass(frozen=True, slots=True)
class Program:
    """What a compiler made: all that the working folder holds when a test starts."""

    language: "Language"
    files: dict[str, bytes] = field(repr=False)
    entry: str
    """The executable, script or class to start."""
    names: dict[str, str] = field(default_factory=dict)
    """The student's name for each file that was compiled under another."""
    withheld: dict[str, dict[str, bytes]] = field(default_factory=dict, repr=False)
    """Named sets of files that a run step gives to some runs only."""


@dataclass(frozen=True, slots=True)
class Launch:
    argv: Callable[[Limits], list[str]]
    """Given the problem's limits, before the language's allowance."""
    env: dict[str, str] = field(default_factory=dict)
    readable: tuple[str, ...] = ()
    executable: frozenset[str] = frozenset()
    inspects_itself: bool = False
    """As in the sandbox's policy."""


@dataclass(frozen=True, slots=True)
class Crash:
    """What a language can add to a bare signal or exit code."""

    summary: Message | None = None
    """Quotes nothing that the program printed, as it is shown for secret tests too."""
    detail: Message | None = None
    out_of_memory: bool = False


def launch_executable(program: Program, toolchain: Toolchain) -> Launch:
    # For the main thread, that function finds the stack in the program's maps.
    finds_its_stack = b"pthread_getattr_np\0" in program.files[program.entry]
    return Launch(
        lambda _: [f"./{program.entry}"], executable=frozenset({program.entry}), inspects_itself=finds_its_stack
    )


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Language:
    name: str
    title: str
    extensions: tuple[str, ...]
    """In lower case, the usual one first."""
    tool: str
    packages: str
    """What to install on Debian or Ubuntu."""
    toolchain: Callable[[], Toolchain | None]
    not_code: str
    """A pattern for its comments and strings."""
    mains: Callable[[Mapping[str, str]], list[str]]
    """Which of these files are programs, rather than parts of one."""
    build: Callable[[SourceFiles, Workspace], Program | None]
    read_crash: Callable[[Facts, Program], Crash]
    self_test: str
    """A program that prints the sum of its argument and the number on its input."""
    shortest: str = ""
    """A program that shows sooner than the self-test that the compiler works, if that one is slow to compile."""
    launch: Callable[[Program, Toolchain], Launch] = launch_executable
    companions: tuple[str, ...] = ()
    """Extensions of files that are only included by others."""
    time_factor: int = 1
    spare_bytes: int = 0
    """Memory allowed beyond the problem's limit, for the runtime's own use."""
    idle_bytes: int = 0
    """What an empty program takes, which is left out of the reported memory."""
    spare_threads: int = 0
    bound_address_space: bool = True

    def available(self) -> bool:
        return self.toolchain() is not None

    def allowance(self, limits: Limits) -> Limits:
        return replace(
            limits,
            cpu_ms=limits.cpu_ms * (1 if limits.same_for_all_languages else self.time_factor),
            memory_bytes=limits.memory_bytes + self.spare_bytes,
            threads=limits.threads + self.spare_threads,
        )

    def __repr__(self) -> str:
        return f"<Language {self.name}>"
