"""Passwords, kept as argon2id hashes."""

import secrets
import threading
import unicodedata
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from labjudge.db.tables.people import User
from labjudge.domain.errors import Refusal
from labjudge.domain.settings import Settings

MIN_PASSWORD = 10
MAX_PASSWORD = 1000

# OWASP's lightest recommended cost, because a whole class signs in within the same minute.
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
_AT_ONCE = threading.BoundedSemaphore(4)


def random_password() -> str:
    """79 bits, without the characters that are misread."""
    return "-".join("".join(secrets.choice("abcdefghjkmnpqrstuvwxyz23456789") for _ in range(4)) for _ in range(4))


def is_allowed(settings: Settings, user: User) -> bool:
    return user.admin or settings.passwords == "everyone"


def hash_password(password: str) -> str:
    if not MIN_PASSWORD <= len(password) <= MAX_PASSWORD:
        raise Refusal("accounts.password_length", least=MIN_PASSWORD, most=MAX_PASSWORD)
    with _AT_ONCE:
        return _HASHER.hash(_bytes(password))


def matches(password_hash: str | None, password: str) -> bool:
    """Takes as long without a hash, so that the time does not tell which logins exist."""
    try:
        with _AT_ONCE:
            _HASHER.verify(password_hash or _decoy(), _bytes(password[: MAX_PASSWORD + 1]))
    except (VerificationError, InvalidHashError):
        return False
    return password_hash is not None


def _bytes(password: str) -> bytes:
    # Keyboards differ in whether "ó" is one code point or two.
    return unicodedata.normalize("NFKC", password).encode(errors="surrogatepass")


@cache
def _decoy() -> str:
    return _HASHER.hash(secrets.token_bytes(32))
