"""What a grading process says to its worker while it works."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Beat:
    """The grading process is alive, and has run this many tests."""

    done: int = 0
    total: int = 0


@dataclass(frozen=True, slots=True)
class Logged:
    """A line for the worker's log, with any traceback."""

    level: int
    text: str


@dataclass(frozen=True, slots=True)
class PackageWanted:
    """The worker answers with the package's bytes, in pieces, and then an empty piece."""

    digest: str
