import pytest

from labjudge.domain.reports import Explanation
from labjudge.domain.views import Feedback, view
from labjudge.judge.explanation.exceptions import uncaught_exception
from labjudge.problems.loading import open_problem
from tests.fixtures.problem_folders import graded


@pytest.mark.parametrize(
    ("python", "title"),
    [
        ("pass\nimport no_such_module\n", "uncaught ModuleNotFoundError."),
        ("pass\nprint(no_such_name)\n", "uncaught NameError."),
        ("class Mine(Exception): pass\nraise Mine()\n", "perhaps its own."),
    ],
)
def test_an_exception_is_a_finding_titled_by_its_type(write_problem, python, title):
    found = uncaught_exception(graded(open_problem(write_problem()), python).tests)
    assert (found.code, found.file, found.line) == ("exception", "student.py", 2)
    assert found.title.render().endswith(title)


def test_what_an_exception_says_on_a_secret_test_is_kept_from_the_student(write_problem):
    report = graded(open_problem(write_problem()), "line = input()\nassert line == '1 2', line\nprint(3)\n")
    explanation = Explanation(findings=(uncaught_exception(report.tests),))
    student, staff = (view(report, explanation, level, "en").findings[0] for level in (Feedback.FULL, Feedback.STAFF))
    assert student.message == "Line 2 raises an exception that nothing catches."
    assert "AssertionError: 4" in staff.message
