import pytest

from labjudge.domain.reports import TestResult
from labjudge.domain.verdicts import Verdict
from labjudge.judge.score import score
from labjudge.judge.verify import verify
from labjudge.problems.loading import open_problem
from tests.fixtures.problem_folders import ADDS, ADDS_SMALL_NUMBERS, graded, refusal_of

LEGACY = "type: scoring"
NEWER = "problem_format_version: 2025-09\ntype: scoring"
SUBTASKS = {
    "": "on_reject: continue\ngrader_flags: ignore_sample",
    "secret": "grader_flags: first_error accept_if_any_accepted",
    "secret/a": "on_reject: break\naccept_score: 30\ngrader_flags: min",
    "secret/b": "on_reject: break\naccept_score: 70\ngrader_flags: min",
}
NEWER_SUBTASKS = {"secret/a": "max_score: 30", "secret/b": "max_score: 70"}


def settings(groups, file="testdata.yaml"):
    return {f"data/{group}/{file}": text for group, text in groups.items()}


@pytest.mark.parametrize(
    ("yaml", "groups", "failed", "expected"),
    [
        (LEGACY, SUBTASKS, "", 100),
        (LEGACY, SUBTASKS, "secret/b/2", 30),
        (LEGACY, SUBTASKS, "secret/a/1", 70),
        (LEGACY, SUBTASKS, "sample/1 secret/b/1", 30),
        (LEGACY, SUBTASKS, "sample/1", 30),
        (LEGACY, SUBTASKS | {"": "", "secret": "on_reject: continue"}, "sample/1", 0),
        (LEGACY, SUBTASKS | {"secret": "on_reject: break\ngrader_flags: always_accept"}, "secret/a/1", 0),
        (LEGACY, SUBTASKS | {"secret/b": "accept_score: 35\ngrader_flags: sum"}, "secret/b/1", 65),
        (LEGACY, SUBTASKS | {"secret/b": "accept_score: 70\ngrader_flags: avg"}, "secret/b/1", 65),
        (LEGACY, SUBTASKS | {"secret": "grader_flags: min"}, "", 30),
        (LEGACY, {}, "", 100),
        (LEGACY, {"": "on_reject: continue"}, "secret/a/1", 66.67),
        (NEWER, NEWER_SUBTASKS, "secret/a/1", 70),
        (NEWER, NEWER_SUBTASKS, "secret/b/1", 30),
        (NEWER, NEWER_SUBTASKS | {"secret/b": "max_score: 70\nscore_aggregation: sum"}, "secret/b/1", 65),
        (NEWER, NEWER_SUBTASKS | {"secret/b": "max_score: 70\nrequire_pass: secret/a"}, "secret/a/1", 0),
        (NEWER, NEWER_SUBTASKS | {"secret": "require_pass: [sample]"}, "sample/1", 0),
        (NEWER, NEWER_SUBTASKS | {"secret": "score_aggregation: pass-fail"}, "secret/b/1", 0),
        (NEWER, NEWER_SUBTASKS | {"secret/b": "max_score: 70\nrequire_pass: secret/a"}, "", 100),
        (NEWER, NEWER_SUBTASKS | {"secret/b": "max_score: 70\nrequire_pass: [sample]"}, "sample/1", 30),
        (NEWER, NEWER_SUBTASKS | {"secret": "require_pass: [sample]"}, "secret/a/1", 70),
        (NEWER, {}, "secret/b/1", 66.66),
        (NEWER, {"secret": "max_score: 30"}, "secret/b/1", 20),
        (NEWER, {"secret/a": "", "secret/b": ""}, "secret/b/1", 50),
        (NEWER, SUBTASKS, "secret/a/1", 70),
    ],
)
def test_scores_follow_the_packages_rules(write_package, yaml, groups, failed, expected):
    problem = open_problem(
        write_package(yaml, settings(groups, "test_group.yaml" if yaml == NEWER else "testdata.yaml"))
    )
    results = [
        TestResult(test.name, Verdict.WRONG_ANSWER if test.name in failed else Verdict.ACCEPTED)
        for test in problem.tests
    ]
    assert score(problem, results)[0] == expected


def test_tests_may_stand_beside_a_folder_unless_it_is_a_group(write_package):
    beside = {"data/secret/last.in": "1 1\n", "data/secret/last.ans": "3\n"}
    assert graded(open_problem(write_package(NEWER, beside)), ADDS).score == 75
    grouped = beside | settings(NEWER_SUBTASKS, "test_group.yaml")
    assert "either groups or tests" in refusal_of(write_package(NEWER, grouped))


def test_an_exceeded_limit_stops_no_test_that_could_still_score(write_package):
    files = settings(SUBTASKS | {"secret/b": "accept_score: 35\ngrader_flags: sum"}) | {".timelimit": "0.2"}
    slow_on_two = "a, b = map(int, input().split())\nwhile a in (1, 6):\n    pass\nprint(a + b)"
    report = graded(open_problem(write_package(LEGACY, files)), slow_on_two)
    assert (report.verdict, report.score) == (Verdict.TIME_LIMIT, 65)


def test_a_partially_accepted_submission_earns_some_points_but_not_all(write_package):
    programs = {"some": ADDS_SMALL_NUMBERS, "all": ADDS, "none": "print()"}
    files = {f"submissions/partially_accepted/{name}.py": text for name, text in programs.items()}
    found = verify(open_problem(write_package(LEGACY, settings(SUBTASKS) | files)))
    assert [each.name for each in found.solutions if each.ok] == ["accepted/adds.py", "partially_accepted/some.py"]


@pytest.mark.parametrize(
    ("yaml", "groups", "file", "written", "verdict", "expected"),
    [
        (
            f"{LEGACY}\nvalidation: custom score",
            {"secret": "range: 0 40\ngrader_flags: min"},
            "score.txt",
            "4e1",
            "accepted",
            40,
        ),
        (
            f"{LEGACY}\nvalidation: custom score",
            {"secret": "range: 0 40\ngrader_flags: min"},
            "score.txt",
            "10",
            "wrong_answer",
            10,
        ),
        (
            f"{LEGACY}\nvalidation: custom score",
            {"secret": "range: 0 40\ngrader_flags: min"},
            "score.txt",
            "41",
            "judge_error",
            None,
        ),
        (NEWER, {"secret/a": "score_aggregation: sum"}, "score_multiplier.txt", "0.5", "wrong_answer", 75),
        (NEWER, {"secret/a": "score_aggregation: min"}, "score.txt", "nan", "judge_error", None),
    ],
)
def test_a_validator_may_award_part_of_a_test(write_package, yaml, groups, file, written, verdict, expected):
    validator = f"import sys\nopen(sys.argv[3] + '{file}', 'w').write('{written}')\nexit(42)"
    report = graded(open_problem(write_package(yaml, settings(groups) | {"output_validators/v.py": validator})), ADDS)
    assert (report.verdict, report.score) == (verdict, expected)


@pytest.mark.parametrize(
    ("yaml", "groups", "said"),
    [
        (LEGACY, {"secret": "grader_flags: max"}, "the best of several tests"),
        (LEGACY, {"secret": "grader_flags: minn"}, "Did you mean “min”?"),
        (LEGACY, {"secret": "reject_score: 1"}, "points for a rejected test"),
        (LEGACY, {"secret": "accept_score: 0"}, "even a right solution earns no points"),
        (f"{LEGACY}\nvalidation: custom score", {}, "scores with no stated maximum"),
        (NEWER, {"secret": "max_score: unbounded"}, "scores with no stated maximum"),
        (NEWER, {"secret/a": "max_score: 30"}, "scores with no stated maximum"),
        (NEWER, {"secret/a": "scoring:\n  score: 30"}, "the scoring keys of older versions"),
        (NEWER, {"secret/b": "require_pass: secret/c"}, "key require_pass: “secret/c” is not valid"),
    ],
)
def test_scoring_that_labjudge_cannot_follow_is_named(write_package, yaml, groups, said):
    assert said in refusal_of(write_package(yaml, settings(groups)))
