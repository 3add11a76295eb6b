"""What a program is given for one run, and what it gives back."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Case:
    args: tuple[str, ...] = ()
    stdin: bytes = b""
    files: tuple[tuple[str, bytes], ...] = ()
    """Name and content of each file in the working folder."""
    test: str = field(default="", compare=False)
    """The test that it comes from, in a problem whose interactor is told more about each."""


@dataclass(frozen=True, slots=True)
class Produced:
    """The part of a run that is judged. An answer has the same form."""

    stdout: bytes = b""
    files: tuple[tuple[str, bytes], ...] = ()
    other_files: tuple[str, ...] = ()
    """Where a file that was asked for is missing, the names of those that the program wrote instead."""
    session: bytes | None = None
    """Where prompts are ignored: what a terminal would show, with the prompts and the input."""
    dialogue: bytes | None = None
    """With an interactor: the lines of both, marked with > and <. The middle of a long one is left out."""
