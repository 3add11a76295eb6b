"""Calls with longer lists. Those made up for a counterexample keep to the tests' lengths, which an edit may fit."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from random import Random

from labjudge.domain.cases import Case

_LIST = re.compile(rb"\[(-?\d{1,18}(?:, ?-?\d{1,18})+)\]")
_MOST_ADDED = 6


def with_longer_lists(cases: Iterable[Case]) -> Iterator[Case]:
    """All lists of whole numbers in a case grow alike, and one that was in order stays so."""
    dice = Random(0)
    for case in cases:
        if _LIST.search(case.stdin):
            yield replace(case, stdin=_lengthened(case.stdin, dice.randint(1, _MOST_ADDED), dice))


def _lengthened(text: bytes, added: int, dice: Random) -> bytes:
    def longer(found: re.Match[bytes]) -> bytes:
        items = [int(item) for item in found[1].split(b",")]
        more = items + [dice.randint(min(items), max(items)) for _ in range(added)]
        return str(sorted(more) if items == sorted(items) else more).encode()

    return _LIST.sub(longer, text)
