import pytest

from labjudge.checkers.exact import Exact
from labjudge.domain.cases import Case


@pytest.mark.parametrize("actual", [b"a b\nc\n", b"a b\r\nc\r\n", b"a b\nc"])
def test_only_line_ends_are_forgiven(actual):
    assert Exact().check(Case(), b"a b\nc\n", actual).verdict == "accepted"


@pytest.mark.parametrize(
    ("actual", "code", "line"),
    [
        (b"a b \nc\n", "spacing", 1),
        (b"a b\nc\n\n", "spacing", 3),
        (b"a b\nC\n", "differs", 2),
        (b"a b\n", "ends_early", 2),
        (b"", "ends_early", 1),
        (b"a b\nc\nd\n", "goes_on", 3),
    ],
)
def test_any_other_difference_is_placed_by_its_line(actual, code, line):
    found = Exact().check(Case(), b"a b\nc\n", actual)
    assert (found.verdict, found.message.code, found.message.params) == (
        "wrong_answer",
        f"checker.{code}",
        {"line": line},
    )


def test_a_long_line_is_quoted_around_the_difference():
    detail = Exact().check(Case(), b"x" * 9000 + b"A" + b"x" * 9000, b"x" * 9000 + b"B" + b"x" * 9000).detail.render()
    assert "xAx" in detail
    assert "xBx" in detail
    assert len(detail) < 200


@pytest.mark.parametrize(
    ("expected", "actual", "verdict"),
    [
        (b"\n", b"", "accepted"),
        (b"", b"\r\n", "accepted"),
        (b"\n\n", b"", "wrong_answer"),
        (b"\n", b" ", "wrong_answer"),
    ],
)
def test_one_empty_line_may_lack_its_end_too(expected, actual, verdict):
    assert Exact().check(Case(), expected, actual).verdict == verdict
