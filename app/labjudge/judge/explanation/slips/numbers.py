"""Numbers that have the right value and another spelling."""

import re
from collections.abc import Callable
from decimal import Decimal

from labjudge.judge.explanation.slips.outputs import Output

NUMBER = re.compile(r"(?:(?<![\w.])[-+])?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,4}(?![0-9]))?")
_DECIMAL_COMMA = re.compile(r"(?<=[0-9]),(?=[0-9])")
# Far more than any format prints, and far less than would overflow a Decimal.
_MOST_DIGITS = 2000

Fits = Callable[[str, str], bool]
"""Whether the second is another spelling of the first."""


def respelled(fits: Fits, output: Output) -> Output:
    """With each number as the answer spells it, if all of them fit."""
    wanted, printed = NUMBER.findall(output.expected), NUMBER.findall(output.actual)
    if len(wanted) != len(printed) or wanted == printed:
        return output
    if not _all_fit(fits, wanted, printed):
        # The checker may allow any order, so numbers are also paired by size.
        by_size = sorted(range(len(printed)), key=lambda at: float(printed[at]))
        partners = dict(zip(by_size, sorted(wanted, key=float), strict=True))
        wanted = [partners[at] for at in range(len(printed))]
        if not _all_fit(fits, wanted, printed):
            return output
    spellings = iter(wanted)
    return output.printing(NUMBER.sub(lambda _: next(spellings), output.actual))


def _all_fit(fits: Fits, wanted: list[str], printed: list[str]) -> bool:
    pairs = zip(wanted, printed, strict=True)
    return all(one == other or (len(one) + len(other) <= _MOST_DIGITS and fits(one, other)) for one, other in pairs)


def with_decimal_points(output: Output) -> Output:
    if _DECIMAL_COMMA.search(output.expected):
        return output
    return output.printing(_DECIMAL_COMMA.sub(".", output.actual))


def differs_in_leading_zeros(wanted: str, printed: str) -> bool:
    return wanted[0].isdigit() and wanted.lstrip("0") == printed.lstrip("0")


def differs_in_decimals(wanted: str, printed: str) -> bool:
    return "e" not in (wanted + printed).lower() and _places(wanted) != _places(printed) and rounds_to(wanted, printed)


def rounds_to(wanted: str, printed: str) -> bool:
    """A whole number must be met exactly: 3.4 for 3 is more likely a wrong division than a wrong format."""
    if Decimal(wanted) == Decimal(printed):
        return True
    return 0 < _places(wanted) < _places(printed) and _within_half_a_place(wanted, printed)


def is_rounded_too_much(wanted: str, printed: str) -> bool:
    if not 0 < _places(printed) < _places(wanted):
        return False
    return _within_half_a_place(printed, wanted)


def _places(number: str) -> int:
    return -int(Decimal(number).as_tuple().exponent)


def _within_half_a_place(coarse: str, fine: str) -> bool:
    return abs(Decimal(coarse) - Decimal(fine)) <= Decimal(f"5e{-_places(coarse) - 1}")
