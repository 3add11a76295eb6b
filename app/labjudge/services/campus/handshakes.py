"""Secrets that work once and briefly, such as the `state` of a sign-in, each with what must be remembered under it."""

from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, delete, select

from labjudge.db.database import Db
from labjudge.db.tables.base import now
from labjudge.db.tables.campus import Handshake
from labjudge.domain.errors import Forbidden
from labjudge.services.accounts.credentials import hashed, new_secret


class StaleHandshake(Forbidden):
    def __init__(self) -> None:
        super().__init__("campus.stale")


def begin(db: Db, purpose: str, data: dict[str, Any], *, browser: str = "", minutes: int = 10) -> str:
    """Returns the secret. With `browser`, the hash of a cookie, it works only where that cookie is."""
    secret, ends = new_secret(), now() + timedelta(minutes=minutes)
    with db.writing():
        db.execute(delete(Handshake).where(Handshake.expires_at <= now()))
        db.add(Handshake(secret_hash=hashed(secret), purpose=purpose, browser=browser, data=data, expires_at=ends))
    return secret


def peek(db: Db, purpose: str, secret: str, *, browser: str = "") -> dict[str, Any]:
    """It does not use the secret up."""
    return _found(db.scalar(select(Handshake.data).where(*_valid(purpose, secret, browser))))


def take(db: Db, purpose: str, secret: str, *, browser: str = "") -> dict[str, Any]:
    """Of any number of callers, one gets it."""
    with db.writing():
        return _found(db.scalar(delete(Handshake).where(*_valid(purpose, secret, browser)).returning(Handshake.data)))


def _valid(purpose: str, secret: str, browser: str) -> list[ColumnElement[bool]]:
    this = [Handshake.secret_hash == hashed(secret), Handshake.purpose == purpose, Handshake.browser == browser]
    return [*this, Handshake.expires_at > now()]


def _found(data: dict[str, Any] | None) -> dict[str, Any]:
    if data is None:
        raise StaleHandshake
    return data
