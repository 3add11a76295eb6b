"""A TA's views of one assignment that holds all 50,000 submissions of 1,000 students, and a class list of 10,000.

The results are made up. Each run has 30 tests, and fails in one of 40 ways.
"""

import random
from functools import partial

from sqlalchemy import insert, literal, select, update

from benchmarks.class_site import enrol, new_site
from benchmarks.rows import Row
from benchmarks.scores import STUDENTS, USUAL, add_submissions
from benchmarks.timing import fastest, medians
from labjudge.db.database import Db
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.people import Role
from labjudge.db.tables.submissions import Run, RunTest, Submission
from labjudge.domain.reports import Report, TestResult
from labjudge.domain.verdicts import Verdict
from labjudge.services.access import OPERATOR, staff_assignment
from labjudge.services.courses.classlist.students import MAX_STUDENTS
from labjudge.services.courses.roster import import_roster
from labjudge.services.scores.scores import class_scores
from labjudge.services.teaching.mistakes import mistake_groups
from labjudge.services.teaching.reviews import SubmissionFilter, course_submissions
from labjudge.services.teaching.statistics import assignment_statistics

TESTS = tuple(TestResult(f"secret/{number}", Verdict.WRONG_ANSWER) for number in range(30))


def measure() -> list[Row]:
    with new_site() as db:
        assignment = staff_assignment(db, OPERATOR, "lab", "samotnik")
        add_submissions(db, enrol(db, Role.STUDENT, STUDENTS), [assignment.id], USUAL, random.Random(1))
        _add_runs(db, assignment)
        unread = SubmissionFilter(reviewed=False, counted=True)
        views = {
            "statistics": partial(assignment_statistics, db, OPERATOR, "lab", "samotnik"),
            "mistake groups": partial(mistake_groups, db, OPERATOR, "lab", "samotnik"),
            "submissions to review": partial(course_submissions, db, OPERATOR, "lab", unread),
        }
        scores, *times = medians(partial(class_scores, db, OPERATOR, "lab"), *views.values())
        listed = "name,album\n" + "".join(f"Made-up Student{number},{number:06}\n" for number in range(MAX_STUDENTS))
        (previewing,) = fastest(partial(import_roster, db, OPERATOR, "lab", "list.csv", listed.encode(), dry_run=True))
    rows = [
        Row(
            f"{what}: 50,000 submissions",
            f"{took * 1000:.0f} ms",
            f"scores: {scores * 1000:.0f} ms",
            f"{took / scores:.1f}×",
        )
        for what, took in zip(views, times, strict=True)
    ]
    return [*rows, Row("preview of a class list of 10,000", f"{previewing:.1f} s")]


def _add_runs(db: Db, assignment: Assignment) -> None:
    report = Report("samotnik", "", "c", Verdict.WRONG_ANSWER, 0, 100, tests=TESTS)
    alike = {"version_digest": assignment.version_digest, "verdict": report.verdict, "max_score": 100, "report": report}
    with db.writing():
        # Half of the class never gets it right, so that there are mistakes to group.
        unsolved = (Submission.user_id % 2 == 0, Submission.verdict == Verdict.ACCEPTED)
        db.execute(update(Submission).where(*unsolved).values(verdict=Verdict.WRONG_ANSWER, score=0))
        db.execute(update(Submission).values(run_id=Submission.id))
        runs = [
            {"id": each, "submission_id": each, "outputs_digest": str(each % 40)}
            for each in db.scalars(select(Submission.id))
        ]
        db.connection().execute(insert(Run), [run | alike for run in runs])
        for position, test in enumerate(TESTS):
            of_every_run = select(Run.id, literal(position), literal(test.name), Run.verdict)
            db.execute(insert(RunTest).from_select(["run_id", "position", "name", "verdict"], of_every_run))
