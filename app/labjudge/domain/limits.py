"""What one run of a program may use."""

from dataclasses import dataclass

KIB = 1024
MIB = 1024 * KIB

# The sandbox takes a single request for 4 GiB as proof that a program is over its limit.
MAX_MEMORY_BYTES = 3584 * MIB


@dataclass(frozen=True, slots=True)
class Limits:
    cpu_ms: int
    memory_bytes: int = 256 * MIB
    output_bytes: int = 16 * MIB
    threads: int = 16
    same_for_all_languages: bool = False
    """No language gets an allowance of time, as in a Kattis package."""
    clean_memory: bool = False
    """It may not leak memory, overrun it, or use it after it was freed."""

    @property
    def wall_ms(self) -> int:
        return 2 * self.cpu_ms + 1000
