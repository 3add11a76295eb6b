import pytest

from labjudge.domain.verdicts import Verdict
from labjudge.judge.explaining import explain
from labjudge.judge.verify_solution import verify_solution
from labjudge.languages.uploads import read_upload
from labjudge.problems.loading import open_problem
from tests.fixtures.problem_folders import ADDS, ADDS_SMALL_NUMBERS, graded

ASKS = "print('Numbers: ', end='')\n"


def explained(problem, python):
    report = graded(problem, python)
    return report, explain(problem, read_upload("student.py", python.encode()), report)


@pytest.mark.parametrize("checker", ["tokens", "exact", "trimmed", "unordered-lines", "unordered-blocks"])
def test_the_right_answer_with_a_prompt_is_a_format_error_and_earns_nothing(write_problem, checker):
    report, explanation = explained(open_problem(write_problem(f'checker = "{checker}"')), ASKS + ADDS)
    assert {report.verdict, explanation.counterexample.verdict} == {Verdict.FORMAT_ERROR}
    assert (report.score, explanation.diagnosis.code) == (0, "extra_text")


@pytest.mark.parametrize(
    ("python", "code"),
    [
        (ASKS + ADDS_SMALL_NUMBERS, None),
        ("n = sum(map(int, input().split()))\nif n > 5:\n    print('debug')\nprint(n)\n", "extra_text"),
        (ASKS + "n = sum(map(int, input().split()))\nprint(n)\nassert n < 100\n", None),
        ("print('guess 3')\nprint('guess 9')\nprint('guess 900')\n", "same_output"),
    ],
)
def test_text_that_is_not_the_only_fault_of_every_test_leaves_a_wrong_answer(write_problem, python, code):
    report, explanation = explained(open_problem(write_problem()), python)
    assert report.verdict is Verdict.WRONG_ANSWER
    assert Verdict.FORMAT_ERROR not in {test.verdict for test in report.tests}
    assert getattr(explanation.diagnosis, "code", None) == code


def test_a_solution_with_a_prompt_that_is_filed_as_a_wrong_answer_still_verifies_and_gives_its_hint(write_problem):
    toml = '[solutions."wrong_answer/asks.py"]\nhint = "Do not ask."\n'
    problem = open_problem(write_problem(toml, {"reference/wrong_answer/asks.py": ASKS + ADDS}))
    assert all(verify_solution(problem, solution)[0].ok for solution in problem.solutions)
    assert explained(problem, ASKS + ADDS)[1].diagnosis.message.render() == "Do not ask."


def test_another_slip_is_diagnosed_and_marked_and_stays_a_wrong_answer(write_problem):
    problem = open_problem(write_problem('checker = "exact"'))
    report, explanation = explained(problem, "print(sum(map(int, input().split())), '')\n")
    assert (report.verdict, explanation.diagnosis.code) == (Verdict.WRONG_ANSWER, "spacing")
    assert explanation.counterexample.evidence.marks.actual == ((1, 2),)


def test_a_kattis_package_with_the_default_validator_has_slips_too(write_package):
    problem = open_problem(write_package(files={"data/secret/a/1.hint": "Add."}))
    assert graded(problem, ASKS + ADDS).verdict is Verdict.FORMAT_ERROR
