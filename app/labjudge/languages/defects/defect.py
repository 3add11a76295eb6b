"""What a checked run can show, and what a language needs in order to look for it.

A program can print anything, a forged report included. So a message that is safe for a secret test takes nothing from
a report but its kind and a line; its names come from the source.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Protocol

from labjudge.domain.messages import Message, say
from labjudge.domain.text import printable
from labjudge.languages.language import Program
from labjudge.languages.lexing import code_only
from labjudge.languages.recipe import Checks
from labjudge.languages.source import Source
from labjudge.sandbox.facts import Facts

MEMORY_ERRORS = ("out_of_bounds", "use_after_free", "bad_free", "bad_pointer", "overlap")


@dataclass(frozen=True, slots=True)
class Place:
    file: str
    line: int
    code: str
    """The line, with spaces in place of its comments and strings."""
    text: str

    def mentions(self, name: str) -> bool:
        return re.search(rf"(?<![\w.]){re.escape(name)}(?!\w)", self.code) is not None


@dataclass(frozen=True, slots=True)
class Defect:
    code: str
    place: Place | None
    """None if no line of the student's own had a part in it."""
    message: Message
    """Safe for a secret test."""
    title: Message
    with_values: Message | None = None


def defect(code: str, place: Place | None, wording: str = "", /, **params: object) -> Defect:
    """`wording` is the key of a more exact sentence than that of the code itself."""
    title = say(f"defects.title_{code}")
    message = say(f"defects.{wording or code}", line=place.line, **params) if place else title
    return Defect(code, place, message, title)


def leaked(blocks: Mapping[Place | None, int]) -> Defect | None:
    """Of the lines that allocated what was never freed, the one that allocated the most."""
    if not blocks:
        return None
    place = max(blocks, key=lambda each: (each is not None, blocks[each]))
    values = say("defects.leak_values", line=place.line, count=blocks[place]) if place else None
    return replace(defect("leak", place), with_values=values)


@dataclass(frozen=True, slots=True)
class Trace:
    """One run of a checked build."""

    source: Source
    program: Program
    facts: Facts
    log: str
    """The compiler's."""

    @property
    def report(self) -> str:
        return printable(self.facts.stderr_end)

    def place(self, path: str, line: int) -> Place | None:
        """None for a library's file or a teacher's. A tool puts the compiler's folder before a staged name."""
        if path.startswith(("/usr/include/", "/usr/lib/", "../")):
            return None
        staged = max((name for name in self.program.names if f"/{path}".endswith(f"/{name}")), key=len, default="")
        return place_in(self.source, self.program.names.get(staged, ""), line)

    def places(self, frames: Iterable[tuple[str, str]]) -> Iterator[Place]:
        return filter(None, (self.place(path, int(line)) for path, line in frames))


def place_in(source: Source, file: str, line: int) -> Place | None:
    lines = _lines(source.files[file], source.language.not_code) if file in source.files else []
    return Place(file, line, *lines[line - 1]) if 1 <= line <= len(lines) else None


@lru_cache(maxsize=8)
def _lines(text: str, not_code: str) -> list[tuple[str, str]]:
    """A report may name thousands of them."""
    return list(zip(code_only(text, not_code).split("\n"), text.split("\n"), strict=True))


class Rerun(Protocol):
    """Runs one case again."""

    @property
    def source(self) -> Source: ...

    def under(self, checks: Checks, instrumented: Source | None = None) -> Trace | None:
        """None if it cannot be built so. An `instrumented` copy of the source keeps the number of every line."""
        ...

    def behaves_differently(self, checks: Checks) -> bool:
        """Whether that build produces something else than the plain one."""
        ...

    def plain_log(self) -> str:
        """What the compiler said of the plain build."""
        ...
