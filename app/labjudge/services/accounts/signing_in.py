"""Passwords into sessions and tokens."""

from sqlalchemy import delete, select

from labjudge.db.database import Db
from labjudge.db.tables.base import now
from labjudge.db.tables.people import Credential, CredentialKind, User
from labjudge.domain.errors import Refusal, Unauthenticated
from labjudge.services import audit
from labjudge.services.access import Actor, actor_of, find_user
from labjudge.services.accounts import credentials, passwords, throttling
from labjudge.services.names import lookup_key


def password_actor(db: Db, login: str, password: str, address: str) -> Actor:
    """`address` is the client's own, not its proxy's."""
    throttling.count_attempt(db, login, address)
    user = db.scalar(select(User).where(User.login == lookup_key(login)))
    db.let_go()
    if not passwords.matches(user.password_hash if user else None, password) or user is None:
        raise Unauthenticated("accounts.bad_password")
    if not passwords.is_allowed(db.settings, user):
        raise Unauthenticated("accounts.passwords_off")
    with db.writing():
        throttling.forget_attempts(db, login, address)
    return actor_of(db, user)


def sign_in(db: Db, login: str, password: str, address: str) -> str:
    """Returns the secret of a new session."""
    return start_session(db, password_actor(db, login, password, address))


def start_session(db: Db, actor: Actor) -> str:
    assert actor.id is not None
    with db.writing():
        ended = (
            Credential.user_id == actor.id,
            Credential.kind == CredentialKind.SESSION,
            Credential.expires_at < now(),
        )
        db.execute(delete(Credential).where(*ended))
        return credentials.issue(db, CredentialKind.SESSION, actor.id, days=db.settings.session_days)[0]


def sign_out(db: Db, session: str) -> None:
    with db.writing():
        this = (Credential.kind == CredentialKind.SESSION, Credential.secret_hash == credentials.hashed(session))
        db.execute(delete(Credential).where(*this))


def change_password(db: Db, actor: Actor, current: str, new: str, address: str, keep_session: str = "") -> None:
    """Ends the user's other sessions and any link made for them. Their tokens stay."""
    new_hash = passwords.hash_password(new)
    try:
        password_actor(db, actor.login, current, address)
    except Unauthenticated:
        raise Refusal("accounts.bad_current_password") from None
    with db.writing():
        user = find_user(db, actor.login)
        user.password_hash = new_hash
        credentials.revoke(db, user.id, CredentialKind.SESSION, CredentialKind.LINK, keep=keep_session)
        audit.record(db, actor, "password.changed", None, user_id=user.id)
