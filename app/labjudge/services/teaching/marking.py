"""Whom there is to mark in an assignment, and how far that has come."""

from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import select
from sqlalchemy.orm import aliased

from labjudge.db.database import Db
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.people import Membership, User
from labjudge.db.tables.rubrics import RubricMarks
from labjudge.db.tables.submissions import Submission
from labjudge.db.tables.teaching import Review
from labjudge.services.access import Actor, staff_assignment
from labjudge.services.groups import active_students
from labjudge.services.paging import FIRST_PAGE, Page, Paging
from labjudge.services.standings.standings import standings


class MarkingState(StrEnum):
    NOTHING_HANDED_IN = "nothing_handed_in"
    UNMARKED = "unmarked"
    BEGUN = "begun"
    SUPERSEDED = "superseded"
    """Another submission counts than the one that was marked. The marks still hold."""
    MARKED = "marked"
    """Every criterion has points; with no rubric, the submission that counts is reviewed."""


@dataclass(frozen=True, slots=True)
class StudentToMark:
    user: str
    name: str
    lab_group: str | None
    submission: int | None
    """The one that counts."""
    state: MarkingState
    rubric: float | None
    score: float | None
    marker: str | None

    @property
    def waits(self) -> bool:
        return self.state not in (MarkingState.NOTHING_HANDED_IN, MarkingState.MARKED)


def students_to_mark(
    db: Db, actor: Actor, course: str, slug: str, paging: Paging = FIRST_PAGE, *, lab_group: str | None = None
) -> Page[StudentToMark]:
    """Active students, by login."""
    assignment = staff_assignment(db, actor, course, slug)
    members, marker = active_students(db, actor, assignment.course_id, lab_group), aliased(User)
    people = (
        select(User.id, User.login, User.name, Membership.lab_group, RubricMarks, marker.login)
        .join_from(Membership, User)
        .outerjoin(RubricMarks, (RubricMarks.user_id == User.id) & (RubricMarks.assignment_id == assignment.id))
        .outerjoin(marker, marker.id == RubricMarks.marker_id)
        .where(members)
        .order_by(User.login)
    )
    rows, total = paging.fetch(db, people)
    stood = standings(db, [assignment], members)
    reviewed = set(db.scalars(select(Review.submission_id).join(Submission).filter_by(assignment_id=assignment.id)))
    students = []
    for user_id, login, name, group, marks, marked_by in rows:
        if own := stood.get((assignment.id, user_id)):
            state = _state(assignment, marks, own.submission, own.submission in reviewed)
            students.append(StudentToMark(login, name, group, own.submission, state, own.rubric, own.score, marked_by))
    return paging.page(students, total)


def _state(assignment: Assignment, marks: RubricMarks | None, counted: int | None, reviewed: bool) -> MarkingState:
    if marks and marks.given:
        if len(marks.given) < len(assignment.rubric):
            return MarkingState.BEGUN
        return MarkingState.MARKED if counted in (None, marks.submission_id) else MarkingState.SUPERSEDED
    if counted is None:
        return MarkingState.NOTHING_HANDED_IN
    return MarkingState.MARKED if reviewed and not assignment.rubric else MarkingState.UNMARKED
