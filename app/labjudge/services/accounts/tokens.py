"""A user's own API tokens."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, func, select

from labjudge.db.database import Db
from labjudge.db.tables.base import MAX_ID
from labjudge.db.tables.people import Credential, CredentialKind
from labjudge.domain.errors import Conflict, NotFound, Refusal
from labjudge.services import audit
from labjudge.services.access import Actor, find_user, require_admin
from labjudge.services.accounts import credentials
from labjudge.services.names import clean_line
from labjudge.services.paging import FIRST_PAGE, Page, Paging

MAX_TOKENS = 100
MAX_TOKEN_DAYS = 3650


@dataclass(frozen=True, slots=True)
class TokenView:
    id: int
    name: str
    created_at: datetime
    expires_at: datetime | None


@dataclass(frozen=True, slots=True)
class NewToken(TokenView):
    token: str
    """Shown this once."""


def create_token(
    db: Db, actor: Actor, name: str = "", days: int | None = None, *, login: str | None = None
) -> NewToken:
    """Here and below, `login` names another user, for an admin."""
    name = clean_line(name, "token_name")
    if days is not None and not 1 <= days <= MAX_TOKEN_DAYS:
        raise Refusal("accounts.token_days", limit=MAX_TOKEN_DAYS)
    with db.writing():
        user_id = _owner(db, actor, login)
        if (db.scalar(select(func.count()).where(_tokens_of(user_id))) or 0) >= MAX_TOKENS:
            raise Conflict("accounts.too_many_tokens", limit=MAX_TOKENS)
        secret, token = credentials.issue(db, CredentialKind.TOKEN, user_id, days=days, name=name)
        audit.record(db, actor, "token.created", None, user_id=user_id, name=name)
    return NewToken(token.id, token.name, token.created_at, token.expires_at, secret)


def list_tokens(db: Db, actor: Actor, paging: Paging = FIRST_PAGE, *, login: str | None = None) -> Page[TokenView]:
    tokens = db.scalars(select(Credential).where(_tokens_of(_owner(db, actor, login))).order_by(Credential.id))
    return paging.of([TokenView(token.id, token.name, token.created_at, token.expires_at) for token in tokens])


def revoke_token(db: Db, actor: Actor, token_id: int, *, login: str | None = None) -> None:
    with db.writing():
        owned = select(Credential).where(_tokens_of(_owner(db, actor, login)), Credential.id == token_id)
        token = db.scalar(owned.with_for_update()) if 0 < token_id <= MAX_ID else None
        if token is None:
            raise NotFound("accounts.no_token", id=token_id)
        audit.record(db, actor, "token.revoked", None, user_id=token.user_id, name=token.name)
        db.delete(token)


def _owner(db: Db, actor: Actor, login: str | None) -> int:
    if login is not None:
        require_admin(actor)
    return find_user(db, actor.login if login is None else login).id


def _tokens_of(user_id: int) -> ColumnElement[bool]:
    return (Credential.user_id == user_id) & (Credential.kind == CredentialKind.TOKEN)
