import pytest

from labjudge.domain.cases import Case
from labjudge.domain.limits import Limits
from labjudge.judge.explaining import explain
from labjudge.judge.explanation.loops import loop_on
from labjudge.judge.grading import grade
from labjudge.languages.uploads import read_upload
from labjudge.problems.loading import open_problem
from labjudge.problems.tasks.task import Task
from tests.fixtures.kinds import source_of

# In each, the loop in line 4 never ends, while the one before it and the one inside it do.
PROGRAMS = {
    "a.c": """int main() {
    volatile int i, sum = 0; /* while (1) */
    do { sum++; } while (sum < 3);
    while (sum >= 0)
        for (i = 0; i < 9; i++) if (i) sum = 1; else sum = 2;
}""",
    "a.cpp": """#include <cstdio>
int main() {
    for (char each : "ab") std::puts("go");
    do {
        for (int i = 0; i < 9; i++) std::puts("on and on");
    } while (true);
}""",
    "a.pas": """program a; uses sysutils; var i, sum: longint;
begin
  for i := 1 to 3 do sum := i;
  repeat
    i := 0; while i < 9 do inc(i)
  until sum < 0
end.""",
    "A.java": """public class A {
    static int spin(int sum) {
        for (int i = 0; i < 3; i++) sum++;
        while (true) {
            for (int i = 0; i < 9; i++) sum = i;
        }
    }
    public static void main(String[] arguments) { spin(0); }
}""",
    "a.py": """from __future__ import annotations
for total in range(3):
    pass
while total:
    for total in range(9):
        pass
""",
}


def loop_of(name, code):
    return loop_on(Task(), read_upload(name, code.encode()), Case(), Limits(1000))


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_loop_that_does_not_end_is_named(name):
    found = loop_of(name, PROGRAMS[name])
    assert (found.code, found.file, found.line) == ("endless_loop", name, 4)


def test_a_loop_in_a_unit_under_the_teachers_program_is_named(kind):
    folder = kind("function")
    unit = "unit digits; interface function digit_sum(n: longint): longint; implementation uses math;\n"
    unit += "function digit_sum(n: longint): longint; begin\nwhile n >= 0 do n := n div 10; digit_sum := n end; end."
    task, source = open_problem(folder).task, source_of(folder, {"mine.pas": unit})
    found = loop_on(task, source, Case(stdin=b"12\n"), Limits(1000))
    assert (found.file, found.line) == ("mine.pas", 3)


def test_a_program_that_is_stuck_outside_its_loops_gets_no_line():
    assert loop_of("a.c", "int main() { volatile int i; for (i = 0; i < 99999; i++); again: i++; goto again; }") is None


def test_an_endless_loop_gets_its_smallest_input_and_its_line(write_problem):
    validator = "import re, sys\nsys.exit(42 if re.fullmatch(r'\\d+( \\d+)*\\n', sys.stdin.read()) else 43)\n"
    problem = open_problem(write_problem('validator = "v.py"\nlimits = { time = 0.3 }\n', {"v.py": validator}))
    code = '#include <stdio.h>\nint main() { volatile int n, sum = 0; while (scanf("%d", &n) == 1) {\n'
    source = read_upload("a.c", (code + 'while (n > 99);\nsum += n; } printf("%d\\n", sum); }').encode())
    explanation = explain(problem, source, grade(problem, source))
    example = explanation.counterexample
    assert (example.verdict, example.evidence.input.text, example.secret) == ("time_limit", "100\n", False)
    assert [(found.code, found.line) for found in explanation.findings] == [("endless_loop", 3)]


def test_wrong_answers_on_other_tests_come_before_the_loop(write_problem):
    problem = open_problem(write_problem("limits = { time = 0.2 }\n"))
    source = read_upload("a.c", b'int main() { volatile int x; scanf("%d", &x);\nwhile (x > 1) x = 2; puts("77"); }')
    [found] = explain(problem, source, grade(problem, source)).findings
    assert found.line == 2
    assert str(found.message).startswith("Start with the tests that get a wrong answer.")
