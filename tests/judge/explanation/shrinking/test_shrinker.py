import random
from unittest.mock import Mock

import pytest

from labjudge.judge.explanation.shrinking import parts
from labjudge.judge.explanation.shrinking.shrinker import Shrinker, Trial, gives_away


def rows(text):
    return [line.split() for line in text.splitlines()]


def numbers(count, seed=1):
    chance = random.Random(seed)
    return [str(chance.randint(100, 9999)) for _ in range(count)]


def shrunk(text, valid, fails):
    failing, runs = [text], []

    def attempt(candidate):
        try:
            allowed = candidate.endswith("\n") and valid(rows(candidate))
        except (ValueError, IndexError):
            allowed = False
        if not allowed:
            return Trial.INVALID
        runs.append(candidate)
        if not fails(rows(candidate)):
            return Trial.PASSES
        failing.append(candidate)
        return Trial.FAILS

    Shrinker(text, attempt).shrink()
    assert len(runs) < 200
    return failing[-1]


def negative(lines):
    return any(word[:1] == "-" and word[1:].isdigit() for line in lines for word in line)


def is_list(lines):
    return len(lines) == 2 and len(lines[0]) == 1 and int(lines[0][0]) == len(lines[1]) > 0


def is_table(height, width):
    return lambda lines: height(lines) == len(lines) - 1 > 0 and {len(line) for line in lines[1:]} == {width(lines)}


def first(lines):
    return int(lines[0][0])


LONG = [*numbers(700), "-4711", *numbers(299, seed=2)]
GRID = "\n".join(" ".join(LONG[at : at + 10]) for at in range(650, 750, 10)) + "\n"


@pytest.mark.parametrize(
    ("text", "valid", "smallest"),
    [
        (f"1000\n{' '.join(LONG)}\n", is_list, "1\n-1\n"),
        (f"1000 {' '.join(LONG)}\n", lambda lines: first(lines) == len(lines[0]) - 1, "1 -1\n"),
        ("1000\n" + "\n".join(LONG) + "\n", is_table(first, lambda lines: 1), "1\n-1\n"),
        ("\n".join(LONG) + "\n0\n", lambda lines: lines.index(["0"]) == len(lines) - 1, "-1\n0\n"),
        (f"10 10\n{GRID}", is_table(first, lambda lines: int(lines[0][1])), "1 1\n-1\n"),
        (f"10\n{GRID}", is_table(first, first), "2\n0 0\n-1 0\n"),
        ("3\n5 6 7\n8 -9 10\n", is_table(lambda lines: 2, first), "1\n0\n-1\n"),
        (
            "3\n2\n11 12\n3\n13 -14 15\n1\n16\n",
            lambda lines: (
                len(lines) == 1 + 2 * first(lines)
                and all(is_list(lines[at : at + 2]) for at in range(1, len(lines), 2))
            ),
            "1\n1\n-1\n",
        ),
    ],
    ids=["list", "one line", "lines", "terminator", "table", "square", "two lists", "cases"],
)
def test_a_count_is_kept_true_while_what_it_counts_shrinks(text, valid, smallest):
    assert shrunk(text, valid, negative) == smallest
    assert not gives_away(smallest, text, ())


def test_values_that_must_be_equal_shrink_together():
    assert shrunk("4\n812 977 55 977\n", is_list, lambda lines: len(set(lines[1])) < len(lines[1])) == "2\n0 0\n"


def test_a_large_value_becomes_a_round_one_and_never_the_tests_own():
    assert shrunk("47123\n", bool, lambda lines: first(lines) > 46340) == "50000\n"


def test_an_input_that_must_be_long_is_shown_once_its_values_are_gone():
    text = f"1000\n{' '.join(LONG)}\n"
    left = shrunk(text, is_list, lambda lines: first(lines) > 100)
    assert left == f"101\n{' '.join('0' * 101)}\n"
    assert not gives_away(left, text, ())


def test_equal_items_are_not_taken_out_one_by_one(monkeypatch):
    monkeypatch.setattr(parts, "_keep_words", built := Mock(wraps=parts._keep_words))
    left = shrunk(f"2000\n{' '.join('0' * 2000)}\n", is_list, lambda lines: first(lines) > 1000)
    assert left == f"1001\n{' '.join('0' * 1001)}\n"
    assert built.call_count < 500


def test_an_item_among_equal_ones_is_still_taken_out():
    zeros = "0 " * 20
    left = shrunk(f"{zeros}# {zeros}0\n", bool, lambda lines: lines[0].count("0") == 41)
    assert left == f"{zeros}{zeros}0\n"


def test_words_shrink_too():
    assert shrunk("Kowalski Nowak\n", bool, lambda lines: any(len(word) > 5 for word in lines[0])) == "aaaaaa\n"


@pytest.mark.parametrize(
    ("left", "secret"),
    [("7351\n", True), ("Kowal\n", True), ("3 1 4 1 5 9 2 6 " * 3 + "\n", True), ("push 2\n", False), ("-1\n", False)],
)
def test_what_is_left_of_a_secret_text_must_be_plain_and_short(left, secret):
    assert gives_away(left, "push 7351 Kowalski 3 1 4 1 5 9 2 6\n", {"push"}) is secret
