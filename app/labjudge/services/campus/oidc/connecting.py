"""A first sign-in: which account a provider's subject is to stand for. `accounts/vouching.py` has the rule."""

from sqlalchemy import ColumnElement, func, select

from labjudge.db.database import Db
from labjudge.db.tables.people import CredentialKind, Membership, User
from labjudge.domain.errors import Forbidden
from labjudge.services.access import Actor, actor_of
from labjudge.services.accounts import credentials, links, vouching
from labjudge.services.campus.identities import Issuer
from labjudge.services.campus.oidc.claims import Details
from labjudge.services.names import number_key

_IN_A_COURSE = select(Membership.user_id).where(Membership.active)


def connect_by_details(db: Db, issuer: Issuer, subject: str, details: Details) -> Actor:
    with db.writing():
        user, listed_detail = _find(db, details)
        if issuer.subject_of(db, user.id) not in (None, subject):
            raise Forbidden("oidc.account_taken")
        return _connect(db, issuer, subject, user, listed_detail)


def connect_by_link(db: Db, issuer: Issuer, subject: str, details: Details, link_hash: str) -> Actor:
    """It replaces any earlier connection, and ends what was had through that."""
    with db.writing():
        user, maker = links.use_link(db, link_hash)
        if vouching.forget_sign_on(db, maker, user):
            credentials.revoke(db, user.id, CredentialKind.SESSION, CredentialKind.TOKEN)
        return _connect(db, issuer, subject, user, None if maker.admin else details.listable)


def _connect(db: Db, issuer: Issuer, subject: str, user: User, listed_detail: str | None) -> Actor:
    actor = actor_of(db, user)
    if issuer.subject_of(db, user.id) is None:
        vouching.forget_sign_on(db, actor, user)  # to a provider that the site used before
    if not issuer.connect(db, actor, user.id, subject):
        raise Forbidden("oidc.subject_taken")
    user.sign_on_detail = listed_detail
    return actor


def _find(db: Db, details: Details) -> tuple[User, str | None]:
    """The account, and the detail that found it if only its courses stand behind that."""
    if details.login:
        user = _only(db, User.login == details.login, details.login)
        # Any provider may have a user called `admin`.
        if user.admin and not vouching.is_from_admin(user, details.email):
            raise Forbidden("oidc.unconfirmed", detail=details.login)
        return user, None
    if number := number_key(details.student_id):
        numbered = _IN_A_COURSE.where(func.ltrim(func.lower(Membership.student_id), "0") == number)
        user = _only(db, User.id.in_(numbered), details.student_id)
    elif details.email:
        user = _only(db, func.lower(User.email) == details.email, details.email)
    else:
        raise Forbidden("oidc.no_details")
    if vouching.is_from_admin(user, details.email) and (user.email or "").lower() == details.email:
        return user, None
    if not vouching.every_course_lists(db, user, details.listable):
        raise Forbidden("oidc.unconfirmed", detail=details.student_id or details.email)
    return user, details.listable


def _only(db: Db, matches: ColumnElement[bool], detail: str) -> User:
    known = select(User).where(matches, User.admin | User.id.in_(_IN_A_COURSE)).order_by(User.id).limit(2)
    found = db.scalars(known.with_for_update()).all()
    if len(found) != 1:
        raise Forbidden("oidc.ambiguous" if found else "oidc.stranger", detail=detail)
    return found[0]
