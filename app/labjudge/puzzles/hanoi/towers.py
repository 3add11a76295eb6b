"""The transfer that a case sets, and what comes of making moves on its three pegs."""

from dataclasses import dataclass

from labjudge.domain.cases import Case
from labjudge.domain.errors import Refusal
from labjudge.domain.text import printable

MAX_DISKS = 20
PEGS = (1, 2, 3)

# Each peg's disks from the bottom up. A disk is its width, from 1.
Towers = dict[int, list[int]]


@dataclass(frozen=True, slots=True)
class Transfer:
    disks: int
    source: int
    target: int

    @property
    def fewest_moves(self) -> int:
        return (1 << self.disks) - 1

    def start(self) -> Towers:
        return {peg: list(range(self.disks, 0, -1)) if peg == self.source else [] for peg in PEGS}

    def to_case(self) -> Case:
        return Case((str(self.disks), str(self.source), str(self.target)))


def transfer_of(case: Case) -> Transfer:
    if len(case.args) != 3:
        raise Refusal("hanoi.arguments", count=len(case.args))
    disks, source, target = case.args
    transfer = Transfer(
        _number(disks, MAX_DISKS, "hanoi.bad_disks"),
        _number(source, len(PEGS), "hanoi.bad_peg"),
        _number(target, len(PEGS), "hanoi.bad_peg"),
    )
    if transfer.source == transfer.target:
        raise Refusal("hanoi.same_peg", peg=transfer.source)
    return transfer


def _number(argument: str, most: int, complaint: str) -> int:
    if argument.isascii() and argument.isdigit() and len(argument) < 10 and 1 <= int(argument) <= most:
        return int(argument)
    raise Refusal(complaint, value=printable(argument[:40]), most=most)


def replay(transfer: Transfer, sources: bytes, targets: bytes) -> tuple[Towers, int]:
    """The pegs just before the first move that cannot be made, or after the last, and how many moves were made.

    Byte k of `sources` and of `targets` is a peg of move k. Lifting a disk and putting it back breaks no rule.
    """
    towers = transfer.start()
    for made, (source, target) in enumerate(zip(sources, targets, strict=True)):
        taken, covered = towers.get(source), towers.get(target)
        if not taken or covered is None or (covered and covered[-1] < taken[-1]):
            return towers, made
        covered.append(taken.pop())
    return towers, len(sources)
