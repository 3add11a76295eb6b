"""What a problem says about how a program is built."""

import hashlib
from dataclasses import astuple, dataclass
from enum import StrEnum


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

    checks: Checks = Checks.NONE

    @property
    def digest(self) -> str:
        """Covers every field, and is part of the key of every cached build and answer."""
        return hashlib.sha256(ascii(astuple(self)).encode()).hexdigest()


PLAIN = Recipe()
