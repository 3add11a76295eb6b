"""The states that N moves lead from, by the true rules or by a student's mistaken ones.

Answers come from the reference solver. This model only predicts what a flawed program prints, and how much work an
input would be.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from labjudge.puzzles.samotnik.board import HOLE, PEG, SIDE, SPACE, Board, places_of, rows_of, with_cells

# A margin around the board spares every test of bounds.
_MARGIN = 2
_WIDTH = SIDE + 2 * _MARGIN
_WALL = b"#"
_ROW_STARTS = [(_MARGIN + row) * _WIDTH + _MARGIN for row in range(SIDE)]
_INSIDE = frozenset(start + column for start in _ROW_STARTS for column in range(SIDE))
_STEPS = {"below": _WIDTH, "above": -_WIDTH, "right": 1, "left": -1}

# Where the jump came from, in the canonical order.
DIRECTIONS = tuple(_STEPS)


@dataclass(frozen=True, slots=True)
class Rules:
    """A step takes a peg to the far cell, two away, and changes the cell between. The defaults undo a move."""

    directions: tuple[str, ...] = DIRECTIONS
    between: bytes = HOLE
    """What the cell between may hold."""
    far: bytes = HOLE
    between_becomes: bytes = PEG
    margin: bytes = _WALL
    """What the program sees beyond the seven rows and columns."""
    spaces_return: bool = False
    """A space that a peg leaves is a space again, not a hole."""
    hidden_in_spaces: bool = False
    """A space is printed as a space even while a peg stands there."""


TRUE_RULES = Rules()


@dataclass(slots=True)
class Effort:
    """Counts the steps of the searches that it is given to."""

    steps: int = 0


def states(
    board: Board, moves: int, rules: Rules = TRUE_RULES, *, most: int, effort: Effort | None = None
) -> Counter[Board] | None:
    """Each with the number of sequences that reach it. None if some depth has more than `most` sequences."""
    start = _with_margin(board, rules.margin)
    layer = Counter([start])
    effort = effort or Effort()
    for _ in range(moves):
        following: Counter[bytes] = Counter()
        sequences = 0
        for grid, count in layer.items():
            for stepped in _steps(grid, start, rules):
                following[stepped] = following.get(stepped, 0) + count
                sequences += count
                effort.steps += 1
            if sequences > most:
                return None
        if not (layer := following):
            break
    return _without_margin(layer, places_of(board, SPACE) if rules.hidden_in_spaces else [])


def states_in_place(
    board: Board, moves: int, rules: Rules, *, directions_first: bool, most: int, effort: Effort
) -> Counter[Board] | None:
    """For a program that changes one grid and afterwards writes holes back, whatever the cells held before.

    A space that it has once used is then a hole for good, so the order of the search shapes the output: that of
    `rules.directions`, and whether the loop over them is outside the loop over pegs. None after `most` steps.
    """
    grid = bytearray(_with_margin(board, rules.margin))
    steps = [_STEPS[direction] for direction in rules.directions]
    peg_cell, hole = PEG[0], HOLE[0]
    reached: Counter[bytes] = Counter()
    budget = most

    def undo(pegs: list[int], left: int) -> None:
        nonlocal budget
        budget -= 1
        if left == 0:
            reached[bytes(grid)] += 1
            return
        tries = [(peg, step) for step in steps for peg in pegs] if directions_first else product(pegs, steps)
        for peg, step in tries:
            between, far = peg + step, peg + 2 * step
            if grid[between] in rules.between and grid[far] in rules.far and budget >= 0:
                grid[peg], grid[between], grid[far] = hole, peg_cell, peg_cell
                undo(sorted(_INSIDE & {*pegs, between, far} - {peg}) if left > 1 else [], left - 1)
                grid[peg], grid[between], grid[far] = peg_cell, hole, hole

    undo(places_of(bytes(grid), PEG), moves)
    effort.steps += most - budget
    return _without_margin(reached, []) if budget >= 0 else None


def _without_margin(grids: Counter[bytes], hidden: list[int]) -> Counter[Board]:
    boards: Counter[Board] = Counter()
    for grid, count in grids.items():
        boards[with_cells(b"".join([grid[row : row + SIDE] for row in _ROW_STARTS]), SPACE, hidden)] += count
    return boards


def _with_margin(board: Board, margin: bytes) -> bytes:
    side, end = margin * _MARGIN, margin * _MARGIN * _WIDTH
    return end + b"".join(side + row + side for row in rows_of(board)) + end


def _steps(grid: bytes, start: bytes, rules: Rules) -> Iterator[bytes]:
    peg = -1
    while (peg := grid.find(PEG, peg + 1)) >= 0:
        if peg not in _INSIDE:
            continue
        for direction in rules.directions:
            step = _STEPS[direction]
            if grid[peg + step] in rules.between and grid[peg + 2 * step] in rules.far:
                cells = bytearray(grid)
                cells[peg] = SPACE[0] if rules.spaces_return and start[peg] == SPACE[0] else HOLE[0]
                cells[peg + step] = rules.between_becomes[0]
                cells[peg + 2 * step] = PEG[0]
                yield bytes(cells)
