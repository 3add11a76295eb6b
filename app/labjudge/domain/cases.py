"""What a program is given for one run, and what it gives back."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Case:
    args: tuple[str, ...] = ()
    stdin: bytes = b""
    files: tuple[tuple[str, bytes], ...] = ()
    """Name and content of each file in the working folder."""


@dataclass(frozen=True, slots=True)
class Produced:
    """The part of a run that is judged. An answer has the same form."""

    stdout: bytes = b""
    files: tuple[tuple[str, bytes], ...] = ()
    other_files: tuple[str, ...] = ()
    """Where a file that was asked for is missing, the names of those that the program wrote instead."""
