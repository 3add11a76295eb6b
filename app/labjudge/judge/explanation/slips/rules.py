"""Finds the fewest slips that explain every failed test."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, reduce
from itertools import chain, combinations, product

from labjudge.checkers.extra_text import WAYS, Removals, cleaned, words_of
from labjudge.domain.messages import Message, say
from labjudge.domain.reports import Diagnosis
from labjudge.judge.explanation.slips import repairs
from labjudge.judge.explanation.slips.outputs import Reading, Suite, Undecided
from labjudge.judge.explanation.slips.repairs import Slip
from labjudge.judge.explanation.slips.wording import differs_in_wording

MOST_SLIPS = 3

# In the order in which they are undone. Of several, the first gives the code.
_KINDS = (repairs.UNPRINTABLE, repairs.NUMBER_FORMAT, repairs.LETTER_CASE, repairs.PUNCTUATION, repairs.SPACING)


def slips_in(suite: Suite) -> Diagnosis | None:
    with suppress(Undecided):
        return _Rules(suite).diagnosis()
    return None


class _Rules:
    def __init__(self, suite: Suite) -> None:
        self._suite, self._outputs = suite, Reading(suite).outputs
        self._all_failed = suite.failed == suite.ran

    def diagnosis(self) -> Diagnosis | None:
        if all(output.expected.strip() and not output.actual.strip() for output in self._outputs()):
            return Diagnosis("no_output", say("slips.no_output" if self._all_failed else "slips.no_output_at_times"))
        for way, slips in self._candidates():
            if self._explains(way, slips):
                extra_text = "extra_text" if self._suite.minds_extra_text else "labels"
                named = [("extra_text", extra_text)] * bool(way) + [(slip.code, slip.name) for slip in slips]
                return named_slips(named[0][0], [name for _, name in named])
        if differs_in_wording(self._outputs(), self._suite.answers, self._all_failed):
            return Diagnosis("wording", say("slips.wording"))
        if all(_is_start_of(output.actual, output.expected) for output in self._outputs()):
            return Diagnosis("ends_early", say("slips.ends_early"))
        if all(_is_start_of(output.expected, output.actual) for output in self._outputs()):
            return Diagnosis("goes_on", say("slips.goes_on"))
        return None

    def _candidates(self) -> Iterator[tuple[str | None, tuple[Slip, ...]]]:
        """A way to take out extra text, and further slips. The fewest come first."""
        # Text on one test among many may as well be a wrong answer.
        ways = WAYS if self._all_failed or self._suite.failed > 1 else ()
        for count in range(1, MOST_SLIPS + 1):
            yield from product([None], _choices(count))
            yield from product(ways, _choices(count - 1))
        # Sorting hides so much that it is not tried together with other repairs.
        yield from product([None, *ways], product(repairs.ORDER))

    def _explains(self, way: str | None, slips: Sequence[Slip]) -> bool:
        if not self._all_failed and any(slip.spares_no_test for slip in slips):
            return False
        removals = Removals()
        for output in self._outputs():
            mended = output
            if way:
                if not (found := cleaned([way], output.expected, output.actual).get(way)):
                    return False
                removals.add(found)
                mended = output.printing(found.output)
            for slip in slips:
                mended = slip.repair(mended)
            if not mended.is_right:
                return False
        return not way or removals.are_extra_text(self._known_words)

    @cached_property
    def _known_words(self) -> set[str]:
        return {word for text in chain(self._suite.inputs(), self._suite.answers()) for word in words_of(text)}


def _choices(count: int) -> list[tuple[Slip, ...]]:
    return [slips for kinds in combinations(_KINDS, count) for slips in product(*kinds)]


def _is_start_of(short: str, long: str) -> bool:
    """In whole lines or words, with something left over."""
    start = short.rstrip()
    rest = long[len(start) :]
    return bool(start and long.startswith(start) and rest[:1].isspace() and rest.strip())


def named_slips(code: str, names: Sequence[str]) -> Diagnosis:
    sentences = [Message(f"slips.{name}") for name in names]
    told = reduce(lambda first, second: say("slips.both", first=first, second=second), sentences)
    return Diagnosis(code, say("slips.otherwise_right", slips=told))
