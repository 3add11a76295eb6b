"""Replays a program's moves, and says where they go wrong."""

from dataclasses import replace

from labjudge.checkers.checker import Check
from labjudge.checkers.lines import RIGHT, digest
from labjudge.domain.messages import say
from labjudge.domain.verdicts import Verdict
from labjudge.puzzles.hanoi.drawing import draw_towers
from labjudge.puzzles.hanoi.reading import NO_SUCH_PEG, Reading, has_whole_arrows, read, squeezed
from labjudge.puzzles.hanoi.towers import Transfer, replay

_NOT_DIGITS = bytes(byte for byte in range(256) if byte not in b"0123456789")


def check_moves(transfer: Transfer, expected: bytes, actual: bytes) -> Check:
    # There is only one shortest solution, so a right output needs no replay.
    if expected == actual:
        return Check(Verdict.ACCEPTED, RIGHT)
    tight = squeezed(actual)
    if tight == expected.translate(None, b" ") and has_whole_arrows(actual, tight):
        return Check(Verdict.ACCEPTED, RIGHT)
    reading = read(actual, tight)
    failure = _replay(transfer, reading, digest(tight))
    if reading.other_line is None:
        return failure or Check(Verdict.ACCEPTED, RIGHT)
    quotation = say("hanoi.other_line", number=reading.other_line[0], line=reading.other_line[1])
    if failure is None and reading.has_text:
        return Check(Verdict.FORMAT_ERROR, digest(tight), say("hanoi.text"), quotation, slip="extra_text")
    if failure is None or actual.translate(None, _NOT_DIGITS) == expected.translate(None, _NOT_DIGITS):
        return Check(Verdict.FORMAT_ERROR, digest(tight), say("hanoi.notation"), quotation)
    if reading.may_hide_moves or not reading.sources:
        return Check(Verdict.WRONG_ANSWER, digest(tight), say("hanoi.unreadable"), quotation)
    return replace(
        failure, detail=say("hanoi.both", first=failure.detail, second=quotation) if failure.detail else quotation
    )


def _replay(transfer: Transfer, reading: Reading, output_digest: str) -> Check | None:
    """None if the moves are the shortest solution."""
    towers, made = replay(transfer, reading.sources, reading.targets)
    wrong = Check(Verdict.WRONG_ANSWER, output_digest)
    if made < len(reading.sources):
        number, source, target = made + 1, reading.sources[made], reading.targets[made]
        if NO_SUCH_PEG in (source, target):
            return replace(wrong, message=say("hanoi.no_such_peg", number=number))
        if towers[source]:
            message = say("hanoi.covers_smaller", number=number)
            disks = {"larger": towers[source][-1], "smaller": towers[target][-1]}
            detail = say("hanoi.the_covering_move", source=source, target=target, **disks)
        else:
            message = say("hanoi.takes_nothing", number=number)
            detail = say("hanoi.the_empty_move", source=source, target=target)
        figure = draw_towers(say("hanoi.before_move", number=number), towers, marked=(source, target))
        return replace(wrong, message=message, detail=detail, figures=(figure,), slip="illegal_move")
    if (arrived := len(towers[transfer.target])) < transfer.disks:
        detail = say("hanoi.arrived", arrived=arrived, disks=transfer.disks, target=transfer.target)
        astray = tuple(peg for peg, disks in towers.items() if disks and peg != transfer.target)
        figure = draw_towers(say("hanoi.at_the_end"), towers, marked=astray)
        return replace(
            wrong, message=say("hanoi.stops", count=made), detail=detail, figures=(figure,), slip="unfinished"
        )
    if made > transfer.fewest_moves:
        detail = say("hanoi.fewest", count=made, disks=transfer.disks, fewest=transfer.fewest_moves)
        message = say("hanoi.spare_moves", count=made - transfer.fewest_moves)
        return replace(wrong, message=message, detail=detail, slip="not_shortest")
    return None
