import pytest

from labjudge.judge.explaining import explain
from labjudge.judge.verify import verify
from labjudge.problems.loading import open_problem
from tests.fixtures.kinds import hand_in, source_of
from tests.fixtures.problem_folders import refusal_of

RIGHT = {
    "a.c": r"""#include <stdio.h>
int main(void) { int a, b; printf("a = "); scanf("%d", &a); printf("b = "); scanf("%d", &b);
printf("Area: %d", a * b); getchar(); getchar(); }""",
    "a.cpp": r"""#include <iostream>
int main() { std::ios::sync_with_stdio(false); int a, b; std::cout << "Side 1? "; std::cin >> a;
std::cout << "Side 2? "; std::cin >> b; std::cout << "Area: " << a * b << "\n"; }""",
    "a.pas": """uses crt; var a, b: longint; begin clrscr; write('Podaj a '); read(a); write('Podaj b '); readln(b);
writeln('Area: ', a * b); writeln('Nacisnij dowolny klawisz'); readkey end.""",
    "A.java": """public class A { public static void main(String[] x) { var in = new java.util.Scanner(System.in);
System.out.println("Enter the width"); int a = in.nextInt(); System.out.print("Height: "); int b = in.nextInt();
System.out.println("Area: " + a * b); } }""",
    "all_at_once.py": "print('Sides', end='')\na, b = map(int, open(0).read().split())\nprint('Area:', a * b)",
}


@pytest.mark.parametrize("name", RIGHT)
def test_each_language_may_word_its_own_prompts_for_values_on_one_line_or_two(kind, name):
    folder = kind("prompts", {"sample/2.in": "5 6\n", "first.c": RIGHT["a.c"], "problem.toml": _by("first.c")})
    assert [test.verdict for test in hand_in(folder, {name: RIGHT[name]}).tests] == ["accepted"] * 2


def _by(reference):
    return f'prompts = "ignore"\nreference = "{reference}"'


def test_a_plain_line_may_ask_and_a_last_pause_gets_its_enter(kind, tier):
    program = "a = int(input())\nprint('And the other side')\nprint('Area:', a * int(input()))\ninput('Press Enter')"
    assert hand_in(kind("prompts"), {"a.py": program}).verdict == "accepted"


def test_a_report_shows_the_session_and_slips_are_read_off_the_answer_alone(kind):
    folder, program = kind("prompts"), {"a.py": "print('AREA:', int(input('w? ')) * int(input('h? ')))"}
    report = hand_in(folder, program)
    seen = report.tests[0].evidence
    assert (seen.session.text, seen.actual.text) == ("w? 3\nh? 4\nAREA: 12\n", "AREA: 12\n")
    assert explain(open_problem(folder), source_of(folder, program), report).diagnosis.code == "letter_case"


def test_a_sample_is_shown_as_a_session(kind):
    assert b"Width: 3\nHeight: 4\nArea: 12\n" in open_problem(kind("prompts")).statement("en").content


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"reference/accepted/solution.py": "input(); print(input('and then '))"}, "a prompt or an answer"),
        ({"secret/3.in": "1\n" * 10_001}, "word by word"),
    ],
)
def test_verify_names_what_cannot_be_told_apart_or_typed(kind, files, words):
    assert words in verify(open_problem(kind("prompts", files))).findings[0].render("en")


def test_a_misspelt_value_is_refused(kind):
    assert "ignore" in refusal_of(kind("prompts", {"problem.toml": 'prompts = "ignored"'}))
