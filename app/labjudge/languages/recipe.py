"""What a problem says about how a program is built."""

import hashlib
from dataclasses import astuple, dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Recipe:
    """A language reads it as `workspace.recipe`. By default each language builds in its own way."""

    @property
    def digest(self) -> str:
        """Covers every field, and is part of the key of every cached build and answer."""
        return hashlib.sha256(ascii(astuple(self)).encode()).hexdigest()


PLAIN = Recipe()
