"""Deleting an assignment or a course, archiving a course, and taking a person out of one."""

from typing import Any

from sqlalchemy import select, update

from labjudge.db.database import Db
from labjudge.db.deleting import Rows, delete_rows, in_both, lock_rows, table_of, with_dependants
from labjudge.db.tables.audit import AuditEntry
from labjudge.db.tables.courses import Assignment, Course
from labjudge.db.tables.people import Credential, CredentialKind, Membership, User
from labjudge.domain.errors import Conflict
from labjudge.services import audit
from labjudge.services.access import (
    Actor,
    lock_course,
    managed_assignment,
    managed_course,
    member_course,
    membership,
    require_admin,
)
from labjudge.services.accounts import credentials
from labjudge.services.lifecycle.losses import Loss, loss_of, require_confirmation
from labjudge.services.teaching.mistake_notes import replace_examples


def assignment_loss(db: Db, actor: Actor, course: str, slug: str) -> Loss:
    return loss_of(db, with_dependants(Assignment, managed_assignment(db, actor, course, slug).id))


def delete_assignment(db: Db, actor: Actor, course: str, slug: str, confirm: str = "") -> Loss:
    """If it holds students' work, `confirm` must be its short name. Its entries stay in the audit log."""
    with db.writing():
        lock_course(db, managed_course(db, actor, course).id)
        assignment = managed_assignment(db, actor, course, slug)
        rows = with_dependants(Assignment, assignment.id)
        lock_rows(db, rows)
        loss = loss_of(db, rows)
        counts = {name: count for name, count in loss.counts.items() if name != "assignments"}
        audit.record(db, actor, "assignment.deleted", assignment.course_id, assignment_id=assignment.id, **counts)
        require_confirmation(loss, assignment.slug, confirm)
        for entry in db.scalars(select(AuditEntry).filter_by(assignment_id=assignment.id)).all():
            entry.details = {"deleted_assignment": assignment.slug, **entry.details}
        _hand_on_origin(db, assignment)
        delete_rows(db, rows)
    return loss


def set_archived(db: Db, actor: Actor, course: str, archived: bool) -> None:
    with db.writing():
        found = managed_course(db, actor, course)
        db.refresh(found, with_for_update={"key_share": True})
        if found.archived != archived:
            found.archived = archived
            audit.record(db, actor, "course.archived" if archived else "course.reopened", found.id)


def course_loss(db: Db, actor: Actor, course: str) -> Loss:
    require_admin(actor)
    return loss_of(db, with_dependants(Course, member_course(db, actor, course).id))


def delete_course(db: Db, actor: Actor, course: str, confirm: str = "") -> Loss:
    """`confirm` must be its short name. Its audit log goes with it, and its people keep their accounts."""
    require_admin(actor)
    with db.writing():
        lock_course(db, member_course(db, actor, course).id)
        found = member_course(db, actor, course)  # someone else may have deleted it while this waited
        rows = with_dependants(Course, found.id)
        lock_rows(db, rows)
        loss = loss_of(db, rows)
        require_confirmation(loss, found.slug, confirm, always=True)
        audit.record(db, actor, "course.deleted", None, course=found.slug, title=found.title, **loss.counts)
        for each in (found, *db.scalars(select(Assignment).filter_by(course_id=found.id))):
            _hand_on_origin(db, each)
        delete_rows(db, rows)
    return loss


def removal_loss(db: Db, actor: Actor, course: str, login: str) -> Loss:
    return loss_of(db, _rows_of(membership(db, actor, managed_course(db, actor, course), login)))


def remove_person(db: Db, actor: Actor, course: str, login: str, confirm: str = "") -> Loss:
    """With all their work in this course; if there is any, `confirm` must be their login. The account stays."""
    with db.writing():
        found = managed_course(db, actor, course)
        lock_course(db, found.id)
        member = membership(db, actor, found, login)
        user, rows = member.user, _rows_of(member)
        if user.id == actor.id and not actor.admin:
            raise Conflict("lifecycle.remove_yourself")
        db.refresh(user, with_for_update=True)  # an upload that is under way is counted
        lock_rows(db, rows)
        loss = loss_of(db, rows)
        counts = {name: count for name, count in loss.counts.items() if name != "memberships"}
        changed = audit.change(member, student_id=None) | _blank_if_unused(db, member)
        audit.record(db, actor, "person.removed", found.id, user_id=user.id, **counts, **changed)
        require_confirmation(loss, user.login, confirm)
        replace_examples(db, user.id, found.id)
        delete_rows(db, rows)
    return loss


def _rows_of(member: Membership) -> Rows:
    rows = in_both(with_dependants(User, member.user_id), with_dependants(Course, member.course_id))
    del rows[table_of(AuditEntry)]
    return rows


def _blank_if_unused(db: Db, member: Membership) -> dict[str, Any]:
    """Left on an account that was made by mistake, a name and an address would clash with the right one's."""
    user = member.user
    elsewhere = select(Membership).where(Membership.user_id == user.id, Membership.course_id != member.course_id)
    signed_in = select(Credential).where(Credential.user_id == user.id, Credential.kind != CredentialKind.LINK)
    if user.admin or user.password_hash or db.scalar(select(elsewhere.exists() | signed_in.exists())):
        return {}
    credentials.revoke(db, user.id, CredentialKind.LINK)
    return audit.change(user, name="", email=None)


def _hand_on_origin(db: Db, going: Course | Assignment) -> None:
    """Its copies now come from what it came from, so that the line of years is not broken."""
    kind = type(going)
    db.execute(update(kind).where(kind.copied_from_id == going.id).values(copied_from_id=going.copied_from_id))
