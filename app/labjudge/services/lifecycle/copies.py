"""A course again, for another term: its assignments and lab groups, with shifted dates and no people or work."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from sqlalchemy import select

from labjudge.db.database import Db
from labjudge.db.tables.audit import AuditEntry
from labjudge.db.tables.base import now
from labjudge.db.tables.courses import Assignment, AssignmentVersion, Course, GroupDeadline
from labjudge.db.tables.lab_groups import LabGroup
from labjudge.domain.errors import Refusal
from labjudge.services import audit
from labjudge.services.access import Actor, lock_course, member_course, require_admin
from labjudge.services.assignments.assignments import assignments_of
from labjudge.services.courses.courses import CourseView, create_course, get_course
from labjudge.services.times import to_local, to_utc

MAX_SHIFT_DAYS = 3660
# Every other column of a course or an assignment is a setting, and is copied.
_NOT_COPIED = {"id", "created_at", "copied_from_id", "course_id", "archived"}

Shift = Callable[[datetime], datetime]


def copy_course(db: Db, actor: Actor, course: str, slug: str, title: str = "", shift_days: int = 0) -> CourseView:
    """Each time moves by whole days on the course's clocks, so 23:59 stays 23:59 across summer time."""
    require_admin(actor)
    if abs(shift_days) > MAX_SHIFT_DAYS:
        raise Refusal("lifecycle.shift", limit=MAX_SHIFT_DAYS)
    with db.writing():
        original = member_course(db, actor, course)
        lock_course(db, original.id)
        shift = partial(_shifted, days=shift_days, zone=original.time_zone)
        copy = member_course(db, actor, create_course(db, actor, slug, title or original.title).slug)
        named = {"slug": copy.slug, "title": copy.title, "copied_from_id": original.id}
        audit.change(copy, **_with_shifted_times(_settings(original), shift) | named)
        groups = db.scalars(select(LabGroup.name).filter_by(course_id=original.id).order_by(LabGroup.id)).all()
        db.add_all(LabGroup(course_id=copy.id, name=name) for name in groups)
        for assignment in assignments_of(db, original):
            _copy_assignment(db, assignment, copy, shift)
        for course_id in (original.id, copy.id):
            slugs = {"from": original.slug, "to": copy.slug}
            audit.record(db, actor, "course.copied", course_id, course=slugs, shift_days=shift_days)
    return get_course(db, actor, copy.slug)


def _copy_assignment(db: Db, original: Assignment, course: Course, shift: Shift) -> None:
    """With the published version of its problem alone."""
    settings = _with_shifted_times(_settings(original) | _before_results_were_released(db, original), shift)
    kept_marks_back = original.marks_kept_since or _last_entry(db, original, "marks.kept_back")
    settings["marks_kept_since"] = now() if kept_marks_back else None
    copy = Assignment(**settings, course_id=course.id, copied_from_id=original.id)
    db.add(copy)
    db.flush()
    db.add(AssignmentVersion(assignment_id=copy.id, version_digest=copy.version_digest))
    for each in db.scalars(select(GroupDeadline).filter_by(assignment_id=original.id)).all():
        db.add(GroupDeadline(assignment_id=copy.id, lab_group=each.lab_group, deadline=shift(each.deadline)))


def _before_results_were_released(db: Db, assignment: Assignment) -> dict[str, Any]:
    """A release by hand overwrote these settings. Copied as they are, they would release next year's by the clock."""
    entry = _last_entry(db, assignment, "results.released")
    if entry is None or assignment.results_on_hold or "results_at" not in entry.details:
        return {}
    planned, released = (entry.details["results_at"][side] for side in ("from", "to"))
    if datetime.fromisoformat(released) != assignment.results_at:  # staff have set another time since
        return {}
    was_on_hold = "results_on_hold" in entry.details
    return {"results_on_hold": was_on_hold, "results_at": planned and datetime.fromisoformat(planned)}


def _last_entry(db: Db, assignment: Assignment, action: str) -> AuditEntry | None:
    entries = select(AuditEntry).filter_by(course_id=assignment.course_id, assignment_id=assignment.id, action=action)
    return db.scalar(entries.order_by(AuditEntry.id.desc()).limit(1))


def _settings(row: Course | Assignment) -> dict[str, Any]:
    return {column.name: getattr(row, column.name) for column in row.__table__.c if column.name not in _NOT_COPIED}


def _with_shifted_times(settings: dict[str, Any], shift: Shift) -> dict[str, Any]:
    return {name: shift(value) if isinstance(value, datetime) else value for name, value in settings.items()}


def _shifted(time: datetime, days: int, zone: str) -> datetime:
    """A time that the clocks skip on the new day comes an hour later."""
    return to_utc(to_local(time, zone) + timedelta(days=days), zone) if days else time
