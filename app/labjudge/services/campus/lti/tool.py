"""labjudge as a platform knows it: its addresses, and the key with which it signs."""

import secrets
import time
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from sqlalchemy import select

from labjudge.db.database import Db
from labjudge.db.tables.lti import ToolKey

if TYPE_CHECKING:
    from joserfc.jwk import RSAKey

_SIGNED_FOR_SECONDS = 300


@dataclass(frozen=True, slots=True)
class ToolAddresses:
    site: str
    login_url: str
    launch_url: str
    deep_linking_url: str
    keys_url: str


def tool_addresses(db: Db, base_url: str) -> ToolAddresses:
    site = db.settings.site_url(base_url)
    return ToolAddresses(site, *(f"{site}/lti/{path}" for path in ("login", "launch", "choose", "keys")))


def ensure_key(db: Db) -> None:
    from joserfc.jwk import RSAKey  # in each function, as a site without LTI need not wait for it to load

    if db.scalar(select(ToolKey.id)) is None:
        pem = RSAKey.generate_key(2048).as_pem(private=True).decode()
        with db.writing():
            db.execute(db.insert(ToolKey).values(id=1, private_pem=pem).on_conflict_do_nothing())


def public_keys(db: Db) -> dict[str, Any]:
    keys = map(_parsed, db.scalars(select(ToolKey.private_pem)))
    return {"keys": [key.as_dict(private=False, kid=key.thumbprint(), alg="RS256", use="sig") for key in keys]}


def sign(db: Db, claims: dict[str, Any]) -> str:
    from joserfc import jwt

    key, moment = _parsed(db.scalars(select(ToolKey.private_pem)).one()), int(time.time())
    # A platform whose clock is a little behind would refuse a token from its future.
    fresh = {"iat": moment - 5, "exp": moment + _SIGNED_FOR_SECONDS, "jti": secrets.token_urlsafe(16)}
    return jwt.encode({"alg": "RS256", "kid": key.thumbprint()}, fresh | claims, key)


@lru_cache(maxsize=1)
def _parsed(pem: str) -> "RSAKey":
    from joserfc.jwk import RSAKey

    return RSAKey.import_key(pem)
