"""Checks a diagnosis against what a program really prints, sharing no code with the puzzle that gave it."""

from collections.abc import Iterable, Iterator
from itertools import product

from labjudge.domain.cases import Case
from labjudge.domain.reports import Diagnosis

_JUMPS = {"from_below": (1, 0), "from_above": (-1, 0), "from_right": (0, 1), "from_left": (0, -1)}
# What each message says that the program accepts next to the peg, and two cells away.
_CELLS = {
    "forward_moves": ("*", "."),
    "off_board_both": (". ", ". "),
    "off_board_far": (".", ". "),
    "off_board_between": (". ", "."),
}
_DEPTH = {"too_deep": 1, "too_shallow": -1}


def is_true_of_samotnik(diagnosis: Diagnosis, runs: Iterable[tuple[Case, bytes | None]]) -> bool:
    """On every run that came to its end."""
    claim = diagnosis.message.code.removeprefix("samotnik.")
    left_out = {name.code.removeprefix("samotnik.") for name in diagnosis.message.params.get("directions", ())}
    jumps = [jump for name, jump in _JUMPS.items() if name not in left_out]
    for case, output in runs:
        moves = int(case.args[0])
        if output is None or (claim in _DEPTH and moves == 0):
            continue
        start = "".join(case.stdin.decode().splitlines())
        boards = list(_boards(start, moves + _DEPTH.get(claim, 0), jumps, *_CELLS.get(claim, (".", "."))))
        lines = output.decode().splitlines()
        if claim == "extra_text":
            lines = [line for line in lines if set(line) <= set("*. ")]
        step = 7 if claim == "missing_separator" else 8
        printed = ["".join(lines[at : at + 7]) for at in range(0, len(lines), step)]
        if claim.startswith("off_board"):
            boards, printed = ([board.replace(" ", ".") for board in each] for each in (boards, printed))
        if sorted(printed) != sorted(set(boards) if claim == "duplicates_dropped" else boards):
            return False
    return True


def _boards(board: str, moves: int, jumps: list[tuple[int, int]], near: str, far: str) -> Iterator[str]:
    if moves == 0:
        yield board
        return
    for row, column, (down, right) in product(range(7), range(7), jumps):
        if board[7 * row + column] == "*" and 0 <= row + 2 * down < 7 and 0 <= column + 2 * right < 7:
            peg, over, end = (7 * (row + step * down) + column + step * right for step in range(3))
            if board[over] in near and board[end] in far:
                cells = list(board)
                cells[peg], cells[over], cells[end] = ".", "." if near == "*" else "*", "*"
                yield from _boards("".join(cells), moves - 1, jumps, near, far)


def is_true_of_hanoi(diagnosis: Diagnosis, case: Case, output: bytes) -> bool:
    """On the input that the diagnosis is told of."""
    disks, source, target = case.args
    peg_of = [source] * int(disks)  # the smallest disk first
    moves = [line.split(" --> ") for line in output.decode().splitlines()]
    for start, end in moves:
        if start not in peg_of or end in peg_of[: peg_of.index(start)]:
            return diagnosis.code == "illegal_move"
        peg_of[peg_of.index(start)] = end
    if set(peg_of) != {target}:
        return diagnosis.code == "unfinished"
    return diagnosis.code == "not_shortest" and len(moves) >= 2 ** int(disks)
