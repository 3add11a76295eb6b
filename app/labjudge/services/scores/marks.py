"""What staff grant one student in one assignment: manual points, an override, an extension."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import select

from labjudge.db.database import Db
from labjudge.db.tables.courses import Assignment, Extension
from labjudge.db.tables.marks import ManualPoints, Override
from labjudge.db.tables.people import Membership, User
from labjudge.db.tables.rubrics import RubricMarks
from labjudge.domain.errors import Refusal
from labjudge.services import audit
from labjudge.services.access import Actor, looked_after, member_assignment, membership, require_staff, staff_assignment
from labjudge.services.assignments.assignment_settings import MAX_ATTEMPTS
from labjudge.services.names import clean_note, lookup_key
from labjudge.services.paging import FIRST_PAGE, Page, Paging
from labjudge.services.scores.criteria import CriterionMark, criterion_marks
from labjudge.services.standings.standings import Standing, scores_out_of, standing_of, terms_of
from labjudge.services.standings.terms import Terms
from labjudge.services.standings.withholding import is_due_after_release
from labjudge.services.times import to_utc

MAX_POINTS = 1_000_000


@dataclass(frozen=True, slots=True)
class ExtensionView:
    user: str
    deadline: datetime | None
    extra_attempts: int
    reason: str


@dataclass(frozen=True, slots=True)
class Marks:
    """The student reads all of it, the reasons too, unless marks are kept back or results withheld."""

    user: str
    name: str
    standing: Standing
    manual_note: str | None
    override_reason: str | None
    extension: ExtensionView | None
    without_effect: list[str]
    """Those of the extension's `deadline` and `extra_attempts` that are set, but at present change nothing."""
    score_out_of: float
    criteria: list[CriterionMark]
    rubric_note: str | None
    marked_submission: int | None
    """The one that was read when the rubric was last filled in. Another may count by now."""
    due_after_release: bool
    """The student's deadline ends after withheld results are released."""


def get_marks(db: Db, actor: Actor, course: str, slug: str, login: str) -> Marks:
    """For staff, and for the student."""
    assignment = member_assignment(db, actor, course, slug)
    if lookup_key(login) != actor.login:
        require_staff(actor, assignment.course_id)
    user = membership(db, actor, assignment.course, login).user
    key = (assignment.id, user.id)
    manual, override, extension = db.get(ManualPoints, key), db.get(Override, key), db.get(Extension, key)
    standing = standing_of(db, actor, assignment, user.id)
    in_sight = actor.is_staff(assignment.course_id) or (assignment.marks_kept_since is None and not standing.withheld)
    marked = db.get(RubricMarks, key) if in_sight else None
    return Marks(
        user=user.login,
        name=user.name,
        standing=standing,
        manual_note=manual.note if manual and standing.manual is not None else None,
        override_reason=override.reason if override and standing.override is not None else None,
        extension=_extension(user.login, extension) if extension else None,
        without_effect=_without_effect(extension, terms_of(db, assignment, user.id)) if extension else [],
        score_out_of=scores_out_of(db, [assignment], [standing])[0],
        criteria=criterion_marks(assignment.rubric, marked.given if marked and standing.rubric is not None else {}),
        rubric_note=marked.note if marked else None,
        marked_submission=marked.submission_id if marked else None,
        due_after_release=is_due_after_release(assignment, standing.deadline),
    )


def set_manual_points(db: Db, actor: Actor, course: str, slug: str, login: str, points: float, note: str = "") -> Marks:
    """They may be negative."""
    assignment = staff_assignment(db, actor, course, slug)
    values = {"points": _points(points, least=-MAX_POINTS), "note": clean_note(note, "note")}
    return _put(db, actor, assignment, login, ManualPoints, values)


def clear_manual_points(db: Db, actor: Actor, course: str, slug: str, login: str) -> Marks:
    return _put(db, actor, staff_assignment(db, actor, course, slug), login, ManualPoints, None)


def set_override(db: Db, actor: Actor, course: str, slug: str, login: str, score: float, reason: str) -> Marks:
    assignment = staff_assignment(db, actor, course, slug)
    if not (reason := clean_note(reason, "reason")):
        raise Refusal("marks.no_reason")
    return _put(db, actor, assignment, login, Override, {"score": _points(score, least=0), "reason": reason})


def clear_override(db: Db, actor: Actor, course: str, slug: str, login: str) -> Marks:
    return _put(db, actor, staff_assignment(db, actor, course, slug), login, Override, None)


def set_extension(
    db: Db,
    actor: Actor,
    course: str,
    slug: str,
    login: str,
    deadline: datetime | None = None,
    extra_attempts: int = 0,
    reason: str = "",
) -> Marks:
    """It also holds for what was uploaded before. A time without an offset is in the course's time zone."""
    assignment = staff_assignment(db, actor, course, slug)
    if not 0 <= extra_attempts <= MAX_ATTEMPTS:
        raise Refusal("marks.extra_attempts", limit=MAX_ATTEMPTS)
    if deadline is None and not extra_attempts:
        raise Refusal("marks.empty_extension")
    until = deadline and to_utc(deadline, assignment.course.time_zone)
    values = {"deadline": until, "extra_attempts": extra_attempts, "reason": clean_note(reason, "reason")}
    return _put(db, actor, assignment, login, Extension, values)


def clear_extension(db: Db, actor: Actor, course: str, slug: str, login: str) -> Marks:
    return _put(db, actor, staff_assignment(db, actor, course, slug), login, Extension, None)


def list_extensions(db: Db, actor: Actor, course: str, slug: str, paging: Paging = FIRST_PAGE) -> Page[ExtensionView]:
    granted = select(User.login, Extension).join_from(Extension, User).order_by(User.login)
    assignment = staff_assignment(db, actor, course, slug)
    granted = granted.where(Extension.assignment_id == assignment.id)
    rows, total = paging.fetch(db, granted.where(looked_after(actor, assignment.course_id, User.id)))
    return paging.page([_extension(login, extension) for login, extension in rows], total)


_TOPICS: dict[type, str] = {ManualPoints: "manual_points", Override: "override", Extension: "extension"}


def _put(
    db: Db,
    actor: Actor,
    assignment: Assignment,
    login: str,
    table: type[ManualPoints | Override | Extension],
    values: dict[str, Any] | None,
) -> Marks:
    """Set the student's row of this table, or with no values delete it."""
    with db.writing():
        user_id = membership(db, actor, assignment.course, login).user_id
        db.get(Membership, (assignment.course_id, user_id), with_for_update=True)
        key = {"assignment_id": assignment.id, "user_id": user_id}
        row = db.get(table, key)
        if values is not None:
            row = row or table(**key)
            db.add(row)
            if changed := audit.change(row, **values):
                audit.record(db, actor, f"{_TOPICS[table]}.set", assignment.course_id, **key, **changed)
        elif row is not None:
            names = [column.name for column in table.__table__.columns if column.name not in key]
            was: dict[str, Any] = {name: {"from": getattr(row, name), "to": None} for name in names}
            audit.record(db, actor, f"{_TOPICS[table]}.cleared", assignment.course_id, **key, **was)
            db.delete(row)
    return get_marks(db, actor, assignment.course.slug, assignment.slug, login)


def _points(points: float, least: int) -> float:
    if not least <= points <= MAX_POINTS:
        raise Refusal("marks.points", least=least, most=MAX_POINTS)
    return round(points, 6)


def _without_effect(extension: Extension, terms: Terms) -> list[str]:
    idle = {
        "deadline": extension.deadline and not terms.extended,
        "extra_attempts": extension.extra_attempts and terms.attempt_limit is None,
    }
    return [part for part, is_idle in idle.items() if is_idle]


def _extension(login: str, extension: Extension) -> ExtensionView:
    return ExtensionView(login, extension.deadline, extension.extra_attempts, extension.reason)
