import pytest

from labjudge.cli.output.report_text import print_report
from labjudge.domain.views import Feedback, view
from labjudge.judge.explaining import explain
from labjudge.judge.grading import grade
from labjudge.judge.verify import verify
from labjudge.languages.uploads import read_upload
from labjudge.problems.loading import open_problem
from tests.fixtures.problem_folders import ADDS, graded, refusal_of

SUM = "total = sum(map(int, open('data.txt').read().split()))\n"
WRITES = SUM + "print('Sum:', total, file=open('sum.txt', 'w'), flush=True)\n"
SETTINGS = 'input_file = "data.txt"\noutput_files = ["sum.txt"]\n'
FILES = {"sample/1.ans": None, "reference/accepted/adds.py": WRITES}
IN_C = """#include <stdio.h>
int main() { int a, b; scanf("%d %d", &a, &b); fprintf(fopen("sum.txt", "w"), "Sum: %d\\n", a + b); puts("Done"); }"""
RIGHT = {
    "a.c": IN_C,
    "a.cpp": IN_C,
    "a.pas": """var a, b: longint; g: text; f: file of longint;
begin
  read(a, b); assign(f, 'kept'); rewrite(f); close(f); reset(f); write(f, a); seek(f, 0); read(f, a); close(f);
  assign(g, 'sum.txt'); rewrite(g); writeln(g, 'Sum: ', a + b); close(g)
end.""",
    "A.java": """public class A { public static void main(String[] arguments) throws Exception {
    var in = new java.util.Scanner(new java.io.File("data.txt"));
    try (var out = new java.io.PrintWriter("sum.txt")) { out.println("Sum: " + (in.nextInt() + in.nextInt())); }
} }""",
    "a.py": SUM
    + "open('sum.txt', 'x').close()\nwith open('sum.txt', 'r+') as out:\n    print('Sum:', total, file=out)\n",
}


@pytest.fixture
def problem(write_problem):
    return open_problem(write_problem(SETTINGS, FILES))


def shown(problem, code, feedback=Feedback.FULL):
    source = read_upload("a.py", code.encode())
    report = grade(problem, source)
    explanation = explain(problem, source, report)
    assert explanation.failure is None
    return view(report, explanation, feedback, "en")


@pytest.mark.parametrize("name", RIGHT)
def test_each_language_writes_its_answer_in_a_fresh_folder(problem, name):
    report = grade(problem, read_upload(name, RIGHT[name].encode()))
    assert report.verdict == "accepted", report


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("pass", "The program wrote no file sum.txt."),
        (ADDS, "The program wrote no file sum.txt. It printed to the screen, but the answer belongs in that file."),
        (WRITES.replace("sum.txt", "Sum.TXT"), "differs in letter case, which matters here. It wrote: Sum.TXT."),
        ("open('sum.txt', 'w')", "The file sum.txt is empty. Check that the program writes to it and then closes it."),
    ],
    ids=["missing", "printed", "misnamed", "empty"],
)
def test_a_file_that_is_not_there_is_named(problem, code, said):
    report = shown(problem, code)
    assert report.verdict == "wrong_answer"
    assert report.tests[0].message.endswith(said)
    assert "sum.txt" in report.diagnosis.message


def test_a_secret_test_does_not_come_back_as_a_files_name(problem):
    report = shown(problem, "open('is' + input().replace(' ', '_'), 'w')")
    assert [test.name for test in report.tests if "It wrote" in test.message] == ["sample/1"]


def test_a_slip_in_a_file_is_diagnosed_and_shown_with_marks(problem, capsys):
    report = shown(problem, WRITES.replace("Sum:", "sum:"))
    assert report.diagnosis.code == "letter_case"
    [file] = report.tests[0].evidence.output_files
    assert (file.expected.text, file.actual.text, bool(file.marks)) == ("Sum: 3\n", "sum: 3\n", True)
    assert report.counterexample.output_files == (file,)
    print_report(report, "en")
    assert "The program's sum.txt" in capsys.readouterr().out


def test_other_text_in_a_file_is_named_without_a_word_of_prompts(problem):
    report = shown(problem, WRITES.replace("'Sum:'", "'My report\\nSum:'"))
    assert (report.verdict, report.diagnosis.code) == ("wrong_answer", "extra_text")
    assert "prompt" not in report.diagnosis.message


def test_standard_output_is_judged_where_the_reference_prints(write_problem):
    problem = open_problem(write_problem(SETTINGS, FILES | {"reference/accepted/adds.py": WRITES + "print(total)"}))
    assert graded(problem, WRITES).verdict == "wrong_answer"


def test_the_statement_shows_the_file_and_the_limits(problem):
    text = problem.statement("en").content.decode()
    assert "The file `sum.txt` that the program writes:\n\n```\nSum: 3\n```" in text
    assert "16 at most, of 16 MiB each" in text
    assert "Output:" not in text


def test_only_a_problem_that_grants_a_scratch_folder_has_one_and_within_its_limits(write_problem):
    def writing(count):
        return f"for each in range({count}):\n    open(f'{{each}}.tmp', 'w').close()\n{ADDS}"

    granting = open_problem(write_problem("scratch_folder = { files = 2 }\n"))
    assert [graded(granting, writing(count)).verdict for count in (2, 3)] == ["accepted", "output_limit"]
    assert graded(open_problem(write_problem()), writing(1)).verdict == "runtime_error"


def test_verify_names_a_file_that_the_reference_never_writes(write_problem):
    [finding] = verify(open_problem(write_problem(SETTINGS.replace("sum.txt", "total.txt"), FILES))).findings
    assert "total.txt on no test" in finding.render("en")


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ('output_files = ["out/a.txt"]', "no folder"),
        ('output_files = ["main"]', "not a program's"),
        ("scratch_folder = { files = 64, file_size = 256 }", "in all"),
    ],
)
def test_what_cannot_be_granted_is_refused(write_problem, settings, said):
    assert said in refusal_of(write_problem(settings))
