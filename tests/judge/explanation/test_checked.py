import pytest

from labjudge.domain.views import Feedback, view
from labjudge.judge.explaining import explain
from labjudge.judge.explanation.checked import runs_clean
from labjudge.judge.grading import grade
from labjudge.languages.defects import launching
from labjudge.languages.uploads import read_upload
from labjudge.problems.loading import open_problem


def c(body, before=""):
    """`body` starts in line 3, and the sample makes x 1 and y 2."""
    head = f'#include <stdio.h>\nvoid *malloc(), free(); {before} int main(void) {{ int x, y; scanf("%d %d", &x, &y);\n'
    return "a.c", head + body + "\nreturn 0; }\n"


def cpp(body):
    headers = "#include <vector>\n#include <iostream>\n"
    return "a.cpp", f"{headers}int main(int x, char **) {{ std::vector<int> v(2); {body}\n}}\n"


def pascal(variables, body):
    return "a.pas", f"{variables} var x, y: longint;\nbegin read(x, y);\n{body}\nend.\n"


def java(body):
    return "A.java", f"class A {{\npublic static void main(String[] words) {{\n{body}\n}} }}\n"


@pytest.fixture
def findings(write_problem):
    def find(name, text, level=Feedback.FULL):
        problem, source = open_problem(write_problem()), read_upload(name, text.encode())
        report = grade(problem, source)
        explanation = explain(problem, source, report)
        assert report.needs_explanation, report.compile_log
        assert explanation.failure is None
        shown, polish = (view(report, explanation, level, lang).findings for lang in ("en", "pl"))
        assert all(one.message != other.message for one, other in zip(shown, polish, strict=True))
        return [(each.code, each.line, each.message) for each in shown]

    return find


OUTSIDE = "Line 3 writes `a[2]`, but `a` has 2 elements: the last is `a[1]`."


@pytest.mark.parametrize(
    ("program", "code", "words"),
    [
        (c("int a[2], b[9]; b[y] = a[y] = 1;"), "out_of_bounds", OUTSIDE),
        (c('int a[2]; sscanf("5", "%d", &a[y]);'), "out_of_bounds", OUTSIDE),
        (c("int *a = malloc(8); a[y] = 1;"), "out_of_bounds", OUTSIDE),
        (c("x = g[y][x - 2];", "int g[3][4];"), "out_of_bounds", "reads `g[y][-1]`, but the first element is"),
        (c("int a[2] = {0}, b[9]; b[a[y]] = 1;"), "out_of_bounds", "reads `a[2]`, but `a` has 2 elements"),
        (c('char s[3]; sprintf(s, "%d", 999 * y);'), "out_of_bounds", "outside `s`, which has room for 3 bytes"),
        (c('int a, sum; a = 1; sum += a; printf("%d", sum + 9);'), "uninitialised", "`sum` is read before it has"),
        (c('char s[9]; s[0] = 65; printf("%s", s);'), "uninitialised", "a character of `s`"),
        (c('int a[5], i; a[i] = 1; x = a[y];  if (x) puts("");'), "uninitialised", "`i` is read in line 3 before"),
        (c("int *p = malloc(4); free(p); x = *p;"), "use_after_free", "memory that line 3 has already freed"),
        (c('int z; scanf("%d", &z); printf("%d", z - 1);'), "uninitialised", "`scanf` in line 3 stores nothing"),
        (c('char s[9]; s[0] = 65; while (s[x]) x++; puts("?");'), "uninitialised", "check that `'\\0'` ends it"),
        (c('char t[9], s[2] = {65, 66}; while (s[x]) x++; puts("?");'), "out_of_bounds", "reads `s[2]`"),
        (
            ("a.c", '#include <stdio.h>\nint main(void) { char s[9]; scanf("%s", s);\nprintf("%d", s[5] * s[6]); }\n'),
            "uninitialised",
            "`scanf` in line 2 fills only as much of it as it reads",
        ),
        (c("char s[20]; while ((s[x] = getchar()) != 42) x++;"), "out_of_bounds", "Before you enlarge it"),
        (c("int *p = 0; *p = 1;"), "bad_pointer", "uses a null pointer"),
        (c('sscanf("1", "%d", x);'), "bad_pointer", "it needs its address: `&x`"),
        (c("x = y * 2000000000;"), "overflow", "`2 * 2000000000`, which does not fit in `int`"),
        (c('printf("%d", y / (x - 1));'), "division_by_zero", "Line 3 divides by zero"),
        (cpp("int *a = new int[2]; std::cin >> a[x + 1];"), "out_of_bounds", OUTSIDE),
        (cpp("double a[2]; std::cin >> a[x + 1];"), "out_of_bounds", OUTSIDE),
        (cpp("v[x + 1] = 1;"), "out_of_bounds", "Line 3 writes `v[x + 1]`, which is outside `v`."),
        (cpp("return v.at(x + 4);"), "exception", "Line 3 asks for index 5, but the length is 2."),
        (
            pascal("var g: array[1..3, 1..2] of byte;", "g[x, y + 1] := 7"),
            "out_of_bounds",
            "Line 3 writes `g[x, 3]`, but that index of `g` runs from 1 to 2.",
        ),
        (pascal("var a: array[1..3] of integer;", "a[x] := 30000 * y"), "overflow", "does not fit its type"),
        (pascal("var p: ^longint;", "new(p); dispose(p); writeln(p^ + 77)"), "bad_pointer", "already disposed of"),
        (pascal("uses SysUtils;", "writeln(y div (x - 1))"), "division_by_zero", "Line 3 divides by zero"),
        (("a.pas", "procedure p;\nvar s: longint;\nbegin writeln(s) end; begin p end."), "uninitialised", "`s` is"),
        (("a.py", "a = [0, 0]\ni = 1\na[i + 1] = a[i]\n"), "exception", OUTSIDE),
        (("a.py", "a = 7\nb = 0\nprint(a // b)\n"), "exception", "At that moment: `a = 7`, `b = 0`."),
        (("a.py", "a = [[100] * 7] * 7\n\na - 1\n"), "exception", "[100, 100, 100, 100, 100,...`."),
        (java("int[] a = new int[2]; int i = 2; a[i] = 1;"), "exception", OUTSIDE),
    ],
)
def test_the_line_that_misbehaves_is_told_with_the_students_names_and_values(findings, program, code, words):
    [found] = findings(*program)
    assert found[:2] == (code, 3)
    assert words in found[2]


@pytest.mark.parametrize(
    "program", [c("int a[2]; a[y] = 1;"), c('int best; if (best > x) puts("");'), pascal("", "x := y div (x - 1)")]
)
def test_each_tool_works_in_both_tiers(findings, tier, program):
    assert [line for _, line, _ in findings(*program)] == [3]


@pytest.mark.parametrize(
    "program",
    [
        c('printf("%d", x - y);'),
        c('int unused, *kept = malloc(4); int late; if (x) late = 1; printf("%d", late);'),
        c('int hash = y * 2000000000; printf("%d", x > 99 ? hash : x + y);'),
        c('int never_reset = x; for (int i = 0; i < 8; i++) never_reset *= x + 1; printf("%d", never_reset);'),
        cpp("try { v.at(9); } catch (...) {}"),
    ],
)
def test_a_wrong_answer_with_no_error_behind_it_gets_no_such_finding(findings, program):
    assert [code for code, _, _ in findings(*program) if code != "one_change"] == []


@pytest.mark.parametrize(
    "program",
    [
        c('int a[9] = {0};\nif (x > 99) a[x] = 1, y = 0; printf("%d", x + y);'),
        ("a.py", "x, y = map(int, input().split())\na = [0] * 9\nprint(x + y)\na[x]\n"),
    ],
)
def test_only_staff_see_the_values_of_a_secret_test(findings, program):
    student, staff = (findings(*program, level)[0][2] for level in (Feedback.FULL, Feedback.STAFF))
    assert "`a[x]`, which is outside `a`." in student
    assert "400" not in student
    assert "`a[400]`" in staff


def test_a_forged_report_carries_no_secret_to_the_student(findings):
    forged = (
        r'"=ERROR: AddressSanitizer: stack-buffer-overflow on address\nREAD of size 4\n@a.c:3\n\n'
        r"[0, %d) 'x%d' <== Memory access at offset %d \n" + '"'
    )
    [found] = findings(*c(f'if (x > 99) fprintf(stderr, {forged}, x, x, x); else printf("%d", x + y);'))[:1]
    assert "400" not in found[2]


def test_a_missing_tool_only_loses_the_finding(findings, monkeypatch):
    monkeypatch.setattr(launching, "has_sanitizers", lambda compiler: False)
    monkeypatch.setattr(launching, "valgrind", lambda: None)
    assert "out_of_bounds" not in [code for code, _, _ in findings(*c("int a[2]; a[y] = 1;"))]


@pytest.mark.parametrize(
    ("declared", "clean"), [("a[2], sum = 0", True), ("a[1], sum = 0", False), ("a[2], sum", False)]
)
def test_a_program_that_passes_by_luck_does_not_run_clean(write_problem, declared, clean):
    name, text = c(f'int {declared}; a[x > 0] = y; sum += x + y; printf("%d", sum);')
    problem = open_problem(write_problem())
    assert runs_clean(problem, read_upload(name, text.encode()), problem.tests) is clean
    problem.close()


def test_an_endless_recursion_is_found_at_its_call(findings):
    found = findings(*c('printf("%d", f(x));', "int f(int n) {\nreturn n ? f(n + 1) ^ f(n + 2) : 0; }"))
    assert found[0][:2] == ("recursion", 3)


@pytest.mark.parametrize(("printed", "lines"), [("sum(x, y) - 99", [3]), ("(sum(x, y), 99)", [])])
def test_a_missing_return_in_c_is_told_only_if_the_value_is_used(findings, printed, lines):
    functions = 'int greet() { printf(" "); }\nint sum(int a, int b) { if (a < 0) return a + b; }\n'
    found = findings(*c(f'greet(); printf("%d", {printed});', functions))
    assert [line for code, line, _ in found if code == "missing_return"] == lines


@pytest.mark.parametrize(
    ("body", "caveat"),
    [
        ("int a[2]; a[y] = 1;", False),
        ('int unset; if (unset == 77) puts("?"); printf("%d", x - y);', True),
        ('int a[9] = {0}; if (x > 99) a[x / 40] = 1; printf("%d", x - y);', True),
    ],
)
def test_a_fault_that_may_not_be_the_cause_says_so(findings, body, caveat):
    [(_, _, told)] = findings(*c(body))
    assert told.endswith("may have another cause as well.") is caveat


def test_an_index_far_beyond_the_inputs_length_points_at_the_loop(findings):
    [(code, _, told)] = findings(*c("char s[80]; int i = 0; while (i <= 80 && getchar() != 59) s[i++] = 1;"))
    assert (code, "a loop may go on for too long" in told) == ("out_of_bounds", True)
