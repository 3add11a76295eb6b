import pytest
from hypothesis import given
from hypothesis import strategies as st

from labjudge.checkers.exact import Exact
from labjudge.checkers.marking import mark_differences
from labjudge.checkers.tokens import Tokens
from labjudge.checkers.trimmed import Trimmed
from labjudge.checkers.unordered import UnorderedBlocks, UnorderedLines
from labjudge.domain.cases import Case
from labjudge.domain.marks import pieces
from labjudge.domain.text import excerpt
from labjudge.domain.verdicts import Verdict


def bracketed(checker, expected, actual, limit=2000):
    shown = excerpt(expected, limit), excerpt(actual, limit)
    marks = mark_differences(checker, *shown)
    return marks and tuple(
        "".join(f"[{piece}]" if marked else piece for piece, marked in pieces(each.text, spans))
        for each, spans in zip(shown, (marks.expected, marks.actual), strict=True)
    )


@pytest.mark.parametrize(
    ("checker", "expected", "actual"),
    [
        (Exact(), "* *\n*\n", "* *[ ]\n*[ ]"),
        (Exact(), "[M]ean: 2.33\n", "[m]ean: 2.33[33]\n"),
        (Exact(), "1\n2\n", "[Give N:\n]1\n2\n"),
        (Exact(), "5\n", "[How many? ]5\n"),
        (Exact(), "1\n", "1\n[\n]"),
        (Exact(), "1\n[2\n]", "1\n"),
        (Trimmed(), "a\n[ ]b\n", "a  \nb \n"),
        (Trimmed(), "a\nb\n", "a\n[\n]b\n"),
        (Tokens(), "1 2 [3]\n", "1\n2\n[4]"),
        (Tokens(ignore_case=True, float_tolerance=0.1), "YES 1.0 [2]\n", "yes 1.01 [3]\n"),
        (UnorderedLines(), "a\nb\n[c]\n", "b \na\n[a]\n"),
    ],
)
def test_only_what_the_checker_minds_is_marked(checker, expected, actual):
    plain = (text.replace("[", "").replace("]", "").encode() for text in (expected, actual))
    assert bracketed(checker, *plain) == (expected, actual)


def test_the_place_where_an_excerpt_was_cut_is_no_difference():
    assert bracketed(Tokens(), b"10 20 30 40 50 6", b"10   20   30   40 50 7", limit=11) is None


PIECES = st.lists(st.sampled_from([b"a", b"1", b" ", b"\t", b"\n", b"\xff"])).map(b"".join)


@given(st.sampled_from([Exact(), Trimmed(), Tokens(), Tokens(space_sensitive=True), UnorderedLines()]), PIECES, PIECES)
def test_marks_leave_the_text_whole(checker, expected, actual):
    if marked := bracketed(checker, expected, actual):
        assert [text.replace("[", "").replace("]", "") for text in marked] == [
            excerpt(expected).text,
            excerpt(actual).text,
        ]


def test_an_extra_block_is_marked_against_the_nearest_missing_one_which_is_drawn():
    expected = b"xx\nxx\n\nyy\nyy\n\nab\ncd\n\n"
    figures = UnorderedBlocks().check(Case(), expected, b"ab\ncZ\n").figures
    assert [(figure.rows, figure.marks) for figure in figures] == [
        (("ab", "cd"), ()),
        (("xx", "xx"), ()),
        (("ab", "cZ"), ((1, 1),)),
    ]


@pytest.mark.parametrize(
    ("actual", "right"),
    [
        (b"a b \t\r\n c", True),
        (b"a b\n c  ", True),
        (b"a  b\n c\n", False),
        (b"a b\nc\n", False),
        (b"a b\n c\n\n", False),
    ],
)
def test_trimmed_forgives_only_spaces_at_line_ends(actual, right):
    assert (Trimmed().check(Case(), b"a b\n c \n", actual).verdict is Verdict.ACCEPTED) == right
