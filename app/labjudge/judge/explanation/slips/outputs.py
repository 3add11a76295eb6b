"""What the rules look at."""

from collections.abc import Callable
from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class Output:
    """What a program printed on one test, beside the answer."""

    expected: str
    actual: str
    accepts: Callable[[str, str], bool]
    """The test's checker, given an answer and an output."""

    @property
    def is_right(self) -> bool:
        return self.accepts(self.expected, self.actual)

    def printing(self, actual: str) -> "Output":
        return replace(self, actual=actual)

    def with_both(self, change: Callable[[str], str]) -> "Output":
        return replace(self, expected=change(self.expected), actual=change(self.actual))


Repair = Callable[[Output], Output]
"""Takes one kind of difference away, and leaves an output that has none of that kind as it is."""
