from dataclasses import replace

import pytest

from labjudge.domain.reports import Report, TestResult
from labjudge.domain.samples import of_samples
from labjudge.domain.verdicts import Verdict
from labjudge.judge.grading import grade
from labjudge.languages.uploads import read_upload
from labjudge.problems.loading import open_problem

PROMPTING = b'print("Give two numbers:")\na, b = map(int, input().split())\nprint(a + %s)\n'


@pytest.mark.parametrize(
    ("verdict", "samples", "secrets", "shown"),
    [
        ("wrong_answer", ["accepted"], ["wrong_answer"], "accepted"),
        ("time_limit", ["accepted", "time_limit"], ["not_run"], "time_limit"),
        ("runtime_error", [], ["runtime_error"], "accepted"),
        ("compile_error", ["not_run"], ["not_run"], "compile_error"),
        ("judge_error", ["accepted"], ["judge_error"], "accepted"),
        ("judge_error", ["wrong_answer"], ["judge_error"], "wrong_answer"),
        ("judge_error", ["judge_error"], ["not_run"], "judge_error"),
        ("judge_error", [], [], "judge_error"),
    ],
)
def test_the_verdict_is_that_of_the_samples(verdict, samples, secrets, shown):
    tests = [TestResult("t", Verdict(each), sample=True) for each in samples]
    tests += [TestResult("t", Verdict(each)) for each in secrets]
    cut = of_samples(Report("p", "", "c", Verdict(verdict), 50, 100, tests=tuple(tests)))
    assert (cut.verdict, cut.score, [test.verdict for test in cut.tests]) == (shown, None, samples)


def test_whether_a_sample_has_extra_text_does_not_depend_on_the_secret_tests(tmp_path):
    for name, (a, b) in {"sample": (1, 2), "secret": (5, -6)}.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "1.in").write_text(f"{a} {b}\n")
        (tmp_path / name / "1.ans").write_text(f"{a + b}\n")
    (tmp_path / "problem.toml").write_text("[limits]\ntime = 20\n")
    reports = [grade(open_problem(tmp_path), read_upload("a.py", PROMPTING % term)) for term in (b"b", b"abs(b)")]
    assert [report.verdict for report in reports] == ["format_error", "wrong_answer"]
    right, wrong = (
        [replace(test, cpu_ms=0, wall_ms=0, memory_kib=0) for test in of_samples(report).tests] for report in reports
    )
    assert right == wrong
    assert [of_samples(report).verdict for report in reports] == ["format_error"] * 2
