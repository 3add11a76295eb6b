"""What a problem expects a student to hand in. It is all that reading an upload has to know of a recipe."""

import re
from collections.abc import Collection, Mapping
from enum import StrEnum


class Shape(StrEnum):
    PROGRAM = "program"
    PARTS = "parts"
    """Functions, units or classes. They need no main, and the build decides which of the files count."""
    PROJECT = "project"
    """Sources with a Makefile."""


Shapes = Mapping[str, Shape]
"""For each language that a problem takes. Empty means a program, in any language."""


def languages_taken(allowed: Collection[str] | None, shapes: Shapes | None) -> tuple[str, ...] | None:
    """An assignment can narrow its problem's languages, but not to none. None means any."""
    if not shapes:
        return tuple(allowed) if allowed else None
    return tuple(name for name in shapes if name in (allowed or ())) or tuple(shapes)


def is_makefile(path: str) -> bool:
    """Also as Notepad or a browser saves it."""
    return re.fullmatch(r"(?i)(gnu)?makefile( ?\(\d{1,3}\))?(\.txt)?", path.rpartition("/")[2]) is not None


def is_for_make(path: str) -> bool:
    return is_makefile(path) or path.endswith(".mk")
