"""What `labjudge doctor` finds about single sign-on."""

from collections.abc import Iterator

from labjudge.domain.errors import Refusal
from labjudge.domain.messages import say
from labjudge.domain.settings import Settings
from labjudge.languages.checkup import Finding
from labjudge.services.campus.id_tokens import fetch_keys
from labjudge.services.campus.oidc.provider import Provider, discover, redirect_uri_of
from labjudge.services.campus.remote import RemoteFailure

_SUBJECT = "oidc"
_CLIENT_ERRORS = ("invalid_client", "unauthorized_client")


def examine_sign_on(settings: Settings) -> Iterator[Finding]:
    redirect_uri = redirect_uri_of(settings, "http://localhost:8000")
    try:
        provider = discover(settings)
        if not fetch_keys(provider.metadata.jwks_uri):
            raise Refusal("oidc.no_keys")
        _try_client(provider, redirect_uri)
    except Refusal as failure:
        yield Finding(_SUBJECT, "broken", say("oidc.checked_broken", why=failure.message))
        return
    working = say("oidc.checked", issuer=provider.metadata.issuer)
    if settings.public_url:
        yield Finding(_SUBJECT, "ok", working, (say("oidc.register", uri=redirect_uri),))
    else:
        yield Finding(_SUBJECT, "gap", working, (say("oidc.no_public_url"),))


def _try_client(provider: Provider, redirect_uri: str) -> None:
    """A made-up code is refused either way, but the error tells whether the client was recognised."""
    try:
        provider.redeem("labjudge-doctor", redirect_uri=redirect_uri, verifier="0" * 43)
    except RemoteFailure as failure:
        words = str(failure.message.params.get("words"))
        if failure.status == 401 or any(error in words for error in _CLIENT_ERRORS):
            raise Refusal("oidc.bad_client", why=failure.message) from None
        if failure.status != 400:
            raise
