"""How alike two programs are, given what the rest of their class has.

A fingerprint weighs the less the more programs have it. Similarity is the part of the lighter program's weight that the
other has too, so that code which was added hides nothing. It is worked out for runs of tokens and for literals apart,
since a program has a hundred runs for each literal, and the literals are what a copy keeps longest.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from labjudge.similarity.fingerprints import Fingerprints, Trait, sizes, traits

# A weight falls with this power, to nothing at this share of the class. What half the class has keeps a fifth:
# cutting it to nothing there would blind the comparison to one program that most of a class has copied.
FALL = 2
COMMON_SHARE = 0.9
# The most that literals decide. They decide half of that where they weigh this part of what the runs do.
LITERALS_SAY = 0.6
LITERALS_FOR_HALF_SAY = 0.01
# Added to what a program weighs, so that a few lines are never much like anything.
DOUBT_OF_RUNS = 20.0
DOUBT_OF_LITERALS = 0.02
# How far the heavier program counts, so that a fragment of it is not quite a copy.
HEAVIER_PART = 0.05
NAME_WEIGHT = 2.0
# A program's rarest fingerprints are looked up until they have led to this many programs. This keeps a class linear.
LOOK_UPS = 30_000

_RUNS, _LITERALS, _NAMES = range(3)
_PART_OF_TRAIT = {Trait.SHORT_RUN: _RUNS, Trait.LONG_RUN: _RUNS, Trait.LITERAL: _LITERALS, Trait.NAME: _NAMES}
_PARTS = np.array([_PART_OF_TRAIT[trait] for trait in Trait], np.int8)


class Index:
    """Programs are known by their positions in `prints`. What is in `given` came from the teacher."""

    def __init__(self, prints: Sequence[Fingerprints], given: Fingerprints, by_one_author: Sequence[int] = ()) -> None:
        """A problem's solutions are `by_one_author`: many are variants of one, which must not make it look common."""
        self._size = len(prints)
        shared, holders = _repeated(prints)
        authors, class_size = holders.copy(), self._size
        if len(by_one_author) > 1:
            repeated, times = _repeated([prints[program] for program in by_one_author])
            authors[np.searchsorted(shared, repeated)] -= times - 1
            class_size -= len(by_one_author) - 1
        # The two that are being compared are not counted, or nothing would be rare in a small class.
        shares = np.maximum(authors - 2, 0) / class_size
        weights = sizes(shared) * np.maximum(1 - shares / COMMON_SHARE, 0) ** FALL
        self.common: Fingerprints = np.union1d(given, shared[shares > 0.5])
        """The teacher's, and those that most of the class has."""
        weights[np.isin(shared, given)] = 0
        weightless = np.union1d(given, shared[weights == 0])
        shared, self._holders, self._weights = shared[weights > 0], holders[weights > 0], weights[weights > 0]
        self._parts = _PARTS[traits(shared)]
        self._shared_of: list[NDArray[np.int32]] = []
        self._totals = np.zeros((self._size, 3))
        for program, own in enumerate(prints):
            is_shared, places = _found(own, shared)
            alone = own[~is_shared & ~_found(own, weightless)[0]]
            self._shared_of.append(places[is_shared].astype(np.int32))
            unshared = np.bincount(_PARTS[traits(alone)], sizes(alone), 3)
            self._totals[program] = self._by_part(places[is_shared]) + unshared
        self._starts = np.cumsum(self._holders) - self._holders
        self._holding = self._list_holders()
        self._marks = np.zeros(len(shared), bool)

    def candidates(self, program: int, count: int, among: NDArray[np.bool_]) -> NDArray[np.intp]:
        """Those that share most of its rare fingerprints."""
        others = np.flatnonzero(among)
        if len(others) <= count:
            return others
        own = self._shared_of[program]
        rarest = own[np.argsort(self._holders[own], kind="stable")]
        rarest = rarest[np.cumsum(self._holders[rarest]) <= LOOK_UPS]
        lengths = self._holders[rarest]
        places = np.repeat(self._starts[rarest] - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
        shared = np.bincount(self._holding[places], np.repeat(self._weights[rarest], lengths), self._size)
        lighter = np.minimum(self._totals[:, _RUNS], self._totals[program, _RUNS])
        return others[np.argpartition(-(shared / (lighter + DOUBT_OF_RUNS))[others], count)[:count]]

    def similarities(self, program: int, others: NDArray[np.intp]) -> NDArray[np.float64]:
        """From 0 to 1."""
        self._marks[self._shared_of[program]] = True
        theirs = (self._shared_of[other] for other in others)
        shared = np.array([self._by_part(places[self._marks[places]]) for places in theirs]).reshape(-1, 3)
        self._marks[self._shared_of[program]] = False
        own, totals = self._totals[program], self._totals[others]
        lighter = np.minimum(own, totals)
        whole = lighter ** (1 - HEAVIER_PART) * np.maximum(own, totals) ** HEAVIER_PART
        # Names that differ say nothing, as renaming is free. So only those that are shared enter the whole.
        names = NAME_WEIGHT * shared[:, _NAMES]
        by_runs = (shared[:, _RUNS] + names) / (whole[:, _RUNS] + names + DOUBT_OF_RUNS)
        by_literals = shared[:, _LITERALS] / (whole[:, _LITERALS] + DOUBT_OF_LITERALS)
        half_say = LITERALS_FOR_HALF_SAY * np.maximum(lighter[:, _RUNS], 1)
        say = LITERALS_SAY * lighter[:, _LITERALS] / (lighter[:, _LITERALS] + half_say)
        similarities: NDArray[np.float64] = (1 - say) * by_runs + say * by_literals
        return similarities

    def _by_part(self, places: NDArray[np.integer]) -> NDArray[np.float64]:
        return np.bincount(self._parts[places], self._weights[places], 3).astype(float)

    def _list_holders(self) -> NDArray[np.int32]:
        """The programs that have each fingerprint, from its place in `_starts` on."""
        holding, ends = np.empty(self._holders.sum(), np.int32), self._starts.copy()
        for program, places in enumerate(self._shared_of):
            holding[ends[places]] = program
            ends[places] += 1
        return holding


def _repeated(prints: Sequence[Fingerprints]) -> tuple[Fingerprints, NDArray[np.intp]]:
    """Those that several programs have, and how many have each. It sorts in place: this is the peak of memory."""
    every = np.concatenate(prints)
    every.sort()
    again = every[1:] == every[:-1]
    edges = np.flatnonzero(np.diff(again, prepend=False, append=False))
    return every[edges[::2]], edges[1::2] - edges[::2] + 1


def _found(wanted: Fingerprints, ordered: Fingerprints) -> tuple[NDArray[np.bool_], NDArray[np.intp]]:
    """Whether each is there, and where."""
    places = np.searchsorted(ordered, wanted)
    if not len(ordered):
        return np.zeros(len(wanted), bool), places
    return ordered.take(places, mode="clip") == wanted, places
