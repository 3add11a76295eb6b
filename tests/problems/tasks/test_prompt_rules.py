import re

import pytest

from labjudge.domain.cases import Produced
from labjudge.problems.tasks.prompt_rules import Session, Turn, learn

AT_THE_END = learn(Produced(answer, session=b"n: 7\n" + answer) for answer in (b"prime\n", b"not prime\n"))
AS_IT_READS = learn([Produced(b"Even:\n4 is even\n", session=b"? 4\nEven:\n4 is even\n? 5\n")])
IN_WORDS = learn([Produced(b"The largest number is 5\n", session=b"? 5\nThe largest number is 5\n")])
WITH_GAPS = learn([Produced(b"4\n\n5\n", session=b"? 4\n4\n\n? 5\n5\n")])


def session(shown, known):
    """What was typed stands in braces, which are empty for a read at the end of the input."""
    *parts, ending = re.split(r"\{([^}]*)\}", shown)
    return Session([Turn(*each) for each in zip(parts[::2], parts[1::2], strict=True)], ending, True, known)


@pytest.mark.parametrize(
    ("shown", "known", "judged"),
    [
        ("Hello!\n1. Test\nn = {7\n}prime\n", AT_THE_END, "prime\n"),
        ("a: {3 }b (1-9): {4\n}prime\n", AT_THE_END, "prime\n"),
        ("First\n{3\n}Now the second one\n{4\n}prime\n", AT_THE_END, "prime\n"),
        ("{3\n}Now the others,\none on each line.\n{4\n}prime\n", AT_THE_END, "prime\n"),
        ("{2\n}1. {3\n}2. {4\n}prime\n", AT_THE_END, "prime\n"),
        ("{1\n}Number 1 {4\n}The largest number is 4\n", IN_WORDS, "The largest number is 4\n"),
        ("a: {3\n}\nb: {4\n}prime\n", AT_THE_END, "prime\n"),
        ("a: {4\n}4\n\nb: {5\n}5\n", WITH_GAPS, "4\n\n5\n"),
        ("{7\n}prime{}", AT_THE_END, "prime"),
        ("{7\n}prime\n\nPress any key...", AT_THE_END, "prime\n\n"),
        ("{7\n}prime\nAgain? (y/n) {}", AT_THE_END, "prime\n"),
        ("prime\n{}", AT_THE_END, "prime\n"),
        ("1. Go\n2. Quit\n> {4\n}4 is even\n1. Go\n2. Quit\n> {}", AS_IT_READS, "4 is even\n"),
        ("Next: {4\n}16Next: {}", AS_IT_READS, "16"),
        ("{5\n}Podaj liczbę\n{4\n}Even:\n{}4 is even\n", AS_IT_READS, "Even:\n4 is even\n"),
        ("Even:\nn: {4\n}4 is even\n", AS_IT_READS, "Even:\n4 is even\n"),
        ("{why? }WHY? {so\n}SO\n", AS_IT_READS, "WHY? SO\n"),
    ],
)
def test_prompts_go_and_answers_stay(shown, known, judged):
    assert session(shown, known).without_prompts() == judged


@pytest.mark.parametrize(
    ("shown", "known", "judged"),
    [
        ("n: {7\n}not prime\n{}", AT_THE_END, "not prime\n"),
        ("n: {7\n}not {}prime\n", AT_THE_END, "not prime\n"),
        ("n: {7\n}not {8\n}prime\n", AT_THE_END, "not prime\n"),
        ("n: {7\n}prime\nnot prime\n{}", AT_THE_END, "prime\nnot prime\n"),
        ("n: {7\n}prime\nmaybe\n{}", AT_THE_END, "prime\nmaybe\n"),
        ("n: {7\n}49\n{8\n}prime\n", AT_THE_END, "49\nprime\n"),
        ("n: {7\n}49 {8\n}prime\n", AT_THE_END, "49 prime\n"),
        ("n: {7\n}prime {8\n}not prime\n", AT_THE_END, "prime not prime\n"),
        ("n: {7\n}Prime!\n{8\n}not prime\n", AT_THE_END, "Prime!\nnot prime\n"),
        ("n: {3\n}3 is even\nn: {4\n}4 is even\n", AS_IT_READS, "3 is even\n4 is even\n"),
        ("n: {3\n}odd one\n{4\n}4 is even\n", AS_IT_READS, "odd one\n4 is even\n"),
    ],
)
def test_a_wrong_answer_does_not_pass_for_a_prompt(shown, known, judged):
    assert session(shown, known).without_prompts() == judged


def test_the_references_unfinished_words_are_in_doubt():
    assert session("a: {3\n}and b {4\n}7\n", None).doubtful_line() == "and b "
    assert session("a {3\n}9 {4\n}16 \nb: {5\n}done", None).doubtful_line() is None
