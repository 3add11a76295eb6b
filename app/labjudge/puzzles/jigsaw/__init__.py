"""Jigsaw: put square tiles together by their borders, and find the sea monsters in the picture."""

from collections.abc import Iterable, Sequence

from labjudge.checkers.checker import Check
from labjudge.domain.cases import Case
from labjudge.domain.figures import Figure
from labjudge.domain.messages import Message
from labjudge.domain.reports import Diagnosis
from labjudge.puzzles.jigsaw.checking import PARTS, check_numbers
from labjudge.puzzles.jigsaw.diagnosis import diagnose
from labjudge.puzzles.jigsaw.drawing import draw_picture
from labjudge.puzzles.jigsaw.inputs import fresh, smaller
from labjudge.puzzles.jigsaw.sea import assemble
from labjudge.puzzles.jigsaw.tiles import tidied, tiles_of
from labjudge.puzzles.puzzle import Observation, PuzzleKind

# A larger picture fits neither a terminal nor a glance.
MOST_TILES_DRAWN = 25


class Jigsaw:
    def validate(self, case: Case) -> None:
        assemble(tiles_of(case))

    def clean(self, stdin: bytes) -> bytes:
        return tidied(stdin)

    def answer(self, case: Case, printed: bytes) -> bytes:
        return printed

    def check(self, case: Case, expected: bytes, actual: bytes) -> Check:
        return check_numbers(case, expected, actual)

    def diagnose(self, observations: Sequence[Observation]) -> Diagnosis | None:
        return diagnose(observations)

    def remarks(self, of_each_check: Sequence[Message | None]) -> tuple[Message, ...]:
        return ()

    def draw(self, case: Case) -> tuple[Figure, ...]:
        tiles = tiles_of(case)
        return (draw_picture(assemble(tiles)),) if len(tiles) <= MOST_TILES_DRAWN else ()

    def fresh(self) -> Iterable[Case]:
        return fresh()

    def smaller(self, case: Case) -> Iterable[Case]:
        return smaller(case)

    def gives_away(self, shrunk: Case, secret: Case) -> bool:
        return 3 * len(tiles_of(shrunk)) > 2 * len(tiles_of(secret))

    def size(self, case: Case) -> tuple[int, ...]:
        return (len(tiles_of(case)),)


KIND = PuzzleKind(make=lambda settings: Jigsaw(), settings={}, parts=PARTS)
