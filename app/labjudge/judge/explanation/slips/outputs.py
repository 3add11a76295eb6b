"""What the rules look at."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

# Characters looked at, so that the result does not depend on the machine.
BUDGET = 30_000_000


class Undecided(Exception):
    """The outputs cannot all be looked at, so nothing is named."""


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


@dataclass(frozen=True, slots=True)
class Suite:
    """All tests that ran, passed or not."""

    outputs: Iterable[Output]
    """Those of the failed tests. They can be gone through many times."""
    inputs: Callable[[], Iterable[str]]
    answers: Callable[[], Iterable[str]]
    ran: int
    failed: int
    minds_extra_text: bool = True
    """If not, prompts do no harm, and text that comes with the answer itself is told of in other words."""


class Reading:
    """Goes through a suite's texts, and raises Undecided once the budget is spent."""

    def __init__(self, suite: Suite) -> None:
        self._suite, self._left = suite, BUDGET

    def outputs(self) -> Iterator[Output]:
        for output in self._suite.outputs:
            self._charge(len(output.expected) + len(output.actual))
            yield output

    def answers_beside(self, text: str) -> Iterator[str]:
        """Each is to be compared with that text."""
        for answer in self._suite.answers():
            self._charge(len(answer) + len(text))
            yield answer

    def _charge(self, characters: int) -> None:
        self._left -= characters
        if self._left < 0:
            raise Undecided


Repair = Callable[[Output], Output]
"""Takes one kind of difference away, and leaves an output that has none of that kind as it is."""
