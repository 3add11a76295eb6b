"""What a problem says about how a program is built."""

import hashlib
from dataclasses import astuple, dataclass, field
from enum import StrEnum

from labjudge.languages.shapes import Shape


class Checks(StrEnum):
    """What a build looks out for while it runs. `languages/defects` reads its reports."""

    NONE = ""
    ERRORS = "errors"
    """All that its compiler can check. A right program may trip these, as when a hash overflows."""
    UNSET_VALUES = "unset_values"
    """For valgrind."""
    MEMORY = "memory"
    """Overruns, uses after free and leaks. No right program trips these."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Recipe:
    """A language reads it as `workspace.recipe`. By default each language builds in its own way."""

    files: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    """The teacher's, each with its text. A language finds them among the source's files."""
    main: str | None = None
    """The one of them that is the main program."""
    public: tuple[str, ...] = ()
    """Those of them that students may read."""
    student: tuple[str, ...] = ()
    """The files that a student hands in; none listed means any."""
    needs_main: bool = True
    """False where something else than a teacher's main calls the student's code."""
    flags: tuple[str, ...] | None = None
    """The compiler's options, in place of labjudge's own and of its attempts in other dialects."""
    make: str | None = None
    """The target of the student's Makefile."""
    driver: str | None = field(default=None, repr=False)
    """A Python script that is started in place of the main file, whose name is then its `sys.argv[0]`."""
    junit: bool = False
    """JUnit 5 is on Java's class path."""
    named_jars: str = ""
    """The host's setting for JUnit's jars. It is here for the digest, as a build holds copies of them."""
    checks: Checks = Checks.NONE
    writes_files: bool = False
    """Otherwise a file that is opened for reading and writing is opened only to be read."""

    @property
    def hidden(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.files if name not in self.public)

    @property
    def shape(self) -> Shape:
        if self.make:
            return Shape.PROJECT
        return Shape.PARTS if self.main or self.student or not self.needs_main else Shape.PROGRAM

    @property
    def digest(self) -> str:
        """Covers every field, and is part of the key of every cached build and answer."""
        return hashlib.sha256(ascii(astuple(self)).encode()).hexdigest()


PLAIN = Recipe()
