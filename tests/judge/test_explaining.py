import pytest

from labjudge.domain.paths import bundled
from labjudge.domain.verdicts import Verdict
from labjudge.domain.views import Feedback, view
from labjudge.judge.explaining import explain
from labjudge.judge.explanation import search
from labjudge.judge.grading import grade
from labjudge.languages.running import Runner
from labjudge.languages.uploads import read_upload
from labjudge.problems.loading import open_problem

SETTINGS = """
title = "Double"
checker = "tokens"
reference = "accepted/double.c"
{generator}
[solutions."wrong_answer/square.c"]
hint = "Twice is not squared."
"""


def in_c(answer, before=""):
    return f'#include <stdio.h>\nint main() {{ int n = 0; scanf("%d", &n); {before} printf("%d\\n", {answer}); }}'


@pytest.fixture
def folder(tmp_path):
    def make(generator=None):
        files = {
            "problem.toml": SETTINGS.format(generator='generator = "generator.py"' if generator else ""),
            "reference/accepted/double.c": in_c("2 * n"),
            "reference/wrong_answer/square.c": in_c("n * n"),
            "sample/1.in": "2\n",
            "secret/1.in": "30\n",
            "secret/2.in": "4321\n",
        } | ({"generator.py": generator} if generator else {})
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(content)
        return open_problem(tmp_path)

    return make


def explained(problem, code, name="mine.c"):
    source = read_upload(name, code.encode())
    report = grade(problem, source)
    assert report.needs_explanation, report
    return report, explain(problem, source, report)


def test_a_program_that_prints_what_a_filed_mistake_prints_gets_its_hint(folder):
    _, explanation = explained(folder(), in_c("m * n", before="int m = n;"))
    assert (explanation.diagnosis.code, str(explanation.diagnosis.message)) == ("square", "Twice is not squared.")


@pytest.mark.parametrize("code", [in_c("n < 99 ? n * n : 0"), in_c("n * n", before="if (n > 99) return 1;")])
def test_a_program_that_differs_from_it_on_one_test_gets_no_hint(folder, code):
    assert explained(folder(), code)[1].diagnosis is None


def test_without_a_generator_the_failed_secret_test_is_for_staff_alone(folder):
    report, explanation = explained(folder(), in_c("n > 99 ? 0 : 2 * n"))
    assert view(report, explanation, Feedback.STAFF, "en").counterexample.input == "4321\n"
    assert "4321" not in repr(view(report, explanation, Feedback.FULL, "en"))


def test_a_generator_gives_the_smallest_failing_input(folder):
    problem = folder("import sys; print(sys.argv[1])")
    report, explanation = explained(problem, in_c("2 * n", before="if (n > 2) return 1;"))
    shown = view(report, explanation, Feedback.FULL, "en").counterexample
    assert (shown.input, shown.expected, shown.verdict) == ("3\n", "6\n", Verdict.RUNTIME_ERROR)


def test_a_broken_generator_costs_neither_the_verdict_nor_the_hint(folder):
    report, explanation = explained(folder("raise SystemExit(4)"), in_c("n * n"))
    assert (report.verdict, explanation.diagnosis.code) == (Verdict.WRONG_ANSWER, "square")
    assert "generator.py" in explanation.failure.render()


def samotnik_that_is_silent_when(condition):
    solver = (bundled("reference") / "samotnik/accepted/solver.py").read_text()
    reading = "import io, sys\ntext = sys.stdin.read()\nsys.stdin = io.StringIO(text)\n"
    return f"{reading}pegs, moves = text.count('*'), int(sys.argv[1])\nif {condition}:\n    sys.exit()\n{solver}"


def test_a_slip_that_no_fresh_case_shows_is_shrunk_from_a_test_and_the_same_each_time(monkeypatch):
    monkeypatch.setattr(search, "FRESH_RUNS", 0)
    problem, code = open_problem("samotnik"), samotnik_that_is_silent_when("pegs >= 2 and moves >= 2")
    report, explanation = explained(problem, code, "mine.py")
    example = explanation.counterexample
    assert (example.evidence.args, example.evidence.input.text.count("*"), example.secret) == (("2",), 2, False)
    assert explain(problem, read_upload("mine.py", code.encode()), report) == explanation


def test_a_program_that_fails_only_near_a_secret_test_is_not_shown_it(monkeypatch):
    monkeypatch.setattr(search, "FRESH_RUNS", 0)
    monkeypatch.setattr(search, "SHRINKING_RUNS", 30)
    problem = open_problem("samotnik")
    most = max(test.case().stdin.count(b"*") for test in problem.tests if problem.answers.to(test).stdout)
    report, explanation = explained(problem, samotnik_that_is_silent_when(f"pegs >= {most - 1}"), "mine.py")
    assert explanation.counterexample.secret
    assert view(report, explanation, Feedback.FULL, "en").counterexample is None


def test_hanois_diagnosis_speaks_of_the_input_that_is_drawn_under_it():
    # It stops at once with one disk, and makes an illegal move with more: later, the more there are.
    python = """import sys
n, a, b = map(int, sys.argv[1:])
def move(n, a, b):
    return move(n - 1, a, 6 - a - b) + [(a, b)] + move(n - 1, 6 - a - b, b) if n else []
if n > 1 and n < 9:
    for step in move(n, a, b) + [(a, b)]:
        print("%d --> %d" % step)
"""
    problem, source = open_problem("hanoi"), read_upload("student.py", python.encode())
    report = grade(problem, source)
    shown = view(report, explain(problem, source, report), Feedback.FULL, "en")
    assert (shown.diagnosis.code, shown.counterexample.args[0]) == ("illegal_move", "2")
    assert shown.diagnosis.message.endswith("Move 4 takes a disk from an empty peg.")
    assert shown.counterexample.message.startswith("Move 4 takes")


def test_a_sleeping_program_is_not_run_over_and_over(write_problem, monkeypatch):
    files = {"sizes.py": "import sys\nprint(sys.argv[1])\n"}
    problem = open_problem(write_problem('generator = "sizes.py"\n[limits]\ntime = 0.1', files))
    source = read_upload("a.py", b"import time\ntime.sleep(3600 + 1)\n")
    report = grade(problem, source)
    assert report.first_failure.message.code == "judge.wall"
    runs, run = [], Runner.run
    monkeypatch.setattr(Runner, "run", lambda *given, **named: runs.append(1) or run(*given, **named))
    explanation = explain(problem, source, report, line_to_change=True)
    assert (explanation.failure, explanation.counterexample, runs) == (None, None, [])
