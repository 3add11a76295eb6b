from labjudge.domain.cases import Case
from labjudge.judge.explanation.made_up.bolder import (
    with_another_ending,
    with_larger_numbers,
    with_longer_words,
    with_other_digits,
)


def test_words_grow_alike_within_a_line_unless_the_tests_fix_their_length():
    tests = [Case(stdin=b"abcba 7\nx\n"), Case(stdin=b"no\n")]
    assert next(with_longer_words(tests, tests)).stdin == b"abcba" * 10 + b" 7\nx\n"
    assert list(with_longer_words(tests, tests[:1])) == []


def test_long_runs_of_digits_are_drawn_anew_and_other_numbers_stay():
    made = [case.stdin.split() for case in with_other_digits([Case(stdin=b"2 " + b"9" * 20 + b" " + b"8" * 20)])]
    assert {(count, len(one) == len(other)) for count, one, other in made} == {(b"2", True)}
    assert {one < other for _, one, other in made} == {True, False}
    assert list(with_other_digits([Case(stdin=b"12 34")])) == []


def test_a_lone_number_goes_past_the_tests_but_not_past_a_small_integer():
    made = [int(case.stdin) for case in with_larger_numbers([Case(stdin=b"60\n"), Case(stdin=b"5000\n")])]
    assert 5000 <= min(made) < 20_000 < max(made) <= 32_000
    assert [*with_larger_numbers([Case(stdin=b"12")]), *with_larger_numbers([Case(stdin=b"60 70")])] == []


def test_a_file_that_holds_the_input_changes_with_it():
    def case(text):
        return Case(stdin=text, files=(("data.txt", text), ("other.txt", b"stays")))

    words = [case(b"abc\n"), case(b"no\n")]
    made = [
        next(with_longer_words(words, words)),
        next(with_other_digits([case(b"9" * 20)])),
        next(with_larger_numbers([case(b"60\n")])),
        with_another_ending(case(b"abc\n")),
    ]
    assert made == [case(each.stdin) for each in made]
