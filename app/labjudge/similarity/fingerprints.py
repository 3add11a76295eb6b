"""What two programs can have in common: short runs of tokens, long ones, literals and names, each as a hash."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from labjudge.similarity.tokens import Kind, Tokens

SHORT_RUN = 4
LONG_RUN = 10

Fingerprints = NDArray[np.uint32]
"""The last two bits of each are its `Trait`. The five before them hold a literal's length."""

_LONG_LITERAL = 24
_ORDINARY_LITERAL = 8
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Trait(IntEnum):
    SHORT_RUN = 0
    """With its literals. It survives statements that were moved or put between others."""
    LONG_RUN = 1
    """Without its literals, so it survives reworded messages."""
    LITERAL = 2
    NAME = 3


def fingerprints(tokens: Tokens) -> Fingerprints:
    """Sorted, and each once: code that is repeated says no more than it did the first time."""
    names = tokens.spellings[tokens.kinds == Kind.NAME.value]
    lengths = np.minimum(tokens.lengths, _LONG_LITERAL)
    literals = (tokens.spellings << np.uint32(5) | lengths)[tokens.kinds == Kind.LITERAL.value]
    every = [short_runs(tokens), long_runs(tokens), _marked(literals, Trait.LITERAL), _marked(names, Trait.NAME)]
    # `np.unique` takes several times as long.
    ordered = np.sort(np.concatenate(every))
    return ordered[np.flatnonzero(np.diff(ordered, prepend=-1))]


def short_runs(tokens: Tokens) -> Fingerprints:
    """One for each token at which a run starts, in order."""
    return _marked(_runs(tokens, without_names(tokens), SHORT_RUN), Trait.SHORT_RUN)


def long_runs(tokens: Tokens) -> Fingerprints:
    return _marked(_runs(tokens, without_names_or_literals(tokens), LONG_RUN), Trait.LONG_RUN)


def without_names(tokens: Tokens) -> NDArray[np.uint32]:
    return np.where(tokens.kinds == Kind.NAME.value, tokens.kinds, tokens.spellings)


def without_names_or_literals(tokens: Tokens) -> NDArray[np.uint32]:
    return np.where(tokens.kinds == Kind.FIXED.value, tokens.spellings, tokens.kinds)


def traits(prints: Fingerprints) -> NDArray[np.uint32]:
    return prints & np.uint32(3)


def sizes(prints: Fingerprints) -> NDArray[np.float64]:
    """1, but for a literal: a sentence says more than a digit does."""
    return np.where(traits(prints) == Trait.LITERAL.value, (prints >> 2 & 31) / _ORDINARY_LITERAL, 1.0)


def _runs(tokens: Tokens, symbols: NDArray[np.uint32], length: int) -> NDArray[np.uint64]:
    """A name stands for how far back in the run it last stood, so `a = a + b` is `x = x + y` but not `x = y + z`."""
    count = max(len(symbols) - length + 1, 0)
    back = _distances_back(tokens)
    hashes = np.zeros(count, np.uint64)
    for place in range(length):
        within = back[place : place + count]
        hashes = (hashes + symbols[place : place + count] + within * (within <= place) * np.uint64(256)) * _MIXER
        hashes ^= hashes >> np.uint64(32)
    return hashes


def _distances_back(tokens: Tokens) -> NDArray[np.uint64]:
    """0 for a name's first use, and for what is no name."""
    names = np.flatnonzero(tokens.kinds == Kind.NAME.value)
    by_name = names[np.argsort(tokens.spellings[names], kind="stable")]
    repeated = tokens.spellings[by_name[1:]] == tokens.spellings[by_name[:-1]]
    back = np.zeros(len(tokens.kinds), np.uint64)
    back[by_name[1:][repeated]] = np.diff(by_name)[repeated]
    return back


def _marked(hashes: NDArray[np.uint32] | NDArray[np.uint64], trait: Trait) -> Fingerprints:
    return hashes.astype(np.uint32) << np.uint32(2) | np.uint32(trait)
