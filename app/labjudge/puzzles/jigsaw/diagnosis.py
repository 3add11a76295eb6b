"""Names the mistake that a program's two numbers show."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from labjudge.domain.messages import Message
from labjudge.domain.reports import Diagnosis
from labjudge.domain.verdicts import Verdict
from labjudge.puzzles.jigsaw.checking import numbers_of
from labjudge.puzzles.jigsaw.pictures import MONSTER_CELLS, MONSTER_HEIGHT, MONSTER_WIDTH, Cell, covered_by
from labjudge.puzzles.jigsaw.sea import Sea, assemble
from labjudge.puzzles.jigsaw.tiles import tiles_of
from labjudge.puzzles.puzzle import Observation


@dataclass(frozen=True, slots=True)
class _Mistake:
    code: str
    key: str
    """Of its message."""
    shows: Callable[[list[str], Sea], bool]
    spares_tests: bool


def diagnose(observations: Sequence[Observation]) -> Diagnosis | None:
    """A mistake must show on every failed test."""
    ended = [seen for seen in observations if seen.result.verdict.ran_to_its_end]
    failed = [seen for seen in ended if seen.result.verdict is not Verdict.ACCEPTED]
    if not failed or not all(numbers_of(seen.result.digest) for seen in failed):
        return None
    evidence = [(numbers_of(seen.result.digest), assemble(tiles_of(seen.case))) for seen in failed]
    for mistake in _MISTAKES:
        possible = mistake.spares_tests or len(failed) == len(ended)
        if possible and all(mistake.shows(printed, sea) for printed, sea in evidence):
            return Diagnosis(mistake.code, Message(f"jigsaw.{mistake.key}"), failed[0].result.name)
    return None


def _overflows(printed: list[str], sea: Sea) -> bool:
    if not printed[0].lstrip("-").isdigit():
        return False
    return int(printed[0]) != sea.corners and (int(printed[0]) - sea.corners) % 2**32 == 0


def _counts_monsters(printed: list[str], sea: Sea) -> bool:
    return printed[1:] == [str(len(sea.monsters))]


def _finds_no_monsters(printed: list[str], sea: Sea) -> bool:
    return printed[1:] == [str(sea.dark_cells)]


def _misses_an_edge(printed: list[str], sea: Sea) -> bool:
    return any(_leaves(printed, sea, len(covered_by(found))) for found in _away_from_some_edges(sea))


def _takes_fifteen_each(printed: list[str], sea: Sea) -> bool:
    return _leaves(printed, sea, len(MONSTER_CELLS) * len(sea.monsters))


def _misses_an_edge_and_takes_fifteen(printed: list[str], sea: Sea) -> bool:
    return any(_leaves(printed, sea, len(MONSTER_CELLS) * len(found)) for found in _away_from_some_edges(sea))


def _leaves(printed: list[str], sea: Sea, taken: int) -> bool:
    return printed == [str(sea.corners), str(sea.dark_cells - taken)]


def _away_from_some_edges(sea: Sea) -> Iterator[list[Cell]]:
    """A program may turn the monster rather than the picture, so the edges that it misses vary from test to test."""
    last_top, last_left = len(sea.picture) - MONSTER_HEIGHT, len(sea.picture) - MONSTER_WIDTH
    edges = ((0, 0), (0, last_top), (1, 0), (1, last_left))
    for count in range(1, len(edges) + 1):
        for missed in combinations(edges, count):
            yield [monster for monster in sea.monsters if all(monster[axis] != place for axis, place in missed)]


# Where all monsters touch an edge, missing them looks like finding none, so the narrower mistakes come first.
_MISTAKES = (
    _Mistake("counted_monsters", "counted_monsters", _counts_monsters, spares_tests=False),
    _Mistake("overlap_miscounted", "overlap_miscounted", _takes_fifteen_each, spares_tests=True),
    _Mistake("edge_missed", "edge_missed", _misses_an_edge, spares_tests=True),
    _Mistake("edge_missed", "edge_and_overlap", _misses_an_edge_and_takes_fifteen, spares_tests=True),
    _Mistake("no_monsters_found", "no_monsters_found", _finds_no_monsters, spares_tests=True),
    _Mistake("overflow", "overflow", _overflows, spares_tests=False),
)
