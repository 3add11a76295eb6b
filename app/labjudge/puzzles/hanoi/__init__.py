"""The Towers of Hanoi. Print the shortest way to move N disks from one peg to another."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from labjudge.checkers.checker import Check
from labjudge.domain.cases import Case
from labjudge.domain.figures import Figure
from labjudge.domain.messages import Message, say
from labjudge.domain.reports import Diagnosis
from labjudge.puzzles.hanoi.checking import check_moves
from labjudge.puzzles.hanoi.drawing import draw_towers
from labjudge.puzzles.hanoi.towers import Transfer, transfer_of
from labjudge.puzzles.puzzle import Observation, PuzzleKind, first_failure

_PAIRS = ((1, 3), (1, 2), (2, 3), (2, 1), (3, 1), (3, 2))
# A slip that needs a taller tower than these is found by shrinking the test that showed it.
_FRESH = (
    *(Transfer(disks, *pair) for disks in range(1, 7) for pair in _PAIRS),
    *(Transfer(disks, *_PAIRS[0]) for disks in range(7, 15)),
)


class Hanoi:
    def validate(self, case: Case) -> None:
        transfer_of(case)

    def clean(self, stdin: bytes) -> bytes:
        return stdin

    def answer(self, case: Case, printed: bytes) -> bytes:
        return printed

    def check(self, case: Case, expected: bytes, actual: bytes) -> Check:
        return check_moves(transfer_of(case), expected, actual)

    def diagnose(self, observations: Sequence[Observation]) -> Diagnosis | None:
        failed = first_failure(observations)
        if not (failed and failed.slip):
            return None
        return Diagnosis(failed.slip, say(f"hanoi.{failed.slip}", finding=failed.message), failed.name)

    def remarks(self, of_each_check: Sequence[Message | None]) -> tuple[Message, ...]:
        return ()

    def draw(self, case: Case) -> tuple[Figure, ...]:
        transfer = transfer_of(case)
        return (draw_towers(say("hanoi.start", source=transfer.source, target=transfer.target), transfer.start()),)

    def fresh(self) -> Iterable[Case]:
        return (transfer.to_case() for transfer in _FRESH)

    def smaller(self, case: Case) -> Iterable[Case]:
        transfer = transfer_of(case)
        return (replace(transfer, disks=disks).to_case() for disks in range(1, transfer.disks))

    def gives_away(self, shrunk: Case, secret: Case) -> bool:
        return shrunk == secret

    def size(self, case: Case) -> tuple[int, ...]:
        return (transfer_of(case).disks,)


KIND = PuzzleKind(make=lambda settings: Hanoi(), settings={})
