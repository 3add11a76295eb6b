"""The scores of 1,000 students in 10 assignments, through a real server, with 50,000 submissions and with 500,000.

Every assignment has a deadline, with others for some lab groups, and a penalty by the day; half count the last
submission. About one submission in ten is late. Every student is marked by a rubric in every assignment. The results
are made up, as scores never read a report.
A server remembers an assignment's tallies until one of its submissions changes, so it is also timed after such changes.
"""

import random
from datetime import UTC, datetime, timedelta

import httpx
from sqlalchemy import insert, select, update

from benchmarks.class_site import Member, enrol, new_site, serving
from benchmarks.rows import Row
from benchmarks.timing import medians
from labjudge.db.database import Db
from labjudge.db.tables.courses import Counting, PenaltyPeriod
from labjudge.db.tables.people import Role
from labjudge.db.tables.rubrics import Given, RubricMarks
from labjudge.db.tables.submissions import Submission
from labjudge.domain.verdicts import Verdict
from labjudge.services.access import OPERATOR, staff_course
from labjudge.services.assignments.assignment_settings import SettingsChanges, update_settings
from labjudge.services.assignments.assignments import assignments_of
from labjudge.services.assignments.publishing import add_assignment
from labjudge.services.scores.criteria import total_for
from labjudge.services.scores.rubrics import NewCriterion, set_rubric

STUDENTS = 1000
ASSIGNMENTS = 10
USUAL = 50_000
TARGET_SECONDS = 0.3
WORKS = ("scores API", "scores page", "scores API, one assignment changed", "scores API, all changed")
DEADLINE = datetime(2026, 3, 27, 22, 59, tzinfo=UTC)
RESULTS = [
    *((Verdict.WRONG_ANSWER, score) for score in (0, 20, 45, 70)),
    *((Verdict.ACCEPTED, 100),) * 3,
    (Verdict.TIME_LIMIT, 80),
    (Verdict.COMPILE_ERROR, 0),
    (Verdict.FORMAT_ERROR, 10),
]


def measure() -> list[Row]:
    chance = random.Random(1)
    with new_site() as db:
        students, (ta,) = enrol(db, Role.STUDENT, STUDENTS), enrol(db, Role.TA, 1)
        assignment_ids = add_assignments(db)
        add_submissions(db, students, assignment_ids, USUAL, chance)
        add_marks(db, students, chance)
        usual = _timed(db, ta, assignment_ids)
        add_submissions(db, students, assignment_ids, 9 * USUAL, chance)
        tenfold = _timed(db, ta, assignment_ids)
    rows = []
    for what, few, many in zip(WORKS, usual, tenfold, strict=True):
        work = f"{what}: 1,000 students, 10 assignments"
        shown = f"{few * 1000:.0f} ms"
        rows.append(Row(f"{work}, 50,000 submissions", shown, target="under 300 ms", met=few < TARGET_SECONDS))
        growth = f"{many / few:.1f}×"
        rows.append(
            Row(f"{work}, 500,000 submissions", f"{many * 1000:.0f} ms", shown, growth, "at most 10×", many < 10 * few)
        )
    return rows


def add_assignments(db: Db) -> list[int]:
    course = staff_course(db, OPERATOR, "lab")
    for number in range(len(assignments_of(db, course)), ASSIGNMENTS):
        add_assignment(db, OPERATOR, "lab", f"week{number}", "samotnik")
    assignments = assignments_of(db, course)
    for number, assignment in enumerate(assignments):
        settings: SettingsChanges = {
            "deadline": DEADLINE,
            "group_deadlines": {f"G{group}": DEADLINE + timedelta(hours=group) for group in range(1, 6)},
            "late_penalty": 10,
            "late_penalty_per": PenaltyPeriod.DAY,
            "counting": Counting.LAST if number % 2 else Counting.BEST,
        }
        update_settings(db, OPERATOR, "lab", assignment.slug, settings)
    return [assignment.id for assignment in assignments]


def add_submissions(
    db: Db, students: list[Member], assignment_ids: list[int], count: int, chance: random.Random
) -> None:
    for _ in range(count // 10_000):
        rows = []
        for _ in range(10_000):
            user_id, (verdict, score) = chance.choice(students).id, chance.choice(RESULTS)
            whose = {"assignment_id": chance.choice(assignment_ids), "user_id": user_id, "uploader_id": user_id}
            file = {"filename": "main.c", "language": "c", "size": 1000, "sha256": "0" * 64}
            at = DEADLINE + timedelta(days=chance.uniform(-18, 2))
            rows.append(whose | file | {"created_at": at, "verdict": verdict, "score": score})
        with db.writing():
            db.connection().execute(insert(Submission), rows)


def add_marks(db: Db, students: list[Member], chance: random.Random) -> None:
    criteria = [NewCriterion(f"Criterion {number}", 5) for number in range(4)]
    for assignment in assignments_of(db, staff_course(db, OPERATOR, "lab")):
        rubric, rows = set_rubric(db, OPERATOR, "lab", assignment.slug, criteria).criteria, []
        for student in students:
            given = {each.id: Given(chance.randint(0, 5), each.points) for each in rubric}
            whose = {"assignment_id": assignment.id, "user_id": student.id}
            rows.append(whose | {"given": given, "points": total_for(rubric, given), "note": ""})
        with db.writing():
            db.connection().execute(insert(RubricMarks), rows)


def change_a_submission_in(db: Db, assignment_ids: list[int]) -> None:
    with db.writing():
        for assignment_id in assignment_ids:
            any_one = db.scalar(select(Submission.id).filter_by(assignment_id=assignment_id).limit(1))
            db.execute(update(Submission).filter_by(id=any_one).values(size=1000))


def _timed(db: Db, ta: Member, assignment_ids: list[int]) -> list[float]:
    headers = {"Authorization": f"Bearer {ta.token}", "Cookie": f"labjudge_session={ta.session}"}
    with (
        serving(db, "--no-worker") as server,
        httpx.Client(base_url=server.url, headers=headers, timeout=120, trust_env=False) as client,
    ):
        assert len(client.get("/api/v1/courses/lab/scores").json()["items"]) == STUDENTS

        def api_after_changes_in(changed: list[int]) -> None:
            change_a_submission_in(db, changed)
            client.get("/api/v1/courses/lab/scores").raise_for_status()

        return medians(
            lambda: client.get("/api/v1/courses/lab/scores").raise_for_status(),
            lambda: client.get("/courses/lab/staff/scores").raise_for_status(),
            lambda: api_after_changes_in(assignment_ids[:1]),
            lambda: api_after_changes_in(assignment_ids),
        )
