"""Judges the two numbers, each by itself."""

from labjudge.checkers.checker import Check
from labjudge.checkers.lines import RIGHT, digest, quoted
from labjudge.domain.cases import Case
from labjudge.domain.messages import Message, say
from labjudge.domain.verdicts import Verdict
from labjudge.puzzles.jigsaw.drawing import draw_layout
from labjudge.puzzles.jigsaw.reading import numbers_in
from labjudge.puzzles.jigsaw.sea import assemble
from labjudge.puzzles.jigsaw.tiles import tiles_of

CORNERS, ROUGHNESS = PARTS = ("corners", "roughness")

_LONGEST_NUMBER = 20


def check_numbers(case: Case, expected: bytes, actual: bytes) -> Check:
    right, printed = expected.decode(errors="replace").split(), numbers_in(actual)
    if printed == right:
        return Check(Verdict.ACCEPTED, RIGHT, parts=PARTS)
    shown = [quoted(number.encode()) for number in printed[:6]] + ["…"] * (len(printed) > 6)
    detail = (
        say("jigsaw.expected_got", expected=right, actual=shown) if shown else say("jigsaw.expected", expected=right)
    )
    parts = _right_parts(right, printed)
    output_digest = _digest(printed)
    if len(printed) > len(PARTS) and set(right) <= set(printed):
        return Check(Verdict.FORMAT_ERROR, output_digest, say("jigsaw.too_many"), detail, parts=parts)
    if printed == right[::-1]:
        message = say("jigsaw.swapped")
    elif len(printed) == len(PARTS):
        message = Message(f"jigsaw.only_{parts[0]}" if parts else "jigsaw.both_wrong")
    else:
        message = say("jigsaw.too_many") if len(printed) > len(PARTS) else say("jigsaw.too_few", count=len(printed))
    figures = () if CORNERS in parts else (draw_layout(assemble(tiles_of(case))),)
    return Check(Verdict.WRONG_ANSWER, output_digest, message, detail, figures=figures, parts=parts)


def _right_parts(right: list[str], printed: list[str]) -> tuple[str, ...]:
    if printed[:1] == right[:1]:
        return (CORNERS,)
    # Listing many guesses earns nothing.
    return (ROUGHNESS,) if len(printed) <= len(PARTS) and printed[-1:] == right[-1:] else ()


def _digest(printed: list[str]) -> str:
    """One or two numbers are their own digest, which lets `diagnose` read them."""
    if len(printed) <= len(PARTS) and all(len(number) <= _LONGEST_NUMBER for number in printed):
        return "=" + ",".join(printed)
    return digest(",".join(printed).encode())


def numbers_of(output_digest: str) -> list[str]:
    """None of them, if there were too many or they were too long."""
    return output_digest[1:].split(",") if output_digest.startswith("=") else []
