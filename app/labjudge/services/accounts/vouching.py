"""Who stands behind the e-mail address or student number by which single sign-on finds an account.

Whoever types such a detail can type their own. So one that an admin did not give opens only a student's account, and
only if each of that student's courses lists it. The connection ends when the account comes to reach further.
So does that of an LTI platform's user who was matched by such a detail.
"""

from sqlalchemy import delete, select

from labjudge.db.database import Db
from labjudge.db.tables.campus import Identity, IdentityKind
from labjudge.db.tables.people import CredentialKind, Membership, Role, User
from labjudge.services import audit
from labjudge.services.access import Actor
from labjudge.services.accounts import credentials
from labjudge.services.names import number_key


def vouch_for_email(actor: Actor, user: User, member: Membership | None, email: str | None) -> None:
    """Call it with an address that the actor typed or listed for this person, never with one that was only shown."""
    if email and member:
        member.listed_email = email.lower()
    if email and actor.admin and email.lower() == (user.email or "").lower():
        user.email_from_admin = email.lower()


def is_from_admin(user: User, email: str) -> bool:
    return user.email_from_admin == email


def every_course_lists(db: Db, user: User, detail: str) -> bool:
    members = db.scalars(select(Membership).where(Membership.user_id == user.id, Membership.active))
    return not user.admin and all(_lists_student(member, detail) for member in members)


def recheck_sign_on(db: Db, actor: Actor, user: User, member: Membership | None) -> None:
    """Call it while writing, when the user gains this membership or its role; with None, when they become an admin."""
    matched = select(Identity).where(Identity.user_id == user.id, Identity.rests_on.is_not(None))
    for identity in db.scalars(matched).all():
        if not (member and _lists_student(member, identity.rests_on or "")):
            db.delete(identity)
            audit.record(db, actor, "identity.disconnected", None, user_id=user.id, issuer=identity.issuer)
            credentials.revoke(db, user.id, CredentialKind.SESSION, CredentialKind.TOKEN)
    recheck_single_sign_on(db, actor, user, member)


def recheck_single_sign_on(db: Db, actor: Actor, user: User, member: Membership | None) -> None:
    """The same, but a platform's user stays connected: for a course that they join by their own launch."""
    if user.sign_on_detail is None or (member and _lists_student(member, user.sign_on_detail)):
        return
    forget_sign_on(db, actor, user)
    credentials.revoke(db, user.id, CredentialKind.SESSION, CredentialKind.TOKEN)


def forget_sign_on(db: Db, actor: Actor, user: User) -> bool:
    """Whether there was a connection, to any provider. The next sign-in is a first one again."""
    user.sign_on_detail = None
    theirs = delete(Identity).where(Identity.kind == IdentityKind.OIDC, Identity.user_id == user.id)
    issuers = db.scalars(theirs.returning(Identity.issuer)).all()
    for issuer in issuers:
        audit.record(db, actor, "identity.disconnected", None, user_id=user.id, issuer=issuer)
    return bool(issuers)


def _lists_student(member: Membership, detail: str) -> bool:
    listed = (member.listed_email, number_key(member.student_id or ""))
    return member.role is Role.STUDENT and bool(detail) and detail in listed
