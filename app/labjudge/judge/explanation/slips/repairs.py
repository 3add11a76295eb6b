"""The slips that can be undone, each with its repair. A name is also that of its message."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import accumulate

from labjudge.judge.explanation.slips import numbers
from labjudge.judge.explanation.slips.outputs import Output, Repair

# A terminal's escape sequences, control characters, the byte order mark, and bytes that are no UTF-8.
_UNPRINTABLE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f\ufeff\udc80-\udcff]")
_BLANK_LINE = re.compile(r"(?m)^[ \t]++(?:\n|\Z)")
_PUNCTUATION = ",;[](){}'\""
_FULL_STOP = re.compile(r"(?m)[.!]$")


@dataclass(frozen=True, slots=True)
class Slip:
    code: str
    name: str
    repair: Repair
    spares_no_test: bool = False
    """On a few tests it could be a coincidence, so it is named only if all tests fail."""


def _printable(output: Output) -> Output:
    if _UNPRINTABLE.search(output.expected):
        return output
    return output.printing(_UNPRINTABLE.sub("", output.actual))


def _without_stray_punctuation(output: Output) -> Output:
    stray = {ord(sign): " " for sign in _PUNCTUATION if sign not in output.expected}
    actual = output.actual.translate(stray)
    if not _FULL_STOP.search(output.expected) and any(map(str.isalnum, output.expected)):
        actual = _FULL_STOP.sub("", actual)
    return output if actual == output.actual else _evenly_spaced(output.printing(actual))


def _both(change: Callable[[str], str]) -> Repair:
    return lambda output: output.with_both(change)


def _each_line(change: Callable[[str], str]) -> Repair:
    return _both(lambda text: "\n".join(map(change, text.split("\n"))))


def _single_spaces(text: str) -> str:
    return " ".join(text.split())


def _without_empty_lines(text: str) -> str:
    return "\n".join(filter(None, text.split("\n")))


_evenly_spaced = _each_line(_single_spaces)
_no_empty_lines = _both(_without_empty_lines)


def _in_blocks(output: Output) -> Output:
    """Blocks in any order that were run together, cut to the height of the answer's first."""
    height = output.expected.strip("\n").partition("\n\n")[0].count("\n") + 1
    lines = _without_empty_lines(output.actual).split("\n")
    return output.printing("".join("\n".join(lines[at : at + height]) + "\n\n" for at in range(0, len(lines), height)))


def _separated_alike(output: Output) -> Output:
    """`12 3` for `1 23` has other numbers, so separators may be missing or extra, but not both."""
    one, other = (set(accumulate(map(len, text.split()))) for text in (output.expected, output.actual))
    return output.with_both(lambda text: "".join(text.split())) if one <= other or other <= one else output


def _sorted_lines(output: Output) -> Output:
    if output.expected.strip().count("\n\n") != output.actual.strip().count("\n\n"):
        return output
    return output.with_both(lambda text: "\n".join(sorted(text.removesuffix("\n").split("\n"))))


def _sorted_words(output: Output) -> Output:
    """A drawing has no values that could be out of order."""
    if not any(map(str.isalnum, output.expected)):
        return output
    return output.with_both(lambda text: " ".join(sorted(text.split())))


UNPRINTABLE = (Slip("unprintable", "unprintable", _printable),)
NUMBER_FORMAT = (
    Slip("number_format", "leading_zeros", partial(numbers.respelled, numbers.differs_in_leading_zeros)),
    Slip("number_format", "decimals", partial(numbers.respelled, numbers.differs_in_decimals)),
    Slip("number_format", "decimals", partial(numbers.respelled, numbers.is_rounded_too_much), spares_no_test=True),
    Slip("number_format", "decimal_comma", numbers.with_decimal_points),
    Slip("number_format", "notation", partial(numbers.respelled, numbers.rounds_to)),
)
LETTER_CASE = (Slip("letter_case", "letter_case", _both(str.lower)),)
PUNCTUATION = (Slip("wording", "punctuation", _without_stray_punctuation),)
# The narrowest first, as each of the later ones also mends what some earlier ones do.
SPACING = (
    Slip("spacing", "blank_lines", lambda output: output.printing(_BLANK_LINE.sub("", output.actual))),
    Slip("spacing", "line_end_spaces", _each_line(lambda line: line.rstrip(" \t"))),
    Slip("spacing", "empty_lines", _no_empty_lines),
    Slip("spacing", "empty_lines", _in_blocks),
    Slip("spacing", "indentation", _each_line(lambda line: line.lstrip(" \t"))),
    Slip("spacing", "spaces", _evenly_spaced),
    Slip("spacing", "spaces_and_empty_lines", lambda output: _no_empty_lines(_evenly_spaced(output))),
    Slip("spacing", "line_breaks", _both(_single_spaces)),
    Slip("spacing", "separators", _separated_alike),
)
ORDER = (Slip("order", "order_of_lines", _sorted_lines), Slip("order", "order_of_values", _sorted_words))
