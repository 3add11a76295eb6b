from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.second_opinion import is_true_of_hanoi
from labjudge.domain.cases import Case
from labjudge.domain.errors import Refusal
from labjudge.domain.reports import Diagnosis
from labjudge.puzzles.hanoi import Hanoi
from labjudge.puzzles.hanoi.towers import transfer_of
from tests.fixtures.puzzles import bundled_cases, observe

THREE = Case(("3", "1", "3"))


def shortest(disks, source, target):
    spare = 6 - source - target
    return [*shortest(disks - 1, source, spare), (source, target), *shortest(disks - 1, spare, target)] if disks else []


def written(moves, form="{} --> {}\n"):
    return "".join(form.format(*move) for move in moves).encode()


def answer(case):
    return written(shortest(*map(int, case.args)))


def check(actual, case=THREE):
    return Hanoi().check(case, answer(case), actual)


RIGHT = shortest(3, 1, 3)


@pytest.mark.parametrize("form", ["\n{} --> {}", "{}-->{}\r\n", "  {}\t-->   {} \n \n\n", "\r\n{}--> {}"])
def test_empty_lines_and_spacing_do_not_count(form):
    assert check(written(RIGHT, form)).verdict == "accepted"


@pytest.mark.parametrize(
    "form", ["{} -> {}\n", "{} - -> {}\n", "{} {}\n", "{} --> {} ", "{} --> {}", "from {} to {}\n"]
)
def test_the_right_moves_in_another_notation_are_a_format_error(form):
    found = check(written(RIGHT, form))
    assert (found.verdict, found.slip, found.message.code) == ("format_error", None, "hanoi.notation")


@pytest.mark.parametrize(
    ("actual", "line"),
    [
        (b"Solution for 3 disks:\n" + written(RIGHT), 1),
        (written(RIGHT, "\n{} --> {}") + b"Done", 8),
        (written(RIGHT) + b"7\n", 8),
        (written(RIGHT, "Move {} --> {}\n"), 1),
    ],
)
def test_the_right_moves_among_text_are_a_format_error_that_quotes_it(actual, line):
    found = check(actual)
    assert (found.verdict, found.slip, found.detail.params["number"]) == ("format_error", "extra_text", line)


@pytest.mark.parametrize(
    ("moves", "slip", "says"),
    [
        ([(1, 3), (1, 3)], "illegal_move", "Move 2 puts a larger disk on a smaller one."),
        ([(2, 3)], "illegal_move", "Move 1 takes a disk from an empty peg."),
        ([*RIGHT, (1, 2)], "illegal_move", "Move 8 takes"),
        ([], "unfinished", "after 0 legal moves"),
        (RIGHT[:-1], "unfinished", "after 6 legal moves"),
        (shortest(3, 1, 2), "unfinished", "after 7 legal moves"),
        ([*RIGHT, (3, 1)], "unfinished", "after 8 legal moves"),
        ([(1, 2), (2, 1), *RIGHT], "not_shortest", "2 moves more"),
        ([(1, 1), *RIGHT], "not_shortest", "1 move more"),
        ([(1, 0)], None, "Move 1 names a peg that does not exist"),
        ([(1, 3), (11, 2)], None, "Move 2 names a peg that does not exist"),
    ],
)
def test_the_replay_names_the_first_fault(moves, slip, says):
    found = check(written(moves))
    assert (found.verdict, found.slip) == ("wrong_answer", slip)
    assert says in found.message.render()


def test_moves_that_could_not_be_read_make_no_diagnosis():
    assert check(b"1 -> 3\n1 --> 2\n").slip is None
    assert check(b"Here we go\n1 --> 2\n").slip == "unfinished"


def test_the_pegs_are_drawn_as_they_stood_before_the_illegal_move():
    [figure] = check(written([(1, 3), (1, 3)])).figures
    assert figure.rows == (
        "   |       |       |   ",
        "   |       |       |   ",
        " =====     |       |   ",
        "=======    |      ===  ",
        "-----------------------",
        "   1       2       3   ",
    )
    assert figure.marks == ((2, 3), (3, 19))


def test_twenty_disks_are_drawn_narrow():
    [figure] = Hanoi().draw(Case(("20", "2", "1")))
    assert figure.rows[20] == " |  20   | "


@given(st.lists(st.sampled_from(list(permutations((1, 2, 3), 2))), max_size=4), st.integers(0, 7), st.integers(0, 2))
def test_the_replay_agrees_with_an_independent_one(moves, at, dropped):
    moves = [*RIGHT[:at], *moves, *RIGHT[at + dropped :]]
    found = check(written(moves))
    assert (found.verdict == "accepted") == (moves == RIGHT)
    assert moves == RIGHT or is_true_of_hanoi(Diagnosis(found.slip, found.message), THREE, written(moves))


@given(st.lists(st.sampled_from([b"1", b"2", b"3", b"4", b"-->", b"-", b" ", b"\n", b"\r", b"\xff", b"1 --> 2\n"])))
def test_any_output_gets_a_verdict_and_a_sentence(parts):
    found = check(b"".join(parts), Case(("1", "1", "2")))
    if found.verdict == "accepted":
        assert b"".join(b"".join(parts).split()) == b"1-->2"
    else:
        assert found.message.render("pl")


def test_the_diagnosis_is_read_off_the_first_failing_test():
    cases = {name: case for name, case in bundled_cases("hanoi").items() if transfer_of(case).disks < 9}
    seen = observe(Hanoi(), cases, answer, lambda case: written(shortest(int(case.args[0]), 1, 3)))
    found = Hanoi().diagnose(seen)
    assert (found.code, found.test) == ("illegal_move", "sample/2")
    assert "Move 1 takes a disk from an empty peg." in found.message.render()


def test_the_tests_cover_every_pair_of_pegs_with_odd_and_even_towers_and_twenty_disks():
    transfers = [transfer_of(case) for case in bundled_cases("hanoi").values()]
    assert len({(transfer.disks % 2, transfer.source, transfer.target) for transfer in transfers}) == 12
    assert {1, 20} <= {transfer.disks for transfer in transfers}


def test_the_search_is_offered_the_fewest_disks_first():
    assert [Hanoi().size(case) for case in Hanoi().fresh()][:7] == [(1,)] * 6 + [(2,)]
    assert Case(("10", "1", "3")) in Hanoi().fresh()
    assert [case.args for case in Hanoi().smaller(THREE)] == [("1", "1", "3"), ("2", "1", "3")]


@pytest.mark.parametrize(
    ("args", "says"),
    [
        ("3 1", "three arguments"),
        ("0 1 2", "“0”"),
        ("21 1 2", "to 20"),
        ("9" * 9999 + " 1 2", "to 20"),
        ("3 A 2", "“A”"),
        ("3 2 2", "both are 2"),
    ],
    ids=range(6),
)
def test_bad_arguments_are_refused_with_their_cause(args, says):
    with pytest.raises(Refusal, match=says):
        Hanoi().validate(Case(tuple(args.split())))
