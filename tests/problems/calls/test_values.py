import pytest

from labjudge.domain.cases import Case
from labjudge.domain.errors import JudgeFailure
from labjudge.domain.verdicts import Verdict
from labjudge.problems.calls.values import Values


def check(expected, actual, test="f(1)", **options):
    return Values(**options).check(Case(stdin=test.encode()), f"{expected}\n".encode(), f"{actual}\n".encode())


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        ("3.0", "3"),
        ("[3, {'a': (1.0,)}]", "[3.0, {'a': (1,)}]"),
        ("{1, 2, {3}}", "{{3}, 2.0, 1}"),
        ("{'a': 1, 'b': 2}", "{'b': 2, 'a': 1}"),
        ("0.3", "0.30000000000000004"),
        ("0.0", "5e-17"),
        ("[nan, -inf, 1]", "[nan, -inf, 1.0]"),
        ('"a"', "'a'"),
    ],
)
def test_equal_data_is_accepted_however_it_is_written(expected, actual):
    assert check(expected, actual).verdict is Verdict.ACCEPTED


@pytest.mark.parametrize(
    ("expected", "actual", "slip"),
    [
        ("True", "1", None),
        ("[0]", "[False]", None),
        ("1000000000000000001", "1e+18", None),
        ("10000000000.5", "10000000000", None),
        ("6.6e-34", "0.0", None),
        ("1.5", "1" + "0" * 400, None),
        ("[1, 2]", "[2, 1]", None),
        ("[1]", "[" * 5000, None),
        ("[1]", "[" + "1," * 100_000 + "]", None),
        ("{1: 2}", "{**{1: 2}}", None),
        ("1\n2", "1", None),
        ("1", "1\n1", None),
        ("3", r"'\ud800'", None),
        ("3", repr("9" * 400 + "+2j"), None),
        ("3", "None", "returns_none"),
        ("True", "'True'", "returns_text"),
        ("[1, 2]", "(1, 2)", "list_or_tuple"),
        ("3", "<Anything object>", "not_plain_data"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_other_data_is_refused_and_a_slip_is_named(expected, actual, slip):
    refused = check(expected, actual)
    assert (refused.verdict, refused.slip) == (Verdict.WRONG_ANSWER, slip)
    assert refused.message.render("pl") != str(refused.message)


def test_a_tolerance_is_the_problems_choice():
    assert check("[3.14159]", "[3.1416]").verdict is Verdict.WRONG_ANSWER
    assert check("[3.14159]", "[3.1416]", float_tolerance=1e-4).verdict is Verdict.ACCEPTED


def test_a_call_is_quoted_only_where_its_place_among_the_values_is_sure():
    test = "f(0)\nfor n in (1, 2):\n    f(n)\nf(3)\n"
    assert str(check("0\n1\n2\n3", "9\n1\n2\n3", test).detail) == "`f(0)` gave 9, expected 0."
    assert str(check("0\n1\n2\n3", "0\n9\n2\n3", test).detail) == "Value number 2 is 9, expected 1."


@pytest.mark.parametrize("argument", [hex(2**16_000), "+".join("1" * 900)], ids=["long number", "long sum"])
def test_a_call_that_python_cannot_write_out_is_told_by_its_number(argument):
    assert str(check("1", "2", f"f({argument})\n").detail) == "Value number 1 is 2, expected 1."
    assert check("[1]", "[2]", f"items = [{argument}]\nitems\n").verdict is Verdict.WRONG_ANSWER


def test_a_changed_argument_is_named_only_if_the_reference_leaves_it():
    test = "items = [2, 1]\nf(items)\nitems\n"
    assert check("1\n[2, 1]", "1\n[1, 2]", test).slip == "changes_argument"
    assert check("1\n[1, 2]", "1\n[2, 1]", test).slip is None


def test_an_answer_that_is_no_plain_data_would_match_any_such_object():
    with pytest.raises(JudgeFailure, match="not plain data"):
        check("<generator object>", "<generator object>")
