from dataclasses import replace

import pytest

from labjudge.domain.views import Feedback, view
from labjudge.judge.explaining import explain
from labjudge.judge.explanation.edits import budget, searching
from labjudge.judge.explanation.edits.findings import lines_to_change
from labjudge.judge.grading import grade
from labjudge.languages.uploads import read_upload
from labjudge.problems.loading import open_problem

# The sum of those numbers that are above ten. No test has a ten.
ABOVE_TEN = {
    "problem.toml": 'checker = "exact"\n',
    "statement.md": "Add the numbers above ten.\n",
    "sample/1.in": "3\n20 3 15\n",
    "secret/1.in": "4\n1 2 30 40\n",
    "secret/2.in": "6\n17 5 12 25 8 19\n",
    "reference/accepted/sum.c": """#include <stdio.h>
int main() { int n, x, s = 0; scanf("%d", &n); while (n--) { scanf("%d", &x); s += x > 10 ? x : 0; }
printf("Sum: %d\\n", s); }""",
}
RIGHT = {
    "a.c": """#include <stdio.h>
#define LEAST 10
int main(void) {
    int n, a[50], i;
    int sum = 0;
    scanf("%d", &n);
    for (i = 0; i < n; i++) scanf("%d", &a[i]);
    for (i = 0; i < n; i++)
        if (a[i] > LEAST)
            sum += a[i];
    printf("Sum: %d\\n", sum);
}
""",
    "a.cpp": """#include <iostream>
#include <vector>
using namespace std;
int main() {
    int n, sum = 0;
    cin >> n;
    vector<int> a(n);
    for (auto &x : a) cin >> x;
    for (int i = 0; i < n; i++)
        if (a[i] > 10) sum += a[i];
    cout << "Sum: " << sum << endl;
}
""",
    "a.pas": """program Adding;
var n, i, sum: longint; a: array[1..50] of longint;
begin
  read(n);
  for i := 1 to n do read(a[i]);
  sum := 0;
  for i := 1 to n do
    if a[i] > 10 then sum := sum + a[i];
  WriteLn('Sum: ', sum)
end.
""",
    "a.py": """n = int(input())
a = [int(word) for word in input().split()]
total = 0
for i in range(n):
    if a[i] > 10: total += a[i]
print(f"Sum: {total}")
""",
    "A.java": """import java.util.*;
public class A {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt(), sum = 0;
        for (int i = 0; i < n; i++) {
            int x = in.nextInt();
            if (x < 0 || x > 10) sum += x;
        }
        System.out.println("Sum: " + sum);
    }
}
""",
}


@pytest.fixture
def problem(write_problem):
    opened = open_problem(write_problem(base=ABOVE_TEN))
    yield opened
    opened.close()


@pytest.fixture(autouse=True)
def fewer_further_inputs(monkeypatch):
    monkeypatch.setattr(searching, "_PROVING_COST", 300)


@pytest.fixture
def small_budget(monkeypatch):
    """A search that finds nothing takes its whole budget."""
    monkeypatch.setattr(budget, "FULL", 1500)


def spoiled(name, *changes):
    text = RIGHT[name]
    for right, wrong in changes:
        assert text.count(right) == 1
        text = text.replace(right, wrong)
    return read_upload(name, text.encode())


def found(problem, source):
    report = grade(problem, source)
    assert report.first_failure, report
    return lines_to_change(problem, source, report)


@pytest.mark.parametrize(
    ("name", "right", "wrong", "line"),
    [
        pytest.param("a.c", "sum += a", "sum = a", 10, id="an operator in C"),
        pytest.param("a.c", "int sum = 0;", "int sum = 1;", 5, id="a constant"),
        pytest.param("a.c", "Sum: %d", "The total is %d", 11, id="a literal"),
        pytest.param("a.c", "LEAST)", "LEAST);", 9, id="a stray semicolon"),
        pytest.param("a.c", "i++)\n", "i += 0)\n", 8, id="an endless loop"),
        pytest.param("a.c", "    printf(", '    puts("done");\n    printf(', 11, id="a statement too many"),
        pytest.param("a.cpp", "i = 0", "i = 1", 9, id="a bound in C++"),
        pytest.param("a.pas", "to n do\n", "to n - 1 do\n", 7, id="a bound in Pascal"),
        pytest.param("a.pas", "> 10", "<= 10", 8, id="a condition in Pascal"),
        pytest.param("a.py", "range(n)", "range(n - 1)", 4, id="a bound in Python"),
        pytest.param("a.py", "total = 0\n", "", 3, id="a missing first value"),
        pytest.param("a.py", "\nprint", "\n    print", 6, id="an indentation"),
        pytest.param("A.java", "||", "&&", 8, id="an operator in Java"),
    ],
)
def test_the_line_of_a_small_mistake_is_found(problem, name, right, wrong, line):
    [finding] = found(problem, spoiled(name, (right, wrong)))
    assert (finding.code, finding.file, finding.line) == ("one_change", name, line)


def test_edits_inside_a_python_function_leave_its_globals_alone(problem):
    text = """least, total = 10, 0
def above(numbers):
    total = 0
    for x in numbers:
        if x > least:
            total = x
    return total
input()
print("Sum:", above(map(int, input().split())))
"""
    assert [finding.line for finding in found(problem, read_upload("a.py", text.encode()))] == [6]


def test_the_words_that_an_output_file_wants_are_tried(write_problem):
    to_a_file = ("printf(", 'fprintf(fopen("sum.txt", "w"), ')
    reference = "reference/accepted/sum.c"
    files = {reference: ABOVE_TEN[reference].replace(*to_a_file)}
    problem = open_problem(write_problem("", files, base=ABOVE_TEN | {"problem.toml": 'output_files = ["sum.txt"]'}))
    source = spoiled("a.c", to_a_file, ("Sum: %d", "The total is %d"))
    assert [finding.line for finding in found(problem, source)] == [11]
    problem.close()


def test_two_mistakes_get_a_finding_each(problem):
    first, second = found(problem, spoiled("a.c", ("sum += a", "sum = a"), ("Sum: ", "sum=")))
    assert (first.line, second.line) == (10, 11)
    assert "two small changes" in str(first.message)
    assert "sum += a[i];" in str(first.staff_note)


def test_a_failure_that_is_already_explained_is_searched_for_one_edit_only(problem, monkeypatch):
    monkeypatch.setattr(budget, "REDUCED", budget.FULL)
    one, two = spoiled("a.c", ("Sum: ", "sum=")), spoiled("a.c", ("sum += a", "sum = a"), ("Sum: ", "sum="))
    assert len(lines_to_change(problem, one, grade(problem, one), explained=True)) == 1
    assert not lines_to_change(problem, two, grade(problem, two), explained=True)


def test_one_mistake_made_twice_gets_both_lines(problem):
    reads, adds = ("i = 0; i < n; i++) scanf", "i = 0; i > n; i++) scanf"), ("i < n; i++)\n", "i > n; i++)\n")
    source = spoiled("a.c", reads, adds, ("a[50]", "a[50] = {0}"))
    assert [finding.line for finding in found(problem, source)] == [7, 8]


def test_an_edit_that_leaves_a_write_out_of_bounds_is_not_told(problem, small_budget):
    overflow = ("int n, a[50], i;", "int n, a[50], i, spare[2];\n    volatile int two = 2; if (&n) spare[two] = 0;")
    source = spoiled("a.c", overflow, ("sum += a", "sum = a"))
    mended = spoiled("a.c", overflow)
    assert grade(problem, mended).first_failure is None
    assert not found(problem, source)


def test_a_line_in_another_file_is_named_with_its_file(problem):
    source = spoiled("a.c", ("#define LEAST 10", '#include "big.h"'), ("a[i] > LEAST", "is_big(a[i])"))
    source = replace(source, files=source.files | {"big.h": "\nint is_big(int x) { return x < 10; }\n"})
    [finding] = found(problem, source)
    assert (finding.file, finding.line) == ("big.h", 2)
    assert "line 2 of big.h" in str(finding.message)


def test_students_get_the_line_and_only_staff_the_edit(problem):
    source = spoiled("a.c", ("sum += a", "sum = a"))
    report = grade(problem, source)
    explanation = explain(problem, source, report, line_to_change=True)
    told = "Your program is one small change from right, on every input that was tried. Look at line 10."
    assert [each.message for each in view(report, explanation, Feedback.FULL, "en").findings] == [told]
    assert "sum += a" not in repr(view(report, explanation, Feedback.FULL, "pl"))
    assert view(report, explanation, Feedback.STAFF, "en").findings[0].message == (
        f"{told} The change: `sum = a[i];` becomes `sum += a[i];`."
    )
    assert not explain(problem, source, report).findings


def test_an_edit_that_only_passes_the_tests_is_not_told(problem, small_budget):
    """Undoing the last mistake passes them all, but the others show on a 10, an 11 and a fifth number."""
    changes = [("> LEAST", ">= LEAST && a[i] != 11 && (n != 5 || i != 4)"), ("sum += a", "sum = a")]
    assert grade(problem, spoiled("a.c", changes[0])).first_failure is None
    assert not found(problem, spoiled("a.c", *changes))


def test_an_edit_that_fits_only_the_lengths_in_a_functions_tests_is_not_told(write_problem):
    """With lists of up to four items, `// 3` in line 3 would do."""
    right = """def median(values):
    ordered = sorted(values)
    half = len(ordered) // 2
    return ordered[half] if len(ordered) % 2 else (ordered[half] + ordered[half - 1]) / 2
"""
    tests = {"sample/1.in": "median([3, 1, 2])\n", "secret/1.in": "median([4, 1, 2, 9])\n"}
    problem = open_problem(write_problem("calls = true\n", base=tests | {"reference/accepted/median.py": right}))
    source = read_upload("median.py", right.replace("- 1", "+ 1").encode(), shapes=problem.task.shapes)
    assert [finding.line for finding in found(problem, source)] == [4]


def test_written_out_answers_get_no_finding(problem, small_budget):
    text = b'n = input()\nprint("Sum:", 35 if n == "3" else 70 if n == "4" else 72)\n'
    assert not found(problem, read_upload("a.py", text))


def test_a_program_that_nearly_always_says_no_gets_no_finding(write_problem, small_budget):
    files = {
        "reference/accepted/adds.py": None,
        "reference/accepted/rare.c": '#include <stdio.h>\nint main() { long n; scanf("%ld", &n);'
        'puts(n % 100003 ? "no" : "yes"); }',
        "sample/1.in": "7\n",
        "sample/1.ans": None,
        "secret/small/1.in": "8\n",
        "secret/large/1.in": "100003\n",
    }
    text = b'#include <stdio.h>\nint main() { long n; scanf("%ld", &n); puts(n != 100003 ? "yes" : "no"); }'
    assert not found(open_problem(write_problem(files=files)), read_upload("a.c", text))


def test_without_a_reference_nothing_can_be_proved(write_problem):
    answers = {"sample/1.ans": "Sum: 35\n", "secret/1.ans": "Sum: 70\n", "secret/2.ans": "Sum: 73\n"}
    problem = open_problem(write_problem(files={"reference/accepted/sum.c": None} | answers, base=ABOVE_TEN))
    assert not found(problem, spoiled("a.c", ("sum += a", "sum = a")))


def test_the_search_ends_with_its_budget(problem, monkeypatch):
    monkeypatch.setattr(budget, "FULL", 100)
    assert not found(problem, spoiled("a.c", ("sum += a", "sum = a")))


def problem_of(write_problem, body, *inputs):
    tests = {f"{'secret' if at else 'sample'}/{at}.in": text for at, text in enumerate(inputs)}
    reference = {"reference/accepted/a.c": in_c(body).files["a.c"]}
    return open_problem(write_problem('checker = "exact"\n', base=tests | reference))


def in_c(body):
    """`body` starts in line 3."""
    return read_upload("a.c", f"#include <stdio.h>\nint main(void) {{\n{body}\n}}\n".encode())


def test_an_edit_that_fits_only_short_words_is_not_told(write_problem, small_budget):
    right = 'int n = 0;\nwhile (n < 99 && getchar() > 32) n++;\nprintf("%d\\n", n);'
    problem = problem_of(write_problem, right, "abc\n", "defgh\n", "ijklmno\n")
    assert [each.line for each in found(problem, in_c(right.replace("n = 0", "n = 1")))] == [3]
    assert not found(problem, in_c(right.replace("n = 0", "n = 1").replace("99", "20")))


def test_two_edits_that_make_up_for_each_other_are_not_told(write_problem):
    """With `' '` for the first `'\\n'` and no line end printed, the second word would bring its own."""
    wrong = """char s[2][99] = {0}; int c, i, k;
for (k = 0; k < 2; k++) for (i = 0; (c = getchar()) != EOF && c != '\\n'; i++) s[k][i] = c;
printf("%s\\n", s[1]);"""
    problem = problem_of(write_problem, 'char s[99]; scanf("%*s %s", s); puts(s);', "ab cd\n", "efg hij\n", "kl mn\n")
    assert not found(problem, in_c(wrong))


def test_exchanged_variables_are_blamed_where_they_are_used(write_problem):
    right = 'int n, m;\nscanf("%d %d", &n, &m);\nprintf("%d\\n", n - m);'
    problem = problem_of(write_problem, right, "7 2\n", "3 9\n")
    assert [each.line for each in found(problem, in_c(right.replace("n - m", "m - n")))] == [5]


def test_a_right_line_is_not_bent_to_fit_the_wrong_bounds_of_a_loop(write_problem):
    right = 'int n, k = 0; scanf("%d", &n);\nfor (int i = 2; i <= n / 2; i++)\nk += n % i == 0;\nprintf("%d", k);'
    problem = problem_of(write_problem, right, "12\n", "7\n")
    assert {each.line for each in found(problem, in_c(right.replace("2; i <=", "1; i <")))} == {4}


def test_a_way_round_the_mistake_is_not_told(write_problem):
    """It would do to put `n` for `rest` in both lines, but the last line is right."""
    right = 'int n, tens, rest = 0; scanf("%d", &n); tens = n / 7;\nrest = n % 7;\nprintf("%d %d", tens, rest);'
    problem = problem_of(write_problem, right, "12\n", "30\n")
    assert 5 not in [each.line for each in found(problem, in_c(right.replace("= n % 7", "%= 7")))]


def test_an_edit_that_fails_when_the_input_ends_its_line_is_not_told(write_problem, small_budget):
    right = 'int c, n = 0;\nwhile ((c = getchar()) != EOF && c != 10) n++;\nprintf("%d", n);'
    problem = problem_of(write_problem, right, "abc", "defgh", "ij kl", "m nop qrst")
    wrong = right.replace("n = 0", "n = 1")
    assert [each.line for each in found(problem, in_c(wrong))] == [3]
    assert not found(problem, in_c(wrong.replace(" && c != 10", "")))
