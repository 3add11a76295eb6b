"""What the sandbox saw of one run. It knows no verdicts."""

from dataclasses import dataclass
from enum import StrEnum


class Exceeded(StrEnum):
    CPU = "cpu"
    WALL = "wall"
    MEMORY = "memory"
    OUTPUT = "output"
    THREADS = "threads"
    FILES = "files"
    FILE_SIZE = "file_size"


@dataclass(frozen=True, slots=True)
class Facts:
    exit_code: int | None
    """None if a signal ended it."""
    signal: int | None
    exceeded: Exceeded | None
    cpu_ms: int
    wall_ms: int
    memory_kib: int
    stack_kib: int
    """The largest stack seen by polling; 0 for a run of a few milliseconds."""
    stdout: bytes
    stderr: bytes
    """Its first 32 KiB. A compiler's stdout comes here too, in the order printed."""
    stderr_end: bytes
    """Its last 64 KiB, where a runtime reports a crash."""
    stderr_size: int

    @property
    def succeeded(self) -> bool:
        return self.exit_code == 0 and self.exceeded is None
