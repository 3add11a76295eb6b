"""A whole class: its most alike pairs, and how alike is usual in it."""

import heapq
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from labjudge.similarity.fingerprints import Fingerprints, Trait, fingerprints, traits
from labjudge.similarity.programs import Origin, Program
from labjudge.similarity.scoring import Index
from labjudge.similarity.spread import Spread
from labjudge.similarity.tokens import read_tokens
from labjudge.similarity.vocabulary import VOCABULARIES

MAX_PAIRS = 5000
# Each program is scored against its likeliest partners. In a class of up to 140 those are all the others.
_SCORES_IN_ALL = 20_000
_FEWEST_PARTNERS = 10


@dataclass(frozen=True, slots=True)
class Pair:
    first: int
    """A position among the programs; always one of the class."""
    second: int
    similarity: float


@dataclass(frozen=True, slots=True)
class Comparison:
    pairs: list[Pair]
    """The most alike first."""
    spread: Spread
    common: list[int]
    """The short runs that are the teacher's, or that most of the class has."""
    cut: list[int]
    """The programs that were too long to be read to their end."""


def compare(
    programs: Sequence[Program], given: Sequence[str] = (), progress: Callable[[int, int], None] | None = None
) -> Comparison:
    """`given` holds the text of each of the teacher's files."""
    done, steps = count(1), len(programs) + sum(program.origin is Origin.CLASS for program in programs)

    def step() -> None:
        if progress:
            progress(next(done), steps)

    scored: dict[tuple[int, int], float] = {}
    common: list[int] = []
    cut = []
    for members in _families(programs):
        family, prints = [programs[member] for member in members], []
        for member, program in zip(members, family, strict=True):
            tokens = read_tokens(program.language, program.files)
            prints.append(fingerprints(tokens))
            if tokens.cut:
                cut.append(member)
            step()
        solutions = [place for place, program in enumerate(family) if program.origin is Origin.SOLUTION]
        index = Index(prints, _given_prints(given, family[0].language), solutions)
        common += index.common[traits(index.common) == Trait.SHORT_RUN.value].tolist()
        for first, second, similarity in _scores(index, family, step):
            scored[members[first], members[second]] = round(similarity, 4)
    best = heapq.nsmallest(MAX_PAIRS, scored, key=lambda pair: (-scored[pair], pair))
    pairs = [Pair(*pair, scored[pair]) for pair in best if scored[pair] > 0]
    return Comparison(pairs, _spread(programs, scored), common, sorted(cut))


def _families(programs: Sequence[Program]) -> list[list[int]]:
    """What is common is decided within a language, or all that Pascal needs would be rare in a class that writes C."""
    families = defaultdict(list)
    for position, program in enumerate(programs):
        families[VOCABULARIES[program.language].family].append(position)
    return list(families.values())


def _given_prints(given: Sequence[str], language: str) -> Fingerprints:
    each = [fingerprints(read_tokens(language, {"": text})) for text in given]
    return np.concatenate([np.zeros(0, np.uint32), *each])


def _scores(index: Index, family: list[Program], step: Callable[[], None]) -> Iterator[tuple[int, int, float]]:
    _, authors = np.unique([program.author for program in family], return_inverse=True)
    is_solution: NDArray[np.bool_] = np.array([program.origin is Origin.SOLUTION for program in family])
    solutions = np.flatnonzero(is_solution)
    partners = max(_SCORES_IN_ALL // len(family), _FEWEST_PARTNERS)
    for own, program in enumerate(family):
        if program.origin is not Origin.CLASS:
            continue
        others = index.candidates(own, partners, ~is_solution & (authors != authors[own]))
        for other, similarity in zip(others.tolist(), index.similarities(own, others).tolist(), strict=True):
            swapped = other < own and family[other].origin is Origin.CLASS
            yield (other, own, similarity) if swapped else (own, other, similarity)
        if len(solutions):  # only the nearest, as most of them are variants of one
            similarities = index.similarities(own, solutions)
            yield own, int(solutions[similarities.argmax()]), float(similarities.max())
        step()


def _spread(programs: Sequence[Program], scored: dict[tuple[int, int], float]) -> Spread:
    of_each = {position: [0.0, 0.0] for position, program in enumerate(programs) if program.origin is Origin.CLASS}
    for pair, similarity in scored.items():
        for position in filter(of_each.__contains__, pair):
            of_each[position].append(similarity)
    two_nearest = [heapq.nlargest(2, similarities) for similarities in of_each.values()]
    # By the second nearest, so that pairs who copied do not raise the bar for themselves.
    usual = statistics.median_low([second for _, second in two_nearest] or [0.0])
    return Spread.of([nearest for nearest, _ in two_nearest], usual)
