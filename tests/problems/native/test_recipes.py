import pytest

from labjudge.domain.verdicts import Verdict
from labjudge.problems.loading import open_problem
from tests.fixtures.kinds import hand_in
from tests.fixtures.problem_folders import refusal_of

STRICT = '#include <stdio.h>\n{}\nint main(void) {{\n    {}\n    return puts("5") < 0;\n}}\n'


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (STRICT.format("", "// a comment"), "C++ style comments"),
        (STRICT.format("", "int &five = *new int;"), "error"),
        (STRICT.format("#include <conio.h>", ""), "conio.h"),
        ('#include <stdio.h>\nvoid main(void) { puts("5"); }\n', "return type"),
    ],
)
def test_flags_leave_no_second_attempt_and_no_leniency(kind, text, words):
    report = hand_in(kind("flags"), {"a.c": text})
    assert (report.verdict, words in report.compile_log) == (Verdict.COMPILE_ERROR, True), report


def test_flags_add_no_demand_of_labjudges_own(kind):
    text = STRICT.format("int getline(void) { return 0; }", 'if (getline()) fopen("log", "w");')
    report = hand_in(kind("flags"), {"a.c": text})
    assert (report.verdict, report.compile_log) == (Verdict.ACCEPTED, "")


@pytest.mark.parametrize(
    ("table", "files", "verdict"),
    [
        (
            '[build.cpp]\nflags = "-std=c++11 -pedantic-errors"',
            {"a.cpp": "auto f() { return 0; } int main() {}"},
            "compile_error",
        ),
        (
            '[build.pascal]\nflags = ["-Mtp"]',
            {"a.pas": "function f: byte; begin result := 5 end; begin write(f) end."},
            "compile_error",
        ),
        (
            '[build.pascal]\nflags = ["-Mobjfpc"]',
            {"a.pas": "function f: byte; begin result := 5 end; begin write(f) end."},
            "accepted",
        ),
        (
            '[build.java]\nflags = ["-Xlint:all", "-Werror"]',
            {"A.java": "class A { java.util.List raw; public static void main(String[] a) { } }"},
            "compile_error",
        ),
        ('[build.c]\nflags = ["-Wal1l", "--no-such"]', {"a.c": STRICT.format("", "")}, "judge_error"),
        ('[build.pascal]\nflags = ["-Mnone"]', {"a.pas": "begin write(5) end."}, "judge_error"),
    ],
)
def test_each_compiler_gets_its_flags_and_a_bad_one_is_not_the_students_fault(write_problem, table, files, verdict):
    answers = {
        "sample/1.ans": "5",
        "secret/small/1.ans": "5",
        "secret/large/1.ans": "5",
        "reference/accepted/adds.py": None,
    }
    report = hand_in(write_problem(table, answers), files)
    assert report.verdict == verdict, report


@pytest.mark.parametrize(
    ("toml", "words"),
    [
        ("[build.c]\nflag = []", "flags"),
        ("[build.pyhton]", "Did you mean “python”"),
        ('[build."c++"]', "Did you mean “cpp”"),
        ('[build]\nflags = ["-Wall"]', "build.c.flags"),
        ('cflags = "-Wall"', "build.c.flags"),
        ("[build]", "name a language"),
        ('[build.c]\nfiles = "harnes"', "Did you mean “harness”"),
        ('[build.c]\nfiles = "harness/main.c"', "is a file"),
        ('[build.c]\nfiles = "harness"\npublic = ["mian.c"]', "Did you mean “main.c”"),
        ('[build.c]\nstudent = ["../a.c"]', "should be a file's name"),
        ('[build.c]\nstudent = ["gcd"]', "check its extension"),
        ('[build.c]\nflags = "gcc -Wall"', "is no option"),
        ('[build.java]\nmake = "all"', "only for C, C++"),
        ('[rules]\nforbidden = ["sort"]', "forbid"),
        ('[rules]\nforbid = "sort, qsort"', "should be a name"),
        ('[rules]\nrequire = ["recursive"]', "Did you mean “recursion”"),
    ],
)
def test_a_mistake_in_the_tables_is_named(write_problem, toml, words):
    assert words in refusal_of(write_problem(toml, {"harness/main.c": "int main() {}"}))


def test_what_would_be_passed_over_or_left_untried_gets_a_note(write_problem):
    files = {"include/a.h": "", "own/main.c": "int main() {}", "own/notes.txt": "", "pictures/a.png": ""}
    files |= {"secret/small/1.ans": "9\n", "secret/large/1.ans": "900\n"}  # the Python solution is not taken
    notes = [str(note) for note in open_problem(write_problem('build.c.files = "own"', files)).notes]
    assert len(notes) == 3
    assert all(words in note for words, note in zip(("own/notes.txt", "never tried", "include/"), notes, strict=True))


def test_a_breach_has_its_line_and_the_teachers_code_is_not_held_to_the_rules(kind):
    folder = kind(
        "function",
        {"problem.toml": 'rules.forbid = ["printf", "abs"]\n[build.c]\nfiles = "harness/c"\nstudent = "digits.c"'},
    )
    assert hand_in(folder, {"a.c": "int digit_sum(int n) { return 13; }"}).verdict is Verdict.ACCEPTED
    report = hand_in(folder, {"a.c": "#include <stdlib.h>\nint digit_sum(int n) { return abs(13); }"})
    assert (report.verdict, report.compile_log[:13]) == (Verdict.COMPILE_ERROR, "a.c:2: error:")
