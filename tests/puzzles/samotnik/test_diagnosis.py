from dataclasses import replace
from functools import cache
from itertools import combinations, cycle

import pytest

from labjudge.domain.verdicts import Verdict
from labjudge.puzzles.samotnik import Samotnik
from labjudge.puzzles.samotnik.checking import Duplicates
from labjudge.puzzles.samotnik.moves import states_in_place
from tests.fixtures.puzzles import JUMPS, STYLES, bundled_cases, observe, printed, undone

# A flawed program would run into a limit on some of the deeper tests.
CASES = {name: case for name, case in bundled_cases("samotnik").items() if int(case.args[0]) <= 3}
BACKWARDS = tuple(reversed(JUMPS))


@cache
def answer(case):
    return printed(undone(case))


def diagnosis(boards_of, style="clean", duplicates="keep", cases=CASES):
    puzzle = Samotnik(Duplicates(duplicates))
    return puzzle.diagnose(observe(puzzle, cases, answer, lambda case: printed(boards_of(case), style)))


def once(boards):
    return list(dict.fromkeys(boards))


SUBSETS = [left_out for count in range(1, 5) for left_out in combinations(JUMPS, count)]


@pytest.mark.parametrize(("left_out", "style"), list(zip(SUBSETS, cycle(STYLES))))
def test_exactly_the_missing_directions_are_named(left_out, style):
    found = diagnosis(lambda case: undone(case, [jump for jump in BACKWARDS if jump not in left_out]), style)
    assert found.code == "missing_direction"
    assert tuple(jump for jump in JUMPS if jump in found.message.render()) == left_out


@pytest.mark.parametrize("style", ["clean", "crlf, trimmed", "airy"])
@pytest.mark.parametrize(
    ("flaw", "code", "message"),
    [
        ({"near": "*"}, "forward_moves", "forward_moves"),
        ({"extra_moves": 1}, "wrong_depth", "too_deep"),
        ({"extra_moves": -1}, "wrong_depth", "too_shallow"),
        ({"near": ". "}, "off_board", "off_board_between"),
        ({"far": ". "}, "off_board", "off_board_far"),
        ({"near": ". ", "far": ". "}, "off_board", "off_board_both"),
        ({"near": ". ", "far": ". ", "restores": ".."}, "off_board", "off_board_both"),
        ({"near": ". ", "far": ". ", "border": " "}, "off_board", "off_board_both"),
        ({"far": ". ", "border": " "}, "off_board", "off_board_far"),
        ({"far": ". ", "restores": ".."}, "off_board", "off_board_far"),
        ({"far": ". ", "restores": "..", "border": " "}, "off_board", "off_board_far"),
        ({"near": ". ", "restores": ".."}, "off_board", "off_board_between"),
    ],
)
def test_each_flaw_is_named_in_any_order_and_style(flaw, code, message, style):
    found = diagnosis(lambda case: undone(case, BACKWARDS, **flaw), style)
    assert (found.code, found.message.code) == (code, f"samotnik.{message}")


def test_a_program_that_hides_its_pegs_behind_the_spaces_is_off_the_board():
    def masked(row, given):
        return "".join(" " if place == " " else cell for cell, place in zip(row, given, strict=True))

    def program(case):
        return [map(masked, rows, case.stdin.decode().splitlines()) for rows in undone(case, near=". ", far=". ")]

    assert diagnosis(program).code == "off_board"


def test_a_program_that_reads_and_prints_spaces_as_holes_is_off_the_board():
    assert diagnosis(lambda case: undone(replace(case, stdin=case.stdin.replace(b" ", b".")))).code == "off_board"


@pytest.mark.parametrize(
    ("duplicates", "program", "code"),
    [
        ("keep", lambda case: once(undone(case)), "duplicates_dropped"),
        ("once", undone, "duplicates_kept"),
        ("once", lambda case: once(undone(case, BACKWARDS[1:])), "missing_direction"),
        ("either", lambda case: once(undone(case, BACKWARDS[1:])), "missing_direction"),
        ("either", lambda case: undone(case, BACKWARDS[1:]), "missing_direction"),
    ],
)
def test_diagnoses_follow_the_setting(duplicates, program, code):
    assert diagnosis(program, duplicates=duplicates).code == code


@pytest.mark.parametrize(
    "program",
    [
        undone,
        lambda case: [],
        lambda case: undone(case)[:-1],
        lambda case: undone(case) * 2,
        lambda case: once(undone(case, BACKWARDS[1:])),
        lambda case: undone(case, BACKWARDS[1:], far=". "),
        lambda case: undone(case, extra_moves=-2),
        lambda case: undone(case, BACKWARDS[1:] if case.args == ("1",) else BACKWARDS),
        lambda case: [[row.replace(" ", ".") for row in rows] for rows in undone(case)],
        lambda case: undone(case) if case.args != ("0",) else [],
        lambda case: [("Board:", *rows) for rows in undone(case, BACKWARDS[1:])],
    ],
)
def test_a_program_that_no_one_flaw_explains_gets_no_hint(program):
    assert diagnosis(program) is None


def test_there_is_no_hint_when_too_few_tests_ran_to_tell_two_flaws_apart():
    assert diagnosis(lambda case: [], cases={"sample/1": CASES["sample/1"]}) is None


def test_a_test_that_did_not_run_to_its_end_counts_neither_way():
    seen = observe(Samotnik(), CASES, answer, lambda case: printed(undone(case, BACKWARDS[1:])))
    seen[5] = replace(seen[5], result=replace(seen[5].result, verdict=Verdict.TIME_LIMIT, digest=""))
    assert Samotnik().diagnose(seen).code == "missing_direction"


def test_a_slip_of_format_is_read_off_the_first_failing_test():
    found = diagnosis(lambda case: [("Board:", *rows) for rows in undone(case)])
    assert (found.code, found.test) == ("extra_text", "sample/1")


def test_flaws_are_ruled_out_on_shallow_tests_even_if_only_a_deep_one_failed(monkeypatch):
    depths = []

    def recorded(board, moves, *args, **options):
        depths.append(moves)
        return states_in_place(board, moves, *args, **options)

    monkeypatch.setattr("labjudge.puzzles.samotnik.diagnosis.states_in_place", recorded)
    assert diagnosis(lambda case: undone(case) if case.args != ("3",) else []) is None
    assert max(depths) == 1


def crashing_but_for(cases, program):
    """It passes the tests whose answer is empty, runs `program` on `cases`, and crashes on all others."""
    every = bundled_cases("samotnik")
    empty = ("secret/one-move/5-nothing-to-undo", "secret/depth/2-no-pegs", "secret/depth/5-too-many-moves")
    passed = observe(Samotnik(), {name: every[name] for name in empty}, lambda case: b"", lambda case: b"")
    return passed + observe(Samotnik(), {name: every[name] for name in cases}, answer, program)


@pytest.mark.parametrize(("wrong", "most_searches"), [((), 0), (("secret/depth/4-thirteen-moves",), 20)])
def test_deep_tests_are_not_searched_for_every_flaw_when_the_shallow_ones_crashed(monkeypatch, wrong, most_searches):
    deep = []

    def recorded(board, moves, *args, **options):
        deep.extend([moves] * (moves > 2))
        return states_in_place(board, moves, *args, **options)

    monkeypatch.setattr("labjudge.puzzles.samotnik.diagnosis.states_in_place", recorded)
    monkeypatch.setattr("labjudge.puzzles.samotnik.diagnosis.MOST_STEPS", 100_000)
    assert Samotnik().diagnose(crashing_but_for(wrong, lambda case: b"")) is None
    assert len(deep) <= most_searches
