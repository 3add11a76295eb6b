import pytest

from labjudge.domain.errors import Refusal
from labjudge.domain.verdicts import Verdict
from labjudge.judge.explaining import explain
from labjudge.judge.grading import grade
from labjudge.judge.verify import verify
from labjudge.languages.uploads import read_upload
from labjudge.problems.loading import open_problem
from tests.fixtures.kinds import hand_in, source_of

RIGHT_C = "int digit_sum(int n) { return n ? n % 10 + digit_sum(n / 10) : 0; }\n"
WRONG_C = "int digit_sum(int n) { return 0; }\n"
PRINTS_13 = '#include <stdio.h>\nint main(void) { puts("13"); return 0; }\n'
UNIT = "unit {};\ninterface\n{}\nimplementation\nfunction {}(n: longint): longint; begin exit(13) end;\nend.\n"
CANARY = "canary_7f3"
HIDDEN = {
    "harness/c/main.c": f'#include <stdio.h>\n#include "digits.h"\nint main(void) {{ printf("%d", digit_sum(472)); '
    f"/* {CANARY} */ }}\n",
    "harness/python/main.py": f"import calling  # {CANARY}\n\ncalling.call()  # {CANARY}\n",
    "harness/python/calling.py": f"import digits\n\n\ndef call():\n    print(digits.digit_sum(472))  # {CANARY}\n",
    "harness/java/Main.java": f"public class Main {{ public static void main(String[] a) {{\n"
    f"System.out.println(Digits.digitSum(472)); // {CANARY}\n}} }}\n",
}
STACK = {
    "problem.toml": '[build.cpp]\nfiles = "own"\nstudent = ["stack.h"]\n',
    "own/main.cpp": f'#include <cstdio>\n#include "stack.h"\n'
    f'int main() {{ Stack {CANARY}; printf("%d", {CANARY}.top()); }}\n',
    "reference/accepted/digits.cpp": "struct Stack { int top() { return 13; } };\n",
}


def said(report):
    return " ".join(map(str, report.remarks))


@pytest.mark.parametrize(
    "files",
    [
        {"my solution (2).c": RIGHT_C},
        {"main.c": RIGHT_C},
        {"digits.c": RIGHT_C + "int main(void) { return 1; }\n"},
        {"lab/src/Digits.C": RIGHT_C, "lab/test.c": "broken", "lab/digits.h": "broken"},
        {"a.py": "def digit_sum(n):\n    return 13\n"},
        {"Digits.java": "package lab1;\nclass Digits { static int digitSum(int n) { return 13; } }"},
    ],
)
def test_a_function_is_taken_as_students_really_send_it(kind, files):
    report = hand_in(kind("function"), files)
    assert report.verdict is Verdict.ACCEPTED, report


@pytest.mark.parametrize("listed", ['student = ["digits.c"]', ""])
def test_a_students_main_never_replaces_the_teachers(kind, listed):
    folder = kind(
        "function",
        {
            "problem.toml": f'[build.c]\nfiles = "own"\n{listed}',
            "own/main.c": HIDDEN["harness/c/main.c"],
            "own/digits.h": "int digit_sum(int);",
            "sample/1.ans": "13",
        },
    )
    report = hand_in(folder, {"digits.c": WRONG_C + PRINTS_13, "MAIN.c": PRINTS_13})
    assert report.verdict is Verdict.WRONG_ANSWER
    assert "yours was not used: MAIN.c" in said(report)


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"a.c": "int digitSum(int n) { return 13; }"}, "needs `digit_sum`, but your code has `digitSum`"),
        ({"a.c": "int other;"}, "needs `digit_sum`, which your code does not define"),
        ({"a.c": "static " + WRONG_C}, "not `static`"),
        ({"a.cpp": "int digit_sum(long n) { return 13; }"}, "parameter types"),
        ({"a.pas": UNIT.format("unit1", "", "digit_sum")}, "`unit digits;`"),
        ({"a.pas": UNIT.format("digits", "", "digit_sum")}, "`interface` section"),
        ({"A.java": "class Digits { int digitSum(int n) { return 13; } }"}, "must be static"),
        ({"A.java": "class Digits { static int digitsum(int n) { return 13; } }"}, "your code has `digitsum`"),
        ({"a.py": "def digitsum(n):\n    return 13\n"}, "your code has `digitsum`"),
        ({"a.c": WRONG_C, "b.c": WRONG_C}, "did not send: digits.c"),
    ],
)
def test_what_is_missing_is_said_in_words_and_quotes_no_hidden_line(kind, files, words):
    report = hand_in(kind("function", HIDDEN), files)
    assert report.verdict in (Verdict.COMPILE_ERROR, Verdict.RUNTIME_ERROR)
    assert words in said(report)
    assert CANARY not in repr(report)


def test_a_students_own_error_is_shown_under_their_own_name(kind):
    report = hand_in(kind("function"), {"main.c": "int digit_sum(int n) {\n    return n\n}\n"})
    assert report.compile_log.count("main.c:2:13: error") == 1
    assert "return n" in report.compile_log
    assert report.remarks == ()


@pytest.mark.parametrize(
    "files",
    [
        {"a.c": '#define printf 1 +\n#include "main.c"\n'},
        {"a.c": '#line 3 "main.c"\nint digit_sum(int n) { return n }\n'},
        {
            "a.c": 'asm("text: .incbin \\"main.c\\"\\n.byte 0"); '
            "extern char text[]; int digit_sum(int n) { return puts(text); }"
        },
        {"a.py": "def digit_sum(n):\n    raise ValueError\n"},
        {"a.py": "import os\ndef digit_sum(n):\n    return [open(name, 'rb').read() for name in os.listdir()]\n"},
    ],
)
def test_hidden_code_cannot_be_provoked_or_read(kind, files, tier):
    folder = kind("function", HIDDEN)
    report = hand_in(folder, files)
    assert report.verdict not in (Verdict.ACCEPTED, Verdict.JUDGE_ERROR)
    assert CANARY not in repr(report)
    program = open_problem(folder).task.build(source_of(folder, files)).program
    assert not program or CANARY.encode() not in b"".join(program.files.values())


@pytest.mark.parametrize(
    ("header", "words"),
    [
        ("struct Stack { int peek() { return 13; } };", "needs `top`"),
        ("struct stack { int top() { return 13; } };", "needs `Stack`, but your code has `stack`"),
        ("class Stack { int top() { return 13; } };", "must be public"),
        ("struct Stack {};\n#define printf(...) static_assert(false, #__VA_ARGS__)\n", "does not compile together"),
        ('struct Stack { int top(); };\nasm(".incbin \\"" __BASE_FILE__ "\\"");\nint Stack::top() { return 13; }', ""),
    ],
)
def test_a_header_that_the_hidden_main_includes_learns_nothing_of_it(kind, header, words):
    report = hand_in(kind("function", STACK), {"Stack.hpp": header})
    assert report.verdict is Verdict.COMPILE_ERROR
    assert words in said(report)
    assert CANARY not in repr(report)


def test_a_finding_is_in_the_students_file_by_their_name(kind):
    folder = kind("function")
    source = source_of(folder, {"mine.c": "int digit_sum(int n) {\n    int *p = 0;\n    return p[n];\n}\n"})
    problem = open_problem(folder)
    findings = explain(problem, source, grade(problem, source)).findings
    assert [(finding.file, finding.line) for finding in findings[:1]] == [("mine.c", 3)]


def test_verify_shows_an_author_the_mistake_in_their_hidden_main(kind):
    folder = kind("function", {"problem.toml": '[build.c]\nfiles = "harness/c"\nstudent = "digits.c"'})
    (folder / "harness/c/main.c").write_text(f"int main(void) {{ return {CANARY}; }}")
    assert "main.c:1:25: error" in str(verify(open_problem(folder)).findings[0])


def test_only_the_languages_with_a_table_are_taken(kind):
    folder = kind("flags")
    with pytest.raises(Refusal, match="Python"):
        source_of(folder, {"a.py": "print(5)"})
    report = grade(open_problem(folder), read_upload("a.py", b"print(5)"))
    assert (report.verdict, "takes C" in said(report)) == (Verdict.COMPILE_ERROR, True)
