"""Where two programs match."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from labjudge.domain.bounded import TooCostly, bounded
from labjudge.similarity.fingerprints import (
    LONG_RUN,
    SHORT_RUN,
    long_runs,
    short_runs,
    without_names_or_literals,
)
from labjudge.similarity.programs import Program
from labjudge.similarity.tokens import Tokens, read_tokens

MAX_PASSAGES = 200
MAX_SECONDS = 1
# A run is tried at only this many of its places, or a program that repeats one line would take quadratic time.
_PLACES_TRIED = 8


@dataclass(frozen=True, slots=True)
class Lines:
    file: str
    first: int
    last: int


@dataclass(frozen=True, slots=True)
class Passage:
    a: Lines
    b: Lines
    tokens: int
    common: bool
    """Nearly all of it is the teacher's, or is in most programs of the class."""


@dataclass(frozen=True, slots=True)
class _Match:
    in_a: int
    in_b: int
    length: int


def bounded_passages(a: Program, b: Program, common: Collection[int]) -> list[Passage] | None:
    """None if they would take too long."""
    try:
        return bounded(partial(passages, a, b, common), MAX_SECONDS)
    except TooCostly:
        return None


def passages(a: Program, b: Program, common: Collection[int] = ()) -> list[Passage]:
    """In the order of `a`. No token is in two of them: the longer match takes it."""
    ours, theirs = read_tokens(a.language, a.files), read_tokens(b.language, b.files)
    is_common = np.isin(short_runs(ours), list(common))
    free_a, free_b = np.ones(len(ours.kinds), bool), np.ones(len(theirs.kinds), bool)
    chosen: list[_Match] = []
    for match in sorted(_matches(ours, theirs), key=lambda match: -match.length):
        in_a, in_b = free_a[match.in_a :][: match.length], free_b[match.in_b :][: match.length]
        edges = np.flatnonzero(np.diff(in_a & in_b, prepend=False, append=False)).tolist()
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            if end - start >= LONG_RUN and len(chosen) < MAX_PASSAGES:
                in_a[start:end] = in_b[start:end] = False
                chosen.append(_Match(match.in_a + start, match.in_b + start, end - start))
    return [
        Passage(
            _lines(a, ours, match.in_a, match.length),
            _lines(b, theirs, match.in_b, match.length),
            match.length,
            bool(is_common[match.in_a :][: match.length - SHORT_RUN + 1].mean() >= 0.9),
        )
        for match in sorted(chosen, key=lambda match: match.in_a)
    ]


def _matches(ours: Tokens, theirs: Tokens) -> Iterator[_Match]:
    """Each begins with a long run that both have, and goes on while the tokens agree and both files last."""
    places = defaultdict(list)
    for place, run in enumerate(long_runs(theirs).tolist()):
        places[run].append(place)
    a, b = without_names_or_literals(ours).tolist(), without_names_or_literals(theirs).tolist()
    ends_a, ends_b = (np.searchsorted(each.files, each.files, "right").tolist() for each in (ours, theirs))
    reached = 0
    for in_a, run in enumerate(long_runs(ours).tolist()):
        if in_a + LONG_RUN <= reached:
            continue
        for in_b in places.get(run, [])[:_PLACES_TRIED]:
            length, most = 0, min(ends_a[in_a] - in_a, ends_b[in_b] - in_b)
            while length < most and a[in_a + length] == b[in_b + length]:
                length += 1
            reached = max(reached, in_a + length)
            yield _Match(in_a, in_b, length)


def _lines(program: Program, tokens: Tokens, start: int, length: int) -> Lines:
    name, text = list(program.files.items())[tokens.files[start]]
    first, last = (text.count("\n", 0, tokens.offsets[place]) + 1 for place in (start, start + length - 1))
    return Lines(name, first, last)
