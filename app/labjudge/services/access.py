"""Who is asking, and what they may reach. The course is always taken from the object, never from the caller.

A course may limit its TAs who are not leads (`TaAccess`). That is enforced here, by the way each thing is fetched:

- one person or submission, by `membership`, `readable_submission` and `staff_submission`;
- rows about many people, by the condition `looked_after`, which `groups.chosen_members` includes;
- a course or assignment that is to be changed for everyone, by `managed_course` and `managed_assignment`.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import ColumnElement, SQLColumnExpression, bindparam, select, true
from sqlalchemy.orm import contains_eager, joinedload

from labjudge.db.database import Db
from labjudge.db.tables.base import MAX_ID, now
from labjudge.db.tables.courses import Assignment, Course, FormerSlug, TaAccess
from labjudge.db.tables.lab_groups import LabGroup, TaughtGroup
from labjudge.db.tables.people import Membership, Role, User
from labjudge.db.tables.submissions import Submission
from labjudge.domain.errors import Conflict, Forbidden, NotFound
from labjudge.services.names import lookup_key, shown


@dataclass(frozen=True, slots=True)
class Actor:
    id: int | None
    """None for whoever runs the command line on the server."""
    login: str
    name: str = ""
    admin: bool = False
    roles: Mapping[int, Role] = field(default_factory=dict)
    """By course id, of active memberships only."""
    limited_in: frozenset[int] = frozenset()
    """The courses that keep their settings from this TA."""
    confined_to: Mapping[int, frozenset[int]] = field(default_factory=dict)
    """By the id of each course that confines this TA: the user ids of their groups' students, and their own."""

    def role_in(self, course_id: int) -> Role | None:
        return Role.ADMIN if self.admin else self.roles.get(course_id)

    def is_staff(self, course_id: int) -> bool:
        return self.role_in(course_id) in (Role.TA, Role.ADMIN)

    def manages(self, course_id: int) -> bool:
        """Its settings, people, problems and rejudges."""
        return self.is_staff(course_id) and course_id not in self.limited_in

    def sees_whole_class(self, course_id: int) -> bool:
        return self.is_staff(course_id) and course_id not in self.confined_to

    def looks_after(self, course_id: int, user_id: int) -> bool:
        return self.sees_whole_class(course_id) or user_id in self.confined_to.get(course_id, ())


OPERATOR = Actor(None, "", admin=True)

# Built once: building a statement takes longer than running it, and nearly every request runs one of these.
_COURSE = select(Course).where(Course.slug == bindparam("course"))
_ASSIGNMENT = (
    select(Assignment)
    .join(Assignment.course)
    .where(Course.slug == bindparam("course"), Assignment.slug == bindparam("slug"))
    .options(contains_eager(Assignment.course))
)
_SUBMISSION = (
    select(Submission)
    .where(Submission.id == bindparam("id"))
    .options(joinedload(Submission.assignment).joinedload(Assignment.course))
)
RIGHTS = (Membership.course_id, Membership.role, Membership.lead, Course.ta_access)


def actor_of(db: Db, user: User) -> Actor:
    rights = select(*RIGHTS).join_from(Membership, Course).where(Membership.user_id == user.id, Membership.active)
    return actor_with(db, user, db.execute(rights))


def actor_with(db: Db, user: Any, rights: Iterable[Any]) -> Actor:
    """From a `User` or a row of its columns, and a row of `RIGHTS` for each active membership."""
    roles, limited_in, confined_to = {}, set(), {}
    for row in rights:
        roles[row.course_id] = row.role
        if row.role is Role.TA and not (row.lead or user.admin or row.ta_access is TaAccess.EVERYTHING):
            limited_in.add(row.course_id)
            if row.ta_access is TaAccess.OWN_GROUPS:
                students = select(Membership.user_id).filter_by(course_id=row.course_id, role=Role.STUDENT)
                taught = students.where(in_groups_of(user.id, row.course_id))
                confined_to[row.course_id] = frozenset([user.id, *db.scalars(taught)])
    return Actor(user.id, user.login, user.name, user.admin, roles, frozenset(limited_in), confined_to)


def in_groups_of(ta_id: int | None, course_id: int) -> ColumnElement[bool]:
    """Of a `Membership` of that course."""
    names = select(LabGroup.name).join(TaughtGroup).where(LabGroup.course_id == course_id, TaughtGroup.user_id == ta_id)
    return Membership.lab_group.in_(names)


def looked_after(actor: Actor, course_id: int, user_id: SQLColumnExpression[Any]) -> ColumnElement[bool]:
    """Whether that column holds someone whose work this member of staff may see."""
    return true() if actor.sees_whole_class(course_id) else user_id.in_(sorted(actor.confined_to.get(course_id, ())))


def require_admin(actor: Actor) -> None:
    if not actor.admin:
        raise Forbidden("access.admins_only")


def require_staff(actor: Actor, course_id: int) -> None:
    if not actor.is_staff(course_id):
        raise Forbidden("access.staff_only")


def require_manager(actor: Actor, course_id: int) -> None:
    require_staff(actor, course_id)
    if not actor.manages(course_id):
        raise Forbidden("access.leads_only")


def require_whole_class(actor: Actor, course_id: int) -> None:
    """For what cannot be cut down to some lab groups."""
    require_staff(actor, course_id)
    if not actor.sees_whole_class(course_id):
        raise Forbidden("access.leads_only")


def member_course(db: Db, actor: Actor, course: str) -> Course:
    """To anyone outside it, a course does not exist."""
    found = db.scalar(_COURSE, {"course": lookup_key(course)})
    if found is None or actor.role_in(found.id) is None:
        raise NotFound("access.no_course", course=shown(course))
    return found


def staff_course(db: Db, actor: Actor, course: str) -> Course:
    found = member_course(db, actor, course)
    require_staff(actor, found.id)
    return found


def managed_course(db: Db, actor: Actor, course: str) -> Course:
    found = member_course(db, actor, course)
    require_manager(actor, found.id)
    return found


def lock_course(db: Db, course_id: int) -> None:
    """Until the commit. A course's people are changed, and its rejudges started and decided, one at a time."""
    db.execute(select(Course.id).where(Course.id == course_id).with_for_update(key_share=True))


def lock_assignment(db: Db, assignment_id: int) -> None:
    """Until the commit."""
    db.execute(select(Assignment.id).where(Assignment.id == assignment_id).with_for_update(key_share=True))


def require_not_archived(course: Course) -> None:
    if course.archived:
        raise Conflict("access.archived", course=course.title)


def is_called(slug: str) -> ColumnElement[bool]:
    """Of an `Assignment`: that is its short name, or was before it was renamed."""
    renamed = select(FormerSlug.assignment_id).filter_by(slug=lookup_key(slug))
    return (Assignment.slug == lookup_key(slug)) | Assignment.id.in_(renamed)


def is_visible(assignment: Assignment) -> bool:
    """To students."""
    return not assignment.hidden and (assignment.opens_at is None or assignment.opens_at <= now())


def member_assignment(db: Db, actor: Actor, course: str, slug: str) -> Assignment:
    found = _assignment(db, course, slug)
    if found and (actor.is_staff(found.course_id) or (found.course_id in actor.roles and is_visible(found))):
        return found
    raise NotFound("access.no_assignment", course=member_course(db, actor, course).slug, slug=shown(slug))


def staff_assignment(db: Db, actor: Actor, course: str, slug: str) -> Assignment:
    found = _assignment(db, course, slug)
    if found and actor.is_staff(found.course_id):
        return found
    raise NotFound("access.no_assignment", course=staff_course(db, actor, course).slug, slug=shown(slug))


def managed_assignment(db: Db, actor: Actor, course: str, slug: str) -> Assignment:
    found = staff_assignment(db, actor, course, slug)
    require_manager(actor, found.course_id)
    return found


def _assignment(db: Db, course: str, slug: str) -> Assignment | None:
    found: Assignment | None = db.scalar(_ASSIGNMENT, {"course": lookup_key(course), "slug": lookup_key(slug)})
    return found or db.scalar(select(Assignment).join(Course).where(Course.slug == lookup_key(course), is_called(slug)))


def may_read(actor: Actor, course_id: int, author_id: int) -> bool:
    """A submission is for its author, while they are in the course, and for the staff who look after them."""
    return actor.looks_after(course_id, author_id) or (author_id == actor.id and course_id in actor.roles)


def readable_submission(db: Db, actor: Actor, submission_id: int) -> Submission:
    found: Submission | None = db.scalar(_SUBMISSION, {"id": submission_id}) if 0 < submission_id <= MAX_ID else None
    if found is None or not may_read(actor, found.assignment.course_id, found.user_id):
        raise NotFound("access.no_submission", id=submission_id)
    return found


def staff_submission(db: Db, actor: Actor, submission_id: int) -> Submission:
    found = readable_submission(db, actor, submission_id)
    require_staff(actor, found.assignment.course_id)
    return found


def membership(db: Db, actor: Actor, course: Course, login: str) -> Membership:
    """Active or not: the caller's own, or that of someone whom they look after."""
    found = db.scalar(
        select(Membership)
        .join(Membership.user)
        .where(Membership.course_id == course.id, User.login == lookup_key(login))
    )
    if found is None:
        raise NotFound("access.no_person", login=shown(login), course=course.slug)
    if not may_read(actor, course.id, found.user_id):
        raise NotFound("access.not_in_your_groups", login=shown(login))
    return found


def find_user(db: Db, login: str) -> User:
    """It checks nobody's rights."""
    found = db.scalar(select(User).where(User.login == lookup_key(login)))
    if found is None:
        raise NotFound("access.no_user", login=shown(login))
    return found
