"""What a sandbox permits. Any command may read its working folder, start threads and print; a field permits more."""

from dataclasses import dataclass

from labjudge.domain.limits import MIB

FEEDBACK = "feedback"


@dataclass(frozen=True, slots=True)
class Quota:
    files: int = 16
    """How many that it made may exist at once. A removed file counts for as long as it is open."""
    file_bytes: int = 16 * MIB


@dataclass(frozen=True, slots=True, kw_only=True)
class Policy:
    builds: bool = False
    """It may start processes and change its working folder, as a compiler does. Its stdout joins its stderr."""
    feedback: bool = False
    """It may write files in `feedback/`, which is emptied before each run."""
    inspects_itself: bool = False
    """It may read its own `maps`, `cmdline` and `environ` in /proc. A runtime learns the size of its stack so."""
    quota: Quota | None = None
    """It may make, change, rename and remove files, but no folders, in a working folder that is fresh for each run."""
    checked: bool = False
    """It may reserve a sanitizer's shadow memory, and inspect itself. valgrind needs a quota as well."""
    dialogue: bool = False
    """Its input may come piece by piece, each when it reads, and it may load the library that imitates a terminal."""

    def __post_init__(self) -> None:
        if self.quota and (self.builds or self.feedback):
            raise ValueError("a quota bounds one process that writes in one folder")


PROGRAM = Policy()
COMPILER = Policy(builds=True)
CHECKER = Policy(feedback=True)
