from dataclasses import astuple
from datetime import date

from sqlalchemy import event

from labjudge.domain.reports import Report, TestResult
from labjudge.domain.verdicts import Verdict
from labjudge.services.access import OPERATOR
from labjudge.services.scores import marks
from labjudge.services.teaching.mistakes import mistake_groups
from labjudge.services.teaching.reviews import SubmissionFilter, course_submissions
from labjudge.services.teaching.statistics import assignment_statistics
from tests.fixtures.databases import on_both_databases


def statistics(site, **options):
    return assignment_statistics(site.db, site.actor("ta1"), "lab", "samotnik", **options)


def report(score, small, large, output=""):
    tests = (TestResult("small", Verdict(small), digest=output), TestResult("large", Verdict(large)))
    return Report("samotnik", "", "python", Verdict(large if small == "accepted" else small), score, 100, tests=tests)


@on_both_databases
def test_statistics_are_of_what_counts_for_active_students(site):
    for login in ("idle", "waiting", "excused"):
        site.add(login, lab_group="B")
    site.graded("student1", report=report(0, "wrong_answer", "not_run"))
    site.graded("student1", report=report(100, "accepted", "accepted"))
    site.graded("student2", report=report(30, "accepted", "time_limit"))
    site.graded("ta1", report=report(0, "wrong_answer", "not_run"))
    site.graded("idle", report=report(100, "accepted", "accepted"), trial=True)
    site.submit("waiting")
    marks.set_override(site.db, OPERATOR, "lab", "samotnik", "excused", 110, "Oral exam.")
    found = statistics(site)
    assert (found.students, found.submitted, found.solved, found.submissions) == (5, 3, 1, 4)
    assert (found.mean, found.median) == (80, 100)
    assert [astuple(each) for each in found.spread if each.students] == [(30, 40, 1), (100, 100, 2)]
    assert found.verdicts == {"accepted": 1, "time_limit": 1}
    assert [astuple(test) for test in found.tests] == [("small", 2, 2), ("large", 1, 2)]
    assert [student.user for student in found.not_submitted] == ["excused", "idle"]
    assert sum(day.submissions for day in found.days) == 4
    assert [astuple(test) for test in statistics(site, lab_group="B").tests] == [("small", 1, 1), ("large", 0, 1)]


@on_both_databases
def test_days_follow_the_courses_clocks_across_their_change(site):
    site.graded("student1", 0, at="2025-03-28T22:59:00Z")
    site.graded("student1", 0, at="2025-03-30T21:59:00Z")
    site.graded("student1", 100, at="2025-03-30T22:00:00Z")
    assert [astuple(day) for day in statistics(site).days] == [
        (date(2025, 3, 28), 1, 0),
        (date(2025, 3, 29), 0, 0),
        (date(2025, 3, 30), 1, 0),
        (date(2025, 3, 31), 1, 1),
    ]


def test_an_assignment_that_nobody_has_tried_has_no_mean(site):
    found = statistics(site)
    assert (found.mean, found.median, found.days, found.tests, len(found.not_submitted)) == (None, None, [], [], 2)


def test_the_number_of_queries_does_not_grow_with_the_class(site):
    def queries():
        ta, seen = site.actor("ta1"), []
        with site.database.session() as db:
            event.listen(db.connection(), "before_cursor_execute", lambda *_: seen.append(1))
            assignment_statistics(db, ta, "lab", "samotnik")
            mistake_groups(db, ta, "lab", "samotnik")
            course_submissions(db, ta, "lab", SubmissionFilter(counted=True))
        return len(seen)

    site.graded("student1", report=report(0, "wrong_answer", "not_run"))
    few = queries()
    for number in range(12):
        site.add(f"s{number}")
        site.graded(f"s{number}", report=report(0, "wrong_answer", "not_run", output=str(number)))
    assert 0 < queries() == few
