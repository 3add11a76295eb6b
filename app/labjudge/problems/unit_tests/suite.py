"""A file of unit tests, as far as it can be known without running it."""

import textwrap
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from labjudge.languages.lexing import apply_edits

Framework = Literal["pytest", "unittest", "junit"]


@dataclass(frozen=True, slots=True)
class UnitTest:
    name: str
    """As reports, `samples` and groups have it."""
    address: str
    """As the program that runs it has it: with every class around it."""
    start: int
    end: int
    """Of its text in the file, with its decorators. Classes that inherit a test share that text."""


@dataclass(frozen=True, slots=True)
class Suite:
    framework: Framework
    file: str
    """Without its folder."""
    text: str
    tests: tuple[UnitTest, ...]
    """In the file's order."""
    disabled: tuple[UnitTest, ...] = ()
    """Marked to be skipped or to fail, so no tests of the problem."""
    classes: tuple[str, ...] = ()
    """For JUnit: the outermost classes with tests, with their package."""

    def text_of(self, test: UnitTest) -> str:
        """Under a comment with its name, so that no two tests have the same."""
        indentation = self.text[self.text.rfind("\n", 0, test.start) + 1 : test.start]
        own = " " * len(indentation) if indentation.strip() else indentation
        comment = "//" if self.framework == "junit" else "#"
        return f"{comment} {test.name}\n{textwrap.dedent(own + self.text[test.start : test.end])}\n"

    def with_only(self, names: Collection[str]) -> str:
        """The file without the text of any other test."""
        kept = {test.start for test in self.tests if test.name in names}
        nothing = "" if self.framework == "junit" else "pass"
        gone = {(test.start, test.end, nothing) for test in (*self.tests, *self.disabled) if test.start not in kept}
        return apply_edits(self.text, list(gone))
