"""One-time links, with which a person sets a first or forgotten password.

Whoever holds a link can become its user. So a TA gets one only for an account that reaches no further than the TA's
own: not an admin's, and in no course where the TA is not staff. That is checked again when the link is used.
"""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, delete, false, or_, select, true, update
from sqlalchemy.orm import aliased

from labjudge.db.database import Db
from labjudge.db.tables.base import now
from labjudge.db.tables.people import Credential, CredentialKind, Membership, Role, User
from labjudge.domain.errors import Forbidden, NotFound
from labjudge.domain.messages import Message, say
from labjudge.services import audit
from labjudge.services.access import (
    OPERATOR,
    Actor,
    actor_of,
    find_user,
    looked_after,
    membership,
    require_admin,
    staff_course,
)
from labjudge.services.accounts import credentials, passwords, throttling
from labjudge.services.groups import chosen_members


@dataclass(frozen=True, slots=True)
class Link:
    login: str
    name: str
    email: str | None
    url: str
    expires_at: datetime


@dataclass(frozen=True, slots=True)
class ClassLinks:
    links: list[Link]
    skipped: list[str]
    """Logins of students who are also in another's course, so that only an admin can make their link."""


@dataclass(frozen=True, slots=True)
class LinkOwner:
    login: str
    name: str
    may_have_password: bool = True


class DeadLink(NotFound):
    def __init__(self, why: Message) -> None:
        super().__init__("accounts.bad_link", why=why)


def within_reach_of(actor: Actor) -> ColumnElement[bool]:
    """Of a `User`: whether this member of staff may act on the account itself."""
    if actor.admin:
        return true()
    other = aliased(Membership)
    held = []
    for course_id in filter(actor.is_staff, actor.roles):
        here = (other.course_id == course_id) & looked_after(actor, course_id, other.user_id)
        if not actor.manages(course_id):  # another TA may have rights that this one lacks
            here &= (other.role == Role.STUDENT) | (other.user_id == actor.id)
        held.append(here)
    return ~User.admin & ~select(other.user_id).where(other.user_id == User.id, ~or_(false(), *held)).exists()


def can_reach(db: Db, actor: Actor, user_id: int) -> bool:
    return db.scalar(select(User.id).where(User.id == user_id, within_reach_of(actor))) is not None


def links_stopped_by_joining(db: Db, course_id: int) -> set[int]:
    """The users who hold a working link that would stop if they joined this course. It checks nobody's rights."""
    unused = (Credential.kind == CredentialKind.LINK) & (Credential.expires_at > now())
    holders: set[int] = set()
    for issuer_id in db.scalars(select(Credential.issuer_id).where(unused).distinct()).all():
        issuer = _issuer(db, issuer_id)
        if not issuer.sees_whole_class(course_id):
            theirs = select(User.id).join(Credential, Credential.user_id == User.id)
            holders.update(db.scalars(theirs.where(unused, Credential.issuer_id == issuer_id, within_reach_of(issuer))))
    return holders


def create_link(db: Db, actor: Actor, course: str | None, login: str, base_url: str) -> Link:
    """It replaces the user's earlier link. With no course, for any user, by an admin."""
    with db.writing():
        if course is None:
            require_admin(actor)
            return _issue(db, actor, None, [find_user(db, login)], base_url)[0]
        found = staff_course(db, actor, course)
        user = membership(db, actor, found, login).user
        if not can_reach(db, actor, user.id):
            raise Forbidden("accounts.out_of_reach", login=user.login)
        return _issue(db, actor, found.id, [user], base_url)[0]


def create_class_links(
    db: Db, actor: Actor, course: str, base_url: str, *, lab_group: str | None = None, everyone: bool = False
) -> ClassLinks:
    """For the active students who have no password yet, or for `everyone` of them."""
    with db.writing():
        course_id = staff_course(db, actor, course).id
        students = (
            select(User, within_reach_of(actor).label("reached"))
            .join(Membership, Membership.user_id == User.id)
            .where(chosen_members(db, actor, course_id, lab_group), Membership.role == Role.STUDENT, Membership.active)
            .order_by(User.login)
        )
        if not everyone:
            students = students.where(User.password_hash.is_(None))
        rows = db.execute(students).all()
        links = _issue(db, actor, course_id, [user for user, reached in rows if reached], base_url)
        return ClassLinks(links, [user.login for user, reached in rows if not reached])


def link_owner(db: Db, secret: str) -> LinkOwner:
    """Does not use the link up, as mail scanners open every address that they see."""
    user, _ = _valid(db, credentials.hashed(secret))
    return LinkOwner(user.login, user.name, passwords.is_allowed(db.settings, user))


def redeem_link(db: Db, secret: str, password: str) -> Actor:
    """Sets the password and ends every session. Replacing an earlier password also revokes the user's tokens."""
    if not link_owner(db, secret).may_have_password:
        raise Forbidden("accounts.passwords_off")
    password_hash = passwords.hash_password(password)
    with db.writing():
        user, issuer = use_link(db, credentials.hashed(secret))
        ended = CredentialKind if user.password_hash else [CredentialKind.SESSION]
        credentials.revoke(db, user.id, *ended, keep=secret)
        user.password_hash, user.password_through_ta = password_hash, not issuer.admin
        throttling.forget_attempts(db, user.login)
        return actor_of(db, user)


def use_link(db: Db, secret_hash: str) -> tuple[User, Actor]:
    """The link's user and its maker. Call it while writing."""
    user, issuer = _valid(db, secret_hash)
    this = (Credential.kind == CredentialKind.LINK, Credential.secret_hash == secret_hash)
    use = update(Credential).where(*this).values(kind=CredentialKind.USED_LINK).returning(Credential.id)
    if db.scalar(use) is None:
        raise DeadLink(say("accounts.link_used"))
    audit.record(db, actor_of(db, user), "link.used", None, user_id=user.id, made_by=issuer.login)
    return user, issuer


def _issue(db: Db, actor: Actor, course_id: int | None, users: list[User], base_url: str) -> list[Link]:
    earlier = (Credential.kind == CredentialKind.LINK, Credential.user_id.in_([user.id for user in users]))
    db.execute(delete(Credential).where(*earlier))
    site = db.settings.site_url(base_url)
    links = []
    for user in users:
        secret, link = credentials.issue(
            db, CredentialKind.LINK, user.id, days=db.settings.link_days, issuer_id=actor.id
        )
        assert link.expires_at
        links.append(Link(user.login, user.name, user.email, f"{site}/welcome/{secret}", link.expires_at))
        audit.record(db, actor, "link.created", course_id, user_id=user.id)
    return links


def _valid(db: Db, secret_hash: str) -> tuple[User, Actor]:
    """The link's user and its maker."""
    link = db.scalar(select(Credential).where(Credential.secret_hash == secret_hash))
    if link and link.kind is CredentialKind.USED_LINK:
        raise DeadLink(say("accounts.link_used"))
    if link is None or link.kind is not CredentialKind.LINK:
        raise DeadLink(say("accounts.link_unknown"))
    if link.expires_at is None or link.expires_at <= now():
        raise DeadLink(say("accounts.link_expired"))
    issuer = _issuer(db, link.issuer_id)
    if not can_reach(db, issuer, link.user_id):
        raise DeadLink(say("accounts.link_out_of_reach"))
    return db.get_one(User, link.user_id), issuer


def _issuer(db: Db, issuer_id: int | None) -> Actor:
    return OPERATOR if issuer_id is None else actor_of(db, db.get_one(User, issuer_id))
