"""What a sandbox permits. Any command may read its working folder, start threads and print; a field permits more."""

from dataclasses import dataclass

FEEDBACK = "feedback"


@dataclass(frozen=True, slots=True, kw_only=True)
class Policy:
    builds: bool = False
    """It may start processes and change its working folder, as a compiler does. Its stdout joins its stderr."""
    feedback: bool = False
    """It may write files in `feedback/`, which is emptied before each run."""
    inspects_itself: bool = False
    """It may read its own `maps`, `cmdline` and `environ` in /proc. A runtime learns the size of its stack so."""


PROGRAM = Policy()
COMPILER = Policy(builds=True)
CHECKER = Policy(feedback=True)
