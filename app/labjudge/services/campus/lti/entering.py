"""A student's launch: whose account it opens, and their enrolment.

The platform's word opens an account that its user is connected to, or a new one, or that of a student of this course
alone who has the same e-mail address. Any other that may be theirs is connected only by someone signed in to it.
No launch opens an account that is staff anywhere.
"""

from dataclasses import dataclass
from enum import StrEnum

from sqlalchemy import false, func, or_, select
from sqlalchemy.exc import IntegrityError

from labjudge.db.database import Db
from labjudge.db.tables.campus import Identity
from labjudge.db.tables.lti import CourseLink
from labjudge.db.tables.people import Membership, Role, User
from labjudge.domain.errors import Conflict, Forbidden
from labjudge.services import audit
from labjudge.services.access import Actor, actor_of, is_visible, lock_course
from labjudge.services.accounts.signing_in import start_session
from labjudge.services.accounts.vouching import recheck_single_sign_on
from labjudge.services.campus import handshakes
from labjudge.services.campus.lti.course_links import assignment_called, link_of
from labjudge.services.campus.lti.launches import STUDENT, launch_under
from labjudge.services.campus.lti.people import Person, is_staff_anywhere, is_student_only_of
from labjudge.services.campus.lti.platforms import issuer_of
from labjudge.services.courses.classlist.matching import possible_logins
from labjudge.services.courses.classlist.students import ListedStudent
from labjudge.services.names import number_key


class Proof(StrEnum):
    SIGN_IN = "sign_in"
    CONFIRM = "confirm"
    """They are signed in to an account that may be theirs, and have yet to say that it is."""


class NeedsProof(Forbidden):
    def __init__(self, proof: Proof, person: Person, visitor: Actor | None) -> None:
        self.proof = proof
        super().__init__(f"lti.needs_{proof}", who=person.name or person.email or "?", login=visitor and visitor.login)


@dataclass(frozen=True, slots=True)
class Entry:
    session: str | None
    """None if the visitor's own goes on."""
    course: str
    assignment: str | None
    is_closed: bool
    """The activity names an assignment that students cannot open."""


def enter(db: Db, visitor: Actor | None, ticket: str, browser: str, *, confirmed: bool = False) -> Entry:
    """`visitor` is whoever is signed in in that browser. The ticket is used up only if it lets someone in."""
    try:
        with db.writing():
            launch = launch_under(db, STUDENT, ticket, browser)
            if (link := link_of(db, launch)) is None:
                raise Forbidden("lti.not_linked_yet")
            lock_course(db, link.course_id)
            user = _account(db, link, launch.person, visitor, confirmed)
            _enrol(db, link, user, launch.person)
            handshakes.take(db, STUDENT, ticket, browser=browser)
            session = None if visitor and visitor.id == user.id else _sign_in(db, user)
            assignment = assignment_called(db, link, launch.assignment)
            slug = assignment.slug if assignment and is_visible(assignment) else None
            return Entry(session, link.course.slug, slug, is_closed=bool(launch.assignment) and not slug)
    except IntegrityError:
        raise Conflict("lti.raced") from None


def _account(db: Db, link: CourseLink, person: Person, visitor: Actor | None, confirmed: bool) -> User:
    issuer, visitor_id = issuer_of(link.platform), visitor and visitor.id
    if user := issuer.user_of(db, person.subject):
        if user.id != visitor_id and is_staff_anywhere(db, user):
            raise NeedsProof(Proof.SIGN_IN, person, visitor)
        return user
    possible = _possible_accounts(db, link, person)
    same_address = [each for each in possible if person.email and (each.email or "").lower() == person.email]
    rests_on = None
    if not possible:
        user = _new_account(db, person)
    elif len(same_address) == 1 and is_student_only_of(db, same_address[0], link.course_id):
        user, rests_on = same_address[0], person.email
    elif visitor_id not in [each.id for each in possible]:
        raise NeedsProof(Proof.SIGN_IN, person, visitor)
    elif not confirmed:
        raise NeedsProof(Proof.CONFIRM, person, visitor)
    else:
        user = db.get_one(User, visitor_id)
    if not issuer.connect(db, actor_of(db, user), user.id, person.subject, link.course_id, rests_on):
        raise Conflict("lti.raced")
    return user


def _possible_accounts(db: Db, link: CourseLink, person: Person) -> list[User]:
    """Those with that address, or that number in this course, that are not another platform user's."""
    same_address = func.lower(User.email) == person.email if person.email else false()
    same_number = User.id.in_(_bearers_of(db, link.course_id, person.student_id))
    taken = select(Identity.user_id).where(issuer_of(link.platform).identities)
    return list(db.scalars(select(User).where(or_(same_address, same_number), User.id.not_in(taken))))


def _bearers_of(db: Db, course_id: int, number: str | None) -> list[int]:
    numbers = db.execute(select(Membership.user_id, Membership.student_id).where(Membership.course_id == course_id))
    return [user_id for user_id, own in numbers if own and number and number_key(own) == number_key(number)]


def _new_account(db: Db, person: Person) -> User:
    logins = possible_logins(ListedStudent(0, person.name, email=person.email, student_id=person.student_id))
    login = next(each for each in logins if db.scalar(select(User.id).where(User.login == each)) is None)
    db.add(user := User(login=login, name=person.name, email=person.email))
    db.flush()
    return user


def _enrol(db: Db, link: CourseLink, user: User, person: Person) -> None:
    member = db.get(Membership, (link.course_id, user.id))
    if member and not member.active:
        raise Forbidden("lti.deactivated")
    if member or user.admin:
        return
    if link.course.archived:
        raise Forbidden("lti.archived")
    number = None if _bearers_of(db, link.course_id, person.student_id) else person.student_id
    place = {"role": Role.STUDENT, "student_id": number, "listed_email": person.email}
    db.add(member := Membership(course_id=link.course_id, user_id=user.id, **place))
    student = actor_of(db, user)
    recheck_single_sign_on(db, student, user, member)
    audit.record(db, student, "person.added", link.course_id, user_id=user.id, platform=link.platform.name)


def _sign_in(db: Db, user: User) -> str:
    # An address that a TA typed may have led here. So, as after a TA's link, all that was had from now on is dropped
    # before the account gains power.
    user.password_through_ta = True
    return start_session(db, actor_of(db, user))
