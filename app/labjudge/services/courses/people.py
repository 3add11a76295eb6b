"""Who is in a course."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from pydantic import with_config
from sqlalchemy import select
from typing_extensions import TypedDict

from labjudge.db.database import Db
from labjudge.db.tables.courses import Course, TaAccess
from labjudge.db.tables.lab_groups import LabGroup
from labjudge.db.tables.people import Membership, Role, User
from labjudge.domain.errors import Conflict, Forbidden, Refusal
from labjudge.domain.messages import say
from labjudge.services import audit
from labjudge.services.access import Actor, lock_course, managed_course, membership, staff_course
from labjudge.services.accounts.identity import Unconfirmed, described, differences, has_name, repeats
from labjudge.services.accounts.links import can_reach, links_stopped_by_joining
from labjudge.services.accounts.users import ensure_user, shut_out
from labjudge.services.accounts.vouching import recheck_sign_on, vouch_for_email
from labjudge.services.courses.teaching_staff import change_duties, taught_groups
from labjudge.services.groups import GroupNames, chosen_members
from labjudge.services.names import clean_email, clean_line, lookup_key
from labjudge.services.paging import FIRST_PAGE, Page, Paging


@dataclass(frozen=True, slots=True)
class Person:
    login: str
    name: str
    email: str | None
    role: Role
    lab_group: str | None
    student_id: str | None
    active: bool
    has_password: bool
    lead: bool
    """A TA whom the course's `ta_access` does not limit."""
    taught_groups: list[str]
    """The lab groups that a TA is tied to."""


@with_config(extra="forbid")
class PersonChanges(TypedDict, total=False):
    """What is left out stays as it is."""

    name: str
    email: str | None
    role: Role
    lab_group: str | None
    student_id: str | None
    active: bool
    lead: bool
    taught_groups: list[str]


def list_people(
    db: Db, actor: Actor, course: str, paging: Paging = FIRST_PAGE, *, lab_group: str | None = None
) -> Page[Person]:
    """Staff and students, also those who have left."""
    query = select(Membership, User).join(Membership.user).order_by(User.login)
    course_id = staff_course(db, actor, course).id
    rows, total = paging.fetch(db, query.where(chosen_members(db, actor, course_id, lab_group)))
    taught = taught_groups(db, course_id)
    return paging.page([_person(member, taught[member.user_id]) for member, _ in rows], total)


def get_person(db: Db, actor: Actor, course: str, login: str) -> Person:
    member = membership(db, actor, staff_course(db, actor, course), login)
    return _person(member, taught_groups(db, member.course_id)[member.user_id])


def lab_groups(db: Db, actor: Actor, course: str) -> list[str]:
    """Those whose students the caller may see."""
    course_id = staff_course(db, actor, course).id
    if not actor.sees_whole_class(course_id):
        return own_lab_groups(db, actor, course)
    return sorted(db.scalars(select(LabGroup.name).where(LabGroup.course_id == course_id)))


def own_lab_groups(db: Db, actor: Actor, course: str) -> list[str]:
    return taught_groups(db, staff_course(db, actor, course).id)[actor.id]


def add_person(
    db: Db,
    actor: Actor,
    course: str,
    login: str,
    role: Role = Role.STUDENT,
    *,
    name: str = "",
    email: str | None = None,
    lab_group: str | None = None,
    student_id: str | None = None,
    confirm: bool = False,
    warn: bool = False,
) -> Person:
    """An account that has this login already joins with its own name and address.

    Details that seem to be another person's are `Unconfirmed` without `confirm`. With `warn`, so is what joining would
    do to an account that exists.
    """
    with db.writing():
        found = _locked_course(db, actor, course)
        existed = db.scalar(select(User.id).where(User.login == lookup_key(login))) is not None
        user = ensure_user(db, login, name, email)
        if db.get(Membership, (found.id, user.id)):
            raise Conflict("people.already_in", login=user.login, course=found.slug)
        place = _membership_values(db, found.id, {"role": role, "lab_group": lab_group, "student_id": student_id})
        member = Membership(course_id=found.id, user=user, user_id=user.id, **place)
        _refuse_shared_student_id(db, member)
        name, email = clean_line(name, "name"), clean_email(email)
        doubts = differences(db, actor, user, name, email, member.student_id)
        if warn and existed:
            doubts = doubts or [say("people.has_account", login=user.login, who=described(db, actor, user))]
            if user.id in links_stopped_by_joining(db, found.id):
                doubts.append(say("accounts.link_will_stop", login=user.login))
        doubts += repeats(db, actor, user, email, member.student_id)
        filled = _fill_blanks(user, name, email) if can_reach(db, actor, user.id) else {}
        vouch_for_email(actor, user, member, email)
        recheck_sign_on(db, actor, user, member)
        db.add(member)
        db.flush()
        if _vet_as_staff(db, actor, found, member) and warn:
            doubts.append(say("people.password_will_go", login=user.login))
        if doubts and not confirm:
            raise Unconfirmed(doubts)
        details = {"role": role, "lab_group": member.lab_group, **filled}
        audit.record(db, actor, "person.added", found.id, user_id=user.id, **details)
        return _person(member, [])


def update_person(
    db: Db, actor: Actor, course: str, login: str, changes: PersonChanges, *, confirm: bool = False, warn: bool = False
) -> Person:
    """A deactivated person loses the course and leaves its scores; their submissions are kept for their return.

    `confirm` and `warn` are those of `add_person`.
    """
    with db.writing():
        found = _locked_course(db, actor, course)
        member = membership(db, actor, found, login)
        user = member.user
        reached = can_reach(db, actor, user.id)
        account: dict[str, object] = {}
        if "name" in changes:
            account["name"] = clean_line(changes["name"], "name")
        if "email" in changes:
            account["email"] = clean_email(changes["email"])
        changed = audit.change(user, **account)
        if changed and not reached:
            raise Forbidden("accounts.out_of_reach", login=user.login)
        changed |= audit.change(member, **_membership_values(db, member.course_id, changes))
        changed |= change_duties(db, member, changes.get("lead"), changes.get("taught_groups"))
        if user.id == actor.id and not actor.admin and not _manages(found, member):
            raise Conflict("people.yourself")
        new_email = user.email if "email" in changed else None
        new_number = member.student_id if "student_id" in changed else None
        if new_number:
            _refuse_shared_student_id(db, member)
        vouch_for_email(actor, user, member, new_email)
        if member.active and changed.keys() & {"role", "active"}:
            recheck_sign_on(db, actor, user, member)
        doubts = repeats(db, actor, user, new_email, new_number)
        if "role" in changed and _vet_as_staff(db, actor, found, member) and warn:
            doubts.append(say("people.password_will_go", login=user.login))
        if doubts and not confirm:
            raise Unconfirmed(doubts)
        if changed:
            audit.record(db, actor, "person.changed", member.course_id, user_id=user.id, **changed)
        return _person(member, taught_groups(db, found.id)[user.id])


def namesakes(db: Db, actor: Actor, course: str) -> set[str]:
    """The logins of those who share their name with someone else in the course."""
    people = select(User.login, User.name).join(Membership)
    rows = db.execute(people.where(Membership.course_id == staff_course(db, actor, course).id)).all()
    bearers = Counter(name.casefold() for _, name in rows)
    return {login for login, name in rows if name and bearers[name.casefold()] > 1}


def _fill_blanks(user: User, name: str, email: str | None) -> dict[str, Any]:
    """An account that was made with a login alone takes the details that it lacks."""
    return audit.change(user, name=user.name if has_name(user) or not name else name, email=user.email or email)


def _locked_course(db: Db, actor: Actor, course: str) -> Course:
    """Changes to one course's people, a class list's too, go one at a time, or two could take one student number."""
    found = managed_course(db, actor, course)
    lock_course(db, found.id)
    db.refresh(found)
    return found


def _manages(course: Course, member: Membership) -> bool:
    return member.role is Role.TA and member.active and (member.lead or course.ta_access is TaAccess.EVERYTHING)


def _membership_values(db: Db, course_id: int, changes: PersonChanges) -> dict[str, object]:
    values: dict[str, object] = {}
    if "role" in changes:
        if changes["role"] not in (Role.STUDENT, Role.TA):
            raise Refusal("people.role")
        values["role"] = Role(changes["role"])
    if "lab_group" in changes:
        groups = GroupNames(db, course_id)
        values["lab_group"] = groups.find_or_add(changes["lab_group"])
        groups.save()
    if "student_id" in changes:
        values["student_id"] = clean_line(changes["student_id"], "student_id") or None
    if "active" in changes:
        values["active"] = changes["active"]
    return values


def _vet_as_staff(db: Db, actor: Actor, course: Course, member: Membership) -> bool:
    """Whether it dropped the password. A TA of another course, or a limited one here, may know it and gain by this."""
    if member.role is not Role.TA or not member.user.password_through_ta:
        return False
    others = select(Membership).where(Membership.user_id == member.user_id, Membership.course_id != course.id)
    elsewhere = db.scalar(others.exists().select())
    if elsewhere and not actor.admin:
        raise Forbidden("people.vouched_elsewhere", login=member.user.login)
    if elsewhere or course.ta_access is not TaAccess.EVERYTHING:
        shut_out(db, actor, member.user)
        return True
    return False


def _refuse_shared_student_id(db: Db, member: Membership) -> None:
    """Exported scores are matched to the registrar's list by it."""
    others = select(User.login).join_from(Membership, User).where(Membership.user_id != member.user_id)
    alike = (Membership.course_id == member.course_id, Membership.student_id == member.student_id)
    if member.student_id and (other := db.scalar(others.where(*alike).limit(1))):
        raise Conflict("people.student_id_taken", student_id=member.student_id, login=other)


def _person(member: Membership, taught: list[str]) -> Person:
    user = member.user
    return Person(
        login=user.login,
        name=user.name,
        email=user.email,
        role=member.role,
        lab_group=member.lab_group,
        student_id=member.student_id,
        active=member.active,
        has_password=user.password_hash is not None,
        lead=member.lead,
        taught_groups=taught,
    )
