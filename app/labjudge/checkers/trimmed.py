"""As `exact`, except that spaces and tabs at the ends of lines do not count."""

from dataclasses import dataclass

from labjudge.checkers.checker import Check
from labjudge.checkers.exact import Exact
from labjudge.checkers.lines import pieces
from labjudge.domain.cases import Case


@dataclass(frozen=True, slots=True)
class Trimmed:
    def check(self, case: Case, expected: bytes, actual: bytes) -> Check:
        return Exact().check(case, _trimmed(expected), _trimmed(actual))


def _trimmed(output: bytes) -> bytes:
    lines = (piece.split(b"\n") for piece in pieces(output.replace(b"\r\n", b"\n")))
    return b"\n".join([b"\n".join([line.rstrip(b" \t") for line in some]) for some in lines])
