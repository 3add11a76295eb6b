"""The code flow, with PKCE, state and nonce: sending a browser to the provider, and taking it back."""

import logging
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from labjudge.db.database import Db
from labjudge.db.tables.campus import IdentityKind
from labjudge.domain.errors import Forbidden, Refusal
from labjudge.services.access import actor_of
from labjudge.services.accounts import credentials, links
from labjudge.services.accounts.signing_in import start_session
from labjudge.services.campus import handshakes
from labjudge.services.campus.id_tokens import BadToken, verify_id_token
from labjudge.services.campus.identities import Issuer
from labjudge.services.campus.oidc.claims import details_in, merged, tells_enough
from labjudge.services.campus.oidc.connecting import connect_by_details, connect_by_link
from labjudge.services.campus.oidc.provider import discover, redirect_uri_of, require_sign_on
from labjudge.services.campus.remote import MAX_URL
from labjudge.services.names import shown

MINUTES_TO_SIGN_IN = 30
# A provider that hangs must not hold all of the server's threads, which uploads need too.
MAX_CALLS = 16
_CALLS = threading.BoundedSemaphore(MAX_CALLS)
_SECONDS_IN_LINE = 2
_PURPOSE = "oidc"

log = logging.getLogger(__name__)


class ProviderFailure(Refusal):
    """It is down, or set up wrongly. The cause is for the log."""

    def __init__(self) -> None:
        super().__init__("oidc.provider_failed")


@dataclass(frozen=True, slots=True)
class Answer:
    """The query with which the provider sends a browser back."""

    state: str = ""
    code: str = ""
    error: str = ""
    iss: str = ""


@dataclass(frozen=True, slots=True)
class SignedOn:
    session: str
    then: str


def begin_sign_on(
    db: Db, base_url: str, browser: str, *, then: str = "/", link: str | None = None, ask_again: bool = False
) -> str:
    """Where to send the browser. With a one-time link, whoever signs in there is connected to that link's account."""
    require_sign_on(db.settings)
    if link:
        links.link_owner(db, link)
    with _calling_provider(db):
        provider = discover(db.settings)
    sent = {
        "redirect_uri": redirect_uri_of(db.settings, base_url),
        "nonce": secrets.token_urlsafe(32),
        "verifier": secrets.token_urlsafe(48),
    }
    kept = {"then": then if len(then) <= MAX_URL else "/", "link": link and credentials.hashed(link)}
    state = handshakes.begin(db, _PURPOSE, sent | kept, browser=browser, minutes=MINUTES_TO_SIGN_IN)
    # On a shared computer, the provider may still remember whoever sat there before.
    return provider.authorization_url(state=state, ask_again=ask_again or bool(link), **sent)


def finish_sign_on(db: Db, browser: str, answer: Answer) -> SignedOn:
    settings = db.settings
    require_sign_on(settings)
    begun = handshakes.take(db, _PURPOSE, answer.state, browser=browser)
    if answer.error or not answer.code:
        raise Forbidden("oidc.declined", error=shown(answer.error or "?"))
    with _calling_provider(db):
        provider = discover(settings)
        issuer = Issuer(IdentityKind.OIDC, provider.metadata.issuer)
        if answer.iss not in ("", issuer.name):  # RFC 9207
            raise BadToken("issuer")
        tokens = provider.redeem(answer.code, redirect_uri=begun["redirect_uri"], verifier=begun["verifier"])
        claims = verify_id_token(
            tokens.id_token,
            keys_url=provider.metadata.jwks_uri,
            issuer=issuer.name,
            client_id=settings.oidc_client_id,
            nonce=begun["nonce"],
        )
    subject = claims["sub"]
    if not begun["link"] and (user := issuer.user_of(db, subject)):
        return SignedOn(start_session(db, actor_of(db, user)), begun["then"])
    if not tells_enough(claims, settings):
        with _calling_provider(db):
            told = provider.user_info(tokens, subject)
        claims = merged(claims, told)
    details = details_in(claims, settings)
    if begun["link"]:
        actor = connect_by_link(db, issuer, subject, details, begun["link"])
    else:
        actor = connect_by_details(db, issuer, subject, details)
    return SignedOn(start_session(db, actor), begun["then"])


@contextmanager
def _calling_provider(db: Db) -> Iterator[None]:
    db.let_go()
    if not _CALLS.acquire(timeout=_SECONDS_IN_LINE):
        log.error("Single sign-on failed: %d calls, which is the limit, are waiting for the provider.", MAX_CALLS)
        raise ProviderFailure
    try:
        yield
    except BadToken as bad:
        log.warning("An ID token was refused", extra={"flaw": bad.flaw})
        raise
    except Refusal as failure:
        log.error("Single sign-on failed: %s", failure.message)
        raise ProviderFailure from None
    finally:
        _CALLS.release()
