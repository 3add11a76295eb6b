import re
from itertools import islice

import pytest

from labjudge.domain.cases import Case
from labjudge.judge.explanation.made_up.inputs import made_up


def texts(*tests):
    found = [case.stdin.decode() for case in islice(made_up([Case(stdin=test.encode()) for test in tests]), 200)]
    assert len(set(found)) == len(found) >= 20
    assert not set(found) & set(tests)
    return found


def test_a_count_still_counts_and_the_list_takes_other_lengths():
    found = [text.split() for text in texts("3\n4 9 2\n", "4\n1 2 3 40\n")]
    assert all(int(count) == len(items) for count, *items in found)
    assert {len(words) - 1 for words in found} == set(range(1, 9))


def test_the_sizes_of_a_matrix_stay():
    for text in texts("2 3\n1 2 3\n4 5 6\n", "1 2\n7 8\n"):
        sizes, *rows = text.splitlines()
        assert sizes == f"{len(rows)} {len(rows[0].split())}"


@pytest.mark.parametrize(
    ("tests", "form"),
    [
        pytest.param(("4 2", "5 3"), r"[1-9]\d* [1-9]\d*", id="no zero or minus that no test has"),
        pytest.param(("5 7 0\n", "1 2 3 0\n"), r"([1-9]\d* )+0\n", id="a sentinel"),
        pytest.param(("8 + 1", "9 - 3 + 2"), r"\d+( [-+] \d+)*", id="a sum"),
        pytest.param(("ACGT\n", "GGA\n"), r"[ACGT]+\n", id="an alphabet"),
        pytest.param(("push 1\npop\n", "push 7\npush 2\npop\n"), r"((push \d+|pop)\n)+", id="commands"),
        pytest.param(("007 120", "5 3"), r"\d{3} \d{3}|\d \d", id="digits as text"),
    ],
)
def test_what_all_tests_have_in_common_is_kept(tests, form):
    assert [text for text in texts(*tests) if not re.fullmatch(form, text)] == []


def test_one_negative_number_leads_to_inputs_with_nothing_else():
    assert any(re.fullmatch(r"-\d+ -\d+ -\d+", text) for text in texts("1 2 3", "-1 3 1"))


def test_arguments_and_a_copy_of_the_input_change_too():
    assert next(made_up([Case(args=("4", "17"))])).args != ("4", "17")
    case = next(made_up([Case(stdin=b"4 17", files=(("in.txt", b"4 17"), ("words.txt", b"a")))]))
    assert case.files == (("in.txt", case.stdin), ("words.txt", b"a"))


def test_they_are_the_same_every_time():
    assert texts("ab 1", "c 25") == texts("ab 1", "c 25")


def test_nothing_is_made_of_nothing():
    assert list(made_up([Case(), Case(stdin=b" \n")])) == []
