"""Limits on guessing passwords.

A lab shares one address, and anyone may type another's login, so the tight limit is on the two together.
"""

import ipaddress
import math
from datetime import timedelta

from sqlalchemy import delete, select

from labjudge.db.database import Db
from labjudge.db.tables.base import now
from labjudge.db.tables.people import SignInAttempt
from labjudge.domain.errors import Throttled
from labjudge.services.accounts.credentials import hashed
from labjudge.services.names import lookup_key

WINDOW = timedelta(minutes=15)
TRIES_PER_LOGIN_AND_ADDRESS = 10
TRIES_PER_LOGIN = 50
TRIES_PER_ADDRESS = 500


def count_attempt(db: Db, login: str, address: str) -> None:
    """Before the password is checked, so that guesses sent together cannot all pass as the first."""
    attempt = SignInAttempt(login_hash=hashed(lookup_key(login)), address=_network(address))
    _refuse_if_over(db, attempt, own=0)
    with db.writing():
        db.execute(delete(SignInAttempt).where(SignInAttempt.created_at < now() - WINDOW))
        db.add(attempt)
    try:
        _refuse_if_over(db, attempt, own=1)
    except Throttled:
        with db.writing():
            db.execute(delete(SignInAttempt).where(SignInAttempt.id == attempt.id))
        raise


def forget_attempts(db: Db, login: str, address: str | None = None) -> None:
    """Those from one address, or all. Call it while writing."""
    attempts = delete(SignInAttempt).where(SignInAttempt.login_hash == hashed(lookup_key(login)))
    db.execute(attempts if address is None else attempts.where(SignInAttempt.address == _network(address)))


def _refuse_if_over(db: Db, attempt: SignInAttempt, own: int) -> None:
    same_login, same_address = SignInAttempt.login_hash == attempt.login_hash, SignInAttempt.address == attempt.address
    for alike, limit in (
        (same_login & same_address, TRIES_PER_LOGIN_AND_ADDRESS),
        (same_login, TRIES_PER_LOGIN),
        (same_address, TRIES_PER_ADDRESS),
    ):
        recent = select(SignInAttempt.created_at).where(alike, SignInAttempt.created_at > now() - WINDOW)
        if oldest := db.scalar(recent.order_by(SignInAttempt.created_at.desc()).offset(limit + own - 1).limit(1)):
            seconds = max(1, math.ceil((oldest + WINDOW - now()).total_seconds()))
            raise Throttled("accounts.throttled", seconds=seconds, minutes=math.ceil(seconds / 60))


def _network(address: str) -> str:
    """An IPv6 client commonly owns a whole /64."""
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return ""
    if isinstance(parsed, ipaddress.IPv6Address):
        return str(parsed.ipv4_mapped or ipaddress.ip_network((int(parsed), 64), strict=False))
    return str(parsed)
