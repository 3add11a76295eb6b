"""Accounts across the whole site, for admins."""

from dataclasses import dataclass

from sqlalchemy import select

from labjudge.db.database import Db
from labjudge.db.tables.people import CredentialKind, User
from labjudge.domain.errors import Conflict
from labjudge.services import audit
from labjudge.services.access import Actor, find_user, require_admin
from labjudge.services.accounts import credentials
from labjudge.services.accounts.identity import Unconfirmed, differences, repeats
from labjudge.services.accounts.vouching import recheck_sign_on, vouch_for_email
from labjudge.services.names import clean_email, clean_line, clean_login
from labjudge.services.paging import FIRST_PAGE, Page, Paging


@dataclass(frozen=True, slots=True)
class UserView:
    login: str
    name: str
    email: str | None
    admin: bool
    has_password: bool


def list_users(db: Db, actor: Actor, paging: Paging = FIRST_PAGE) -> Page[UserView]:
    require_admin(actor)
    rows, total = paging.fetch(db, select(User).order_by(User.login))
    return paging.page([_view(user) for (user,) in rows], total)


def ensure_user(db: Db, login: str, name: str = "", email: str | None = None) -> User:
    """The account with this login, made if there is none. It checks nobody's rights; call it while writing."""
    login, name, email = clean_login(login), clean_line(name, "name"), clean_email(email)
    db.execute(db.insert(User).values(login=login, name=name, email=email).on_conflict_do_nothing())
    return find_user(db, login)


def add_admin(
    db: Db, actor: Actor, login: str, name: str = "", email: str | None = None, *, confirm: bool = False
) -> UserView:
    """A new account, or one that exists. If a TA may know that one's password, it must be set anew through a link."""
    require_admin(actor)
    with db.writing():
        user = ensure_user(db, login, name, email)
        if not user.admin:
            name, email = clean_line(name, "name"), clean_email(email)
            doubts = differences(db, actor, user, name, email, None) + repeats(db, actor, user, email, None)
            if doubts and not confirm:
                raise Unconfirmed(doubts)
            if user.password_through_ta:
                shut_out(db, actor, user)
            recheck_sign_on(db, actor, user, None)
            user.admin = True
            audit.record(db, actor, "admin.added", None, user_id=user.id)
        vouch_for_email(actor, user, None, clean_email(email))
        return _view(user)


def remove_admin(db: Db, actor: Actor, login: str) -> UserView:
    """The account stays, with its roles in courses."""
    require_admin(actor)
    with db.writing():
        admins = db.scalars(select(User).where(User.admin).order_by(User.id).with_for_update(key_share=True)).all()
        user = find_user(db, login)
        if admins == [user]:
            raise Conflict("accounts.last_admin", login=user.login)
        if user.admin:
            user.admin = False
            audit.record(db, actor, "admin.removed", None, user_id=user.id)
        return _view(user)


def shut_out(db: Db, actor: Actor, user: User) -> None:
    """Drop the password and all that was had with it, before an account that a TA could enter gains power."""
    user.password_hash, user.password_through_ta = None, False
    credentials.revoke(db, user.id, *CredentialKind)
    audit.record(db, actor, "password.dropped", None, user_id=user.id)


def _view(user: User) -> UserView:
    return UserView(user.login, user.name, user.email, user.admin, user.password_hash is not None)
