"""The log of who changed what."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import aliased

from labjudge.db.database import Db
from labjudge.db.tables.audit import AuditEntry
from labjudge.db.tables.courses import Assignment, Course
from labjudge.db.tables.people import User
from labjudge.services.access import Actor, is_called, looked_after, require_admin, require_not_archived, staff_course
from labjudge.services.names import lookup_key
from labjudge.services.paging import FIRST_PAGE, Page, Paging

WHILE_ARCHIVED = {"course.archived", "course.copied", "link.created", "person.erased"}
"""The actions that an archived course allows."""


@dataclass(frozen=True, slots=True)
class AuditView:
    id: int
    created_at: datetime
    actor: str | None
    """None for the command line, unless `actor_erased`."""
    action: str
    assignment: str | None
    user: str | None
    details: dict[str, Any]
    """A value that changed is `{"from": …, "to": …}`."""
    actor_erased: bool = False


def record(
    db: Db,
    actor: Actor,
    action: str,
    course_id: int | None,
    /,
    *,
    assignment_id: int | None = None,
    user_id: int | None = None,
    **details: Any,
) -> None:
    """Call it in the transaction that makes the change. An action is named as in `override.set`.

    As every change to a course comes through here, this is where an archived one refuses it, which rolls it back.
    """
    if course_id is not None and action not in WHILE_ARCHIVED:
        with db.no_autoflush:
            require_not_archived(db.get_one(Course, course_id))
    db.add(
        AuditEntry(
            course_id=course_id,
            actor_id=actor.id,
            action=action,
            assignment_id=assignment_id,
            user_id=user_id,
            details=details,
        )
    )


def change(row: object, /, **values: Any) -> dict[str, Any]:
    """Set a row's columns, and return those that differed, as details for `record`."""
    changed = {name: {"from": old, "to": new} for name, new in values.items() if (old := getattr(row, name)) != new}
    for name in changed:
        setattr(row, name, values[name])
    return changed


def audit_log(
    db: Db,
    actor: Actor,
    course: str | None,
    paging: Paging = FIRST_PAGE,
    *,
    assignment: str | None = None,
    user: str | None = None,
    by: str | None = None,
) -> Page[AuditView]:
    """Newest first. With no course, the changes to accounts and to the site, for admins."""
    if course is None:
        require_admin(actor)
        visible: ColumnElement[bool] = AuditEntry.course_id.is_(None)
    else:
        course_id = staff_course(db, actor, course).id
        visible = (AuditEntry.course_id == course_id) & looked_after(actor, course_id, AuditEntry.user_id)
    author, subject = aliased(User), aliased(User)
    query = (
        select(AuditEntry, author.login, Assignment.slug, subject.login)
        .outerjoin(author, author.id == AuditEntry.actor_id)
        .outerjoin(subject, subject.id == AuditEntry.user_id)
        .outerjoin(Assignment, Assignment.id == AuditEntry.assignment_id)
        .where(visible)
        .order_by(AuditEntry.id.desc())
    )
    if assignment:
        query = query.where(is_called(assignment))
    if user:
        query = query.where(subject.login == lookup_key(user))
    if by:
        query = query.where(author.login == lookup_key(by))
    rows, total = paging.fetch(db, query)
    items = [
        AuditView(entry.id, entry.created_at, who, entry.action, slug, login, entry.details, entry.actor_erased)
        for entry, who, slug, login in rows
    ]
    return paging.page(items, total)
