import pytest

from labjudge.judge.verify import verify
from labjudge.problems.loading import open_problem
from tests.fixtures.kinds import hand_in
from tests.fixtures.problem_folders import graded, refusal_of

# Each guesses the sample's 7 at once. FLUSH stands where the flush belongs.
GUESSES = {
    "a.c": (
        '#include <stdio.h>\nint main() { char s[99]; fgets(s, 99, stdin); puts("7"); FLUSH fgets(s, 99, stdin); }',
        "fflush(stdout);",
    ),
    "a.cpp": (
        "#include <iostream>\nint main() { std::string s; std::cin.tie(0); std::cin >> s >> s;"
        ' std::cout << "7\\n" FLUSH; std::cin >> s; }',
        "<< std::flush",
    ),
    "a.pas": ("begin readln; writeln(7); FLUSH readln end.", "flush(output);"),
    "a.py": ("import sys\nsys.stdin.readline(); print(7); FLUSH sys.stdin.readline()", "sys.stdout.flush();"),
    "A.java": (
        "public class A { public static void main(String[] x) { var in = new java.util.Scanner(System.in);"
        " var out = new java.io.PrintWriter(System.out); in.nextLine(); out.println(7); FLUSH in.next(); } }",
        "out.flush();",
    ),
}


def first_test(folder, python):
    return hand_in(folder, {"a.py": python}).tests[0]


@pytest.mark.parametrize("name", GUESSES)
def test_each_language_talks_and_is_told_of_a_forgotten_flush(kind, name):
    folder, (program, flush) = kind("interactive"), GUESSES[name]
    assert hand_in(folder, {name: program.replace("FLUSH", flush)}).verdict == "accepted"
    # Java's threads never rule out a late word, so its wall limit is waited for.
    (folder / "problem.toml").write_text('interactor = "interactor.py"\nlimits.time = 0.3')
    stuck = hand_in(folder, {name: program.replace("FLUSH", "")}).tests[0]
    # Java's buffer is the program's own, which no rerun can flush.
    code = "dialogues.both_wait" if name == "A.java" else "dialogues.forgotten_flush"
    assert (stuck.verdict, stuck.message.code) == ("time_limit", code)
    assert "flush" in stuck.message.render("en")


@pytest.mark.parametrize(
    ("program", "verdict", "words"),
    [
        ("print('x', flush=True); 1 / 0", "wrong_answer", "whole number"),
        ("while True: print(1)", "wrong_answer", "used up"),
        ("print(1, flush=True); 1 / 0", "runtime_error", ""),
        ("print(7, flush=True); 1 / 0", "runtime_error", ""),
        ("print(1)", "wrong_answer", "ended before"),
        ("input(); input()", "time_limit", "its turn to print"),
        ("input(); input('7')", "time_limit", "new line"),
        ("import sys; print(7, flush=True); assert sys.stdin.read() == '10 4\\ncorrect\\n'", "accepted", ""),
    ],
)
def test_whoever_failed_first_decides(kind, program, verdict, words):
    result = first_test(
        kind("interactive", {"problem.toml": 'interactor = "interactor.py"\nlimits.output = 0.1'}), program
    )
    assert result.verdict == verdict
    assert not words or words in result.message.render("en")


def test_a_program_that_has_lost_is_not_left_to_its_limit_and_one_that_thinks_is_not_hurried(kind):
    folder = kind("interactive", {"problem.toml": 'interactor = "interactor.py"\nlimits.time = 2'})
    lost = first_test(folder, "print('x', flush=True)\nwhile True: pass")
    assert (lost.verdict, lost.cpu_ms < 6000) == ("wrong_answer", True)
    thinks = "import time\ninput(); print(1, flush=True)\nwhile time.process_time() < 0.5: pass\n"
    assert first_test(folder, thinks + "assert input() == 'higher'; print(7); input()").verdict == "accepted"


def test_the_program_reaches_neither_the_test_nor_the_interactor(kind, tier):
    program = "import os; assert not {'test.in', 'feedback', 'interactor.py'} & set(os.listdir()); print(7)"
    assert first_test(kind("interactive"), program).verdict == "accepted"


def test_the_dialogue_is_in_the_report_and_the_statement_and_the_test_is_not(kind):
    folder = kind("interactive")
    seen = first_test(folder, "input(); print(2); input(); print(9); input()").evidence
    assert (seen.dialogue.text, seen.expected) == ("< 10 4\n> 2\n< higher\n> 9\n< lower\n", None)
    statement = open_problem(folder).statement("en").content
    assert b"< 10 4\n> 5\n< higher\n" in statement
    assert b"10 4 7" not in statement


def test_a_long_dialogue_keeps_its_end(kind):
    folder = kind("interactive", {"sample/1.in": "1000 900 901\n"})
    lines = first_test(folder, "for n in range(1, 999): input(); print(n)").evidence.dialogue.text.splitlines()
    assert (len(lines), lines[0], lines[10], lines[-2]) == (25, "< 1000 900", "…", "> 900")


def test_a_broken_interactor_is_the_judges_error_unless_the_program_failed_first(kind):
    fragile = "print(10, 4)\nwhile (guess := int(input())) != 7: print('higher' if guess < 7 else 'lower')\n"
    folder = kind("interactive", {"interactor.py": fragile + "print('correct'); exit(42)"})
    broken = hand_in(folder, {"a.py": "print('x')"})
    assert (broken.verdict, broken.failure.code) == ("judge_error", "dialogues.interactor_failed")
    assert first_test(folder, "1 / 0").verdict == "runtime_error"


def test_verify_names_a_reference_that_the_interactor_rejects(kind):
    folder = kind("interactive", {"reference/accepted/solution.py": "print('x')"})
    assert "interactor rejected" in verify(open_problem(folder)).findings[0].render("en")


def test_the_test_cannot_be_handed_to_the_program_as_a_file(kind):
    manifest = 'interactor = "interactor.py"\ninput_file = "in.txt"'
    assert "input_file" in refusal_of(kind("interactive", {"problem.toml": manifest}))


def test_a_kattis_package_gives_its_interactor_the_answer_and_shows_only_dialogues(write_package):
    validator = """import sys
given, answer = (open(name).read().strip() for name in sys.argv[1:3])
print(given)
exit(42 if input() == answer else 43)"""
    files = {"output_validators/talks.py": validator, "data/sample/2.interaction": "<8 9\n>17\n"}
    problem = open_problem(write_package("name: Sum\nvalidation: custom interactive\n", files))
    assert graded(problem, "print(sum(map(int, input().split())))").verdict == "accepted"
    assert graded(problem, "print(3)").verdict == "wrong_answer"
    statement = problem.statement("en").content
    assert b"< 8 9\n> 17\n" in statement
    assert b"1 2" not in statement


@pytest.mark.parametrize("dialogue", ["<8 9\n>17\n", None])
def test_a_dialogue_is_a_sample_though_it_has_no_test(write_package, dialogue):
    files = {"data/sample/1.in": None, "data/sample/1.ans": None, "data/sample/1.interaction": dialogue}
    files |= {"output_validators/talks.py": "exit(43)", "submissions/accepted/adds.py": None}
    notes = verify(open_problem(write_package("name: Sum\nvalidation: custom interactive\n", files))).notes
    assert ("verify.no_sample" in [note.code for note in notes]) == (dialogue is None)
