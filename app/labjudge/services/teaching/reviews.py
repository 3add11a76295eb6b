"""A course's submissions for staff to read through, and the marks on those that they have read."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Select, bindparam, delete, func, select

from labjudge.db.database import Db
from labjudge.db.queue import STATUS, Status
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.people import Membership, User
from labjudge.db.tables.submissions import HANDED_IN, Submission
from labjudge.db.tables.teaching import Comment, Review
from labjudge.domain.verdicts import Verdict
from labjudge.services import audit
from labjudge.services.access import Actor, membership, staff_assignment, staff_course, staff_submission
from labjudge.services.assignments.assignments import assignments_of
from labjudge.services.groups import chosen_members
from labjudge.services.names import lookup_key
from labjudge.services.paging import FIRST_PAGE, Page, Paging
from labjudge.services.standings.standings import ACTIVE_STUDENTS, counted_submission_ids, standings


@dataclass(frozen=True, slots=True)
class ReviewView:
    reviewed: bool
    reviewer: str | None = None
    reviewed_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class SubmissionFilter:
    assignment: str | None = None
    user: str | None = None
    """Without it, only active students' submissions are listed."""
    lab_group: str | None = None
    verdict: Verdict | None = None
    language: str | None = None
    reviewed: bool | None = None
    counted: bool = False
    """Only those that count."""


@dataclass(frozen=True, slots=True)
class ListedSubmission:
    id: int
    assignment: str
    user: str
    name: str
    lab_group: str | None
    filename: str
    language: str
    created_at: datetime
    status: Status
    verdict: Verdict | None
    score: float | None
    """Before any penalty."""
    reviewed: bool
    comments: int
    counts: bool


def review_of(db: Db, actor: Actor, submission_id: int) -> ReviewView:
    review = db.scalar(select(Review).where(Review.submission_id == staff_submission(db, actor, submission_id).id))
    if review is None:
        return ReviewView(False)
    return ReviewView(True, review.reviewer.login if review.reviewer else None, review.created_at)


def set_reviewed(db: Db, actor: Actor, submission_id: int, reviewed: bool) -> ReviewView:
    """A second reviewer leaves the first one's mark."""
    with db.writing():
        submission = staff_submission(db, actor, submission_id)
        mark = db.insert(Review).values(submission_id=submission.id, reviewer_id=actor.id).on_conflict_do_nothing()
        unmark = delete(Review).where(Review.submission_id == submission.id)
        if db.scalar((mark if reviewed else unmark).returning(Review.submission_id)):
            record_about(db, actor, "review.marked" if reviewed else "review.unmarked", submission)
        return review_of(db, actor, submission.id)


def record_about(db: Db, actor: Actor, action: str, submission: Submission, **details: Any) -> None:
    about = {"assignment_id": submission.assignment_id, "user_id": submission.user_id, "submission": submission.id}
    audit.record(db, actor, action, submission.assignment.course_id, **about, **details)


def course_submissions(
    db: Db, actor: Actor, course: str, only: SubmissionFilter | None = None, paging: Paging = FIRST_PAGE
) -> Page[ListedSubmission]:
    """Newest first, without trial runs or withdrawn submissions."""
    only = only or SubmissionFilter()
    found = staff_course(db, actor, course)
    assignments = (
        [staff_assignment(db, actor, course, only.assignment)] if only.assignment else assignments_of(db, found)
    )
    members = Membership.user_id == membership(db, actor, found, only.user).user_id if only.user else ACTIVE_STUDENTS
    members &= chosen_members(db, actor, found.id, only.lab_group)
    chosen = (
        select(Submission.id)
        .join(Membership, (Membership.user_id == Submission.user_id) & (Membership.course_id == found.id))
        .where(Submission.assignment_id.in_([each.id for each in assignments]), HANDED_IN, members)
        .order_by(Submission.id.desc())
    )
    if only.counted:
        # Written into the statement, as a large class has more of them than a database takes parameters.
        counted = counted_submission_ids(db, *assignments)
        chosen = chosen.where(Submission.id.in_(bindparam("counted", counted, expanding=True, literal_execute=True)))
    ids, total = paging.fetch(db, _narrowed(chosen, only))
    rows = db.execute(_DETAILS.where(Submission.id.in_([each.id for each in ids]))).mappings().all()
    authors = Membership.user_id.in_({row["user_id"] for row in rows})
    counting = {standing.submission for standing in standings(db, assignments, authors).values()}
    listed = []
    for row in rows:
        columns = {name: value for name, value in row.items() if name != "user_id"}
        listed.append(ListedSubmission(**columns, counts=row["id"] in counting))
    return paging.page(listed, total)


_REVIEWED = select(Review.submission_id).where(Review.submission_id == Submission.id).exists()
_DETAILS: Select[*tuple[Any, ...]] = (
    select(Submission.user_id, Submission.id, Assignment.slug.label("assignment"), User.login.label("user"))
    .add_columns(User.name, Membership.lab_group)
    .add_columns(Submission.filename, Submission.language, Submission.created_at)
    .add_columns(STATUS, Submission.verdict, Submission.score, _REVIEWED.label("reviewed"))
    .add_columns(select(func.count()).where(Comment.submission_id == Submission.id).label("comments"))
    .join_from(Submission, Assignment)
    .join(User, User.id == Submission.user_id)
    .join(Membership, (Membership.user_id == User.id) & (Membership.course_id == Assignment.course_id))
    .order_by(Submission.id.desc())
)


def _narrowed(query: Select[int], only: SubmissionFilter) -> Select[int]:
    if only.verdict:
        query = query.where(Submission.verdict == only.verdict)
    if only.language:
        query = query.where(Submission.language == lookup_key(only.language))
    if only.reviewed is not None:
        query = query.where(_REVIEWED if only.reviewed else ~_REVIEWED)
    return query
