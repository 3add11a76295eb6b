"""Secrets that stand for a user: API tokens, browser sessions and one-time links."""

import hashlib
import re
import secrets
from datetime import timedelta

from sqlalchemy import bindparam, delete, or_, select

from labjudge.db.database import Db
from labjudge.db.tables.base import now
from labjudge.db.tables.courses import Course
from labjudge.db.tables.people import Credential, CredentialKind, Membership, User
from labjudge.domain.errors import Unauthenticated
from labjudge.services.access import RIGHTS, Actor, actor_with

# Lets secret scanners tell a token, and keeps one from starting with "-".
_PREFIX = "lj_"

# Built once, as every request runs it.
_HOLDER = (
    select(User.id, User.login, User.name, User.admin, *RIGHTS)
    .join_from(Credential, User, User.id == Credential.user_id)
    .outerjoin(Membership, (Membership.user_id == User.id) & Membership.active)
    .outerjoin(Course, Course.id == Membership.course_id)
    .where(Credential.secret_hash == bindparam("hash"), Credential.kind == bindparam("kind"))
    .where(or_(Credential.expires_at.is_(None), Credential.expires_at > bindparam("now")))
)


def hashed(secret: str) -> str:
    """A fast hash is enough for 256 random bits."""
    return hashlib.sha256(secret.encode(errors="backslashreplace")).hexdigest()


def new_secret() -> str:
    return _PREFIX + secrets.token_urlsafe(32)


def holds_a_secret(text: str) -> bool:
    return re.search(_PREFIX + r"[\w-]{43}", text) is not None


def issue(
    db: Db, kind: CredentialKind, user_id: int, *, days: int | None, name: str = "", issuer_id: int | None = None
) -> tuple[str, Credential]:
    """The secret is returned this once. Call it while writing."""
    secret = new_secret()
    created = now()
    credential = Credential(
        kind=kind,
        secret_hash=hashed(secret),
        user_id=user_id,
        name=name,
        issuer_id=issuer_id,
        created_at=created,
        expires_at=None if days is None else created + timedelta(days=days),
    )
    db.add(credential)
    return secret, credential


def revoke(db: Db, user_id: int, *kinds: CredentialKind, keep: str = "") -> None:
    db.execute(
        delete(Credential).where(
            Credential.user_id == user_id, Credential.kind.in_(kinds), Credential.secret_hash != hashed(keep)
        )
    )


def token_actor(db: Db, secret: str) -> Actor:
    return _holder(db, CredentialKind.TOKEN, secret)


def session_actor(db: Db, secret: str) -> Actor:
    return _holder(db, CredentialKind.SESSION, secret)


def _holder(db: Db, kind: CredentialKind, secret: str) -> Actor:
    rows = db.connection().execute(_HOLDER, {"hash": hashed(secret), "kind": kind, "now": now()}).all()
    if not rows:
        raise Unauthenticated(f"accounts.bad_{kind}")
    return actor_with(db, rows[0], [row for row in rows if row.role])
