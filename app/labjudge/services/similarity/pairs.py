"""The pairs and clusters that a member of staff may see, and dismissing or noting a pair.

A pair within the class is seen by whoever looks after both students. An earlier year's student is named, and their
program shown, only to those who may read it in its own course.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Select, or_, select, true
from sqlalchemy.orm import aliased

from labjudge.db.database import Db
from labjudge.db.tables.base import now
from labjudge.db.tables.courses import Assignment, Course
from labjudge.db.tables.people import Membership, User
from labjudge.db.tables.similarity import SimilarityCheck, SimilarPair
from labjudge.db.tables.submissions import Submission
from labjudge.domain.errors import NotFound
from labjudge.services import audit
from labjudge.services.access import Actor, looked_after, staff_assignment
from labjudge.services.groups import chosen_members
from labjudge.services.names import clean_note, lookup_key
from labjudge.services.paging import FIRST_PAGE, Page, Paging
from labjudge.similarity.programs import Origin
from labjudge.similarity.spread import clusters

_other, _other_user, _reviewer = aliased(Submission), aliased(User), aliased(User)


class PairChoice(StrEnum):
    OPEN = "open"
    """All but the dismissed."""
    NOTED = "noted"
    DISMISSED = "dismissed"


@dataclass(frozen=True, slots=True)
class Side:
    origin: Origin
    name: str | None
    """A student's or a solution's. Like the next two, None for an earlier year that the reader does not teach."""
    user: str | None = None
    submission_id: int | None = None
    course: str | None = None
    """Of an earlier year."""
    uploaded_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class PairView:
    key: str
    a: Side
    """Of the class. If both are, the one that was received first."""
    b: Side
    similarity: float
    stands_out: bool
    outdated: bool
    """The latest check does not list it; it is kept for its note or dismissal."""
    dismissed: bool
    note: str
    reviewer: str | None
    reviewed_at: datetime | None


@dataclass(frozen=True, slots=True)
class Cluster:
    members: list[Side]
    similarity: float
    """Of its most alike pair."""


def list_pairs(
    db: Db,
    actor: Actor,
    course: str,
    slug: str,
    paging: Paging = FIRST_PAGE,
    *,
    lab_group: str | None = None,
    show: PairChoice = PairChoice.OPEN,
) -> Page[PairView]:
    """The most alike first. A pair is in a lab group if either student is."""
    assignment = staff_assignment(db, actor, course, slug)
    chosen = {
        PairChoice.OPEN: ~SimilarPair.dismissed,
        PairChoice.NOTED: SimilarPair.note != "",
        PairChoice.DISMISSED: SimilarPair.dismissed,
    }[show]
    query = _pairs(actor, assignment).where(chosen, _in_group(db, actor, assignment, lab_group))
    rows, total = paging.fetch(db, query)
    return paging.page(_views(db, actor, assignment, rows), total)


def list_clusters(db: Db, actor: Actor, course: str, slug: str, *, lab_group: str | None = None) -> list[Cluster]:
    """Three or more students of the class, joined by pairs that stand out and were not dismissed."""
    assignment = staff_assignment(db, actor, course, slug)
    joining = _pairs(actor, assignment).where(
        SimilarPair.similarity >= _threshold(db, assignment),
        ~SimilarPair.dismissed & ~SimilarPair.outdated,
        _other.assignment_id == assignment.id,
        _in_group(db, actor, assignment, lab_group),
    )
    pairs = _views(db, actor, assignment, db.execute(joining).all())
    highest = {pair.a: pair.similarity for pair in reversed(pairs)}
    return [
        Cluster(
            sorted(members, key=lambda side: side.submission_id or 0), max(highest.get(side, 0) for side in members)
        )
        for members in clusters((pair.a, pair.b) for pair in pairs)
    ]


def review_pair(
    db: Db, actor: Actor, course: str, slug: str, key: str, *, dismissed: bool | None = None, note: str | None = None
) -> PairView:
    """What is None stays as it is."""
    with db.writing():
        assignment = staff_assignment(db, actor, course, slug)
        db.get(SimilarPair, (assignment.id, lookup_key(key)), with_for_update=True)
        pair, _ = find_pair(db, actor, assignment, key)
        new_note = pair.note if note is None else clean_note(note, "note")
        changed = audit.change(pair, dismissed=pair.dismissed if dismissed is None else dismissed, note=new_note)
        if changed:
            pair.reviewer_id, pair.reviewed_at = actor.id, now()
        # The log names no student and quotes no note: others read it than may see the pair, and it outlasts an erasure.
        actions = ["dismissed" if pair.dismissed else "restored"] if "dismissed" in changed else []
        for action in actions + (["noted"] if "note" in changed else []):
            audit.record(db, actor, f"pair.{action}", assignment.course_id, assignment_id=assignment.id, pair=pair.key)
    return find_pair(db, actor, assignment, key)[1]


def find_pair(db: Db, actor: Actor, assignment: Assignment, key: str) -> tuple[SimilarPair, PairView]:
    row = db.execute(_pairs(actor, assignment).where(SimilarPair.key == lookup_key(key))).first()
    if row is None:
        raise NotFound("similarity.no_such_pair")
    return row[0], _views(db, actor, assignment, [row])[0]


def _pairs(actor: Actor, assignment: Assignment) -> Select[*tuple[Any, ...]]:
    other_in_sight = looked_after(actor, assignment.course_id, _other.user_id)
    return (
        select(SimilarPair, Submission, User, _other, _other_user, Course, _reviewer.login)
        .join(Submission, Submission.id == SimilarPair.submission_id)
        .join(User, User.id == Submission.user_id)
        .outerjoin(_other, _other.id == SimilarPair.other_submission_id)
        .outerjoin(_other_user, _other_user.id == _other.user_id)
        .outerjoin(Assignment, Assignment.id == _other.assignment_id)
        .outerjoin(Course, Course.id == Assignment.course_id)
        .outerjoin(_reviewer, _reviewer.id == SimilarPair.reviewer_id)
        .where(
            SimilarPair.assignment_id == assignment.id, looked_after(actor, assignment.course_id, Submission.user_id)
        )
        .where(or_(_other.assignment_id.is_distinct_from(assignment.id), other_in_sight))
        .order_by(SimilarPair.similarity.desc(), SimilarPair.key)
        .execution_options(populate_existing=True)
    )


def _in_group(db: Db, actor: Actor, assignment: Assignment, lab_group: str | None) -> ColumnElement[bool]:
    if not lab_group:
        return true()
    members = select(Membership.user_id).where(chosen_members(db, actor, assignment.course_id, lab_group))
    return Submission.user_id.in_(members) | (_other.user_id.in_(members) & (_other.assignment_id == assignment.id))


def _threshold(db: Db, assignment: Assignment) -> float:
    spread = db.scalar(select(SimilarityCheck.spread).filter_by(assignment_id=assignment.id))
    return spread.threshold if spread else 1


def _views(db: Db, actor: Actor, assignment: Assignment, rows: Sequence[Any]) -> list[PairView]:
    threshold, views = _threshold(db, assignment), []
    for pair, submission, user, other, other_user, other_course, reviewer in rows:
        if other is None:
            b = Side(Origin.SOLUTION, pair.solution)
        elif other.assignment_id == assignment.id:
            b = _student(Origin.CLASS, other, other_user)
        elif actor.looks_after(other_course.id, other.user_id):
            b = _student(Origin.EARLIER, other, other_user, other_course.slug)
        else:
            b = Side(Origin.EARLIER, None, course=other_course.slug, uploaded_at=other.created_at)
        review = (pair.outdated, pair.dismissed, pair.note, reviewer, pair.reviewed_at)
        a = _student(Origin.CLASS, submission, user)
        views.append(PairView(pair.key, a, b, pair.similarity, pair.similarity >= threshold, *review))
    return views


def _student(origin: Origin, submission: Submission, user: User, course: str | None = None) -> Side:
    return Side(origin, user.name, user.login, submission.id, course, submission.created_at)
