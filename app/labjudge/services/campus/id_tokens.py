"""Verifying an ID token against its issuer's published keys, which may be replaced at any time."""

import hmac
import json
import math
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from labjudge.domain.errors import Forbidden, Refusal
from labjudge.domain.messages import say
from labjudge.services.campus.remote import RemoteFailure, call
from labjudge.services.names import shown

# Never `none`, nor one with a shared secret, for which a public key could be passed off as the secret.
ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512"]
CLOCK_SKEW_SECONDS = 60
MAX_SUBJECT = 255
KEYS_FRESH_SECONDS = 600
KEYS_USABLE_SECONDS = 24 * 3600
"""While the issuer cannot be reached."""
REFETCH_SECONDS = 5
"""So that forged tokens cannot make the site flood the issuer."""


class BadToken(Forbidden):
    def __init__(self, flaw: str) -> None:
        self.flaw = flaw
        super().__init__("campus.bad_token", why=say(f"campus.token_{flaw}"))


@dataclass(slots=True)
class _KeySet:
    keys: list[dict[str, Any]]
    fetched: float
    asked_again: float = -math.inf


_KEY_SETS: dict[str, _KeySet] = {}


def verify_id_token(token: str, *, keys_url: str, issuer: str, client_id: str, nonce: str) -> dict[str, Any]:
    """Its claims, among which `sub` is a text that can be stored. `nonce` must come from a handshake just taken."""
    claims = _signed_claims(token, keys_url)
    audience, subject, moment = claims.get("aud"), claims.get("sub"), time.time()
    audiences = audience if isinstance(audience, list) else [audience]
    party = claims.get("azp", client_id if len(audiences) == 1 else None)
    sent_nonce = str(claims.get("nonce", "")).encode(errors="replace")
    latest_start = moment + CLOCK_SKEW_SECONDS
    checks = {
        "issuer": claims.get("iss") == issuer,
        "audience": client_id in audiences and party == client_id,
        "expired": _time(claims.get("exp")) > moment - CLOCK_SKEW_SECONDS,
        "early": _time(claims.get("iat")) <= latest_start and _time(claims.get("nbf", 0)) <= latest_start,
        "nonce": bool(nonce) and hmac.compare_digest(sent_nonce, nonce.encode()),
    }
    for flaw, passed in checks.items():
        if not passed:
            raise BadToken(flaw)
    if not is_usable_identifier(subject):
        raise BadToken("subject")
    return claims


def is_usable_identifier(value: object) -> bool:
    """Of one that a provider sent. If its length is what is wrong, that is refused by name."""
    if isinstance(value, str) and len(value) > MAX_SUBJECT:
        raise Refusal("campus.identifier_too_long", identifier=shown(value), limit=MAX_SUBJECT)
    return is_subject(value)


def is_subject(value: object) -> bool:
    return isinstance(value, str) and 0 < len(value) <= MAX_SUBJECT and value.isprintable()


def fetch_keys(keys_url: str) -> list[dict[str, Any]]:
    reply = call("GET", keys_url)
    match reply.json():
        case {"keys": list(keys)}:
            return [key for key in keys if isinstance(key, dict)]
    raise RemoteFailure("campus.unreadable", host=reply.host)


def _time(claim: object) -> float:
    """What is no time fails every comparison."""
    return claim if isinstance(claim, int | float) else math.nan


def _signed_claims(token: str, keys_url: str) -> dict[str, Any]:
    known = _KEY_SETS.get(keys_url)
    age = time.monotonic() - known.fetched if known else math.inf
    claims = _claims_if_signed(token, known.keys) if known and age < KEYS_USABLE_SECONDS else None
    if known and age < KEYS_USABLE_SECONDS:
        is_settled = claims is not None and age < KEYS_FRESH_SECONDS
        if is_settled or time.monotonic() - known.asked_again < REFETCH_SECONDS:
            return _or_refuse(claims)
        known.asked_again = time.monotonic()
    try:
        keys = fetch_keys(keys_url)
    except RemoteFailure:
        if claims is None:
            raise
        return claims
    _KEY_SETS[keys_url] = _KeySet(keys, time.monotonic(), known.asked_again if known else -math.inf)
    return _or_refuse(_claims_if_signed(token, keys))


def _or_refuse(claims: dict[str, Any] | None) -> dict[str, Any]:
    if claims is None:
        raise BadToken("signature")
    return claims


def _claims_if_signed(token: str, keys: list[dict[str, Any]]) -> dict[str, Any] | None:
    """Each key is tried, as an issuer may name none, or keep a name for its next key."""
    from joserfc import jwk, jws  # here, as a site that verifies nothing need not wait for it to load
    from joserfc.errors import JoseError

    registry = jws.JWSRegistry(algorithms=ALGORITHMS, strict_check_header=False)
    for key in keys:
        with suppress(JoseError, ValueError, TypeError, KeyError, RecursionError):
            claims = json.loads(jws.deserialize_compact(token, jwk.import_key(key), registry=registry).payload)
            return claims if isinstance(claims, dict) else None
    return None
