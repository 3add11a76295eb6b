"""The provider that the operator named, and the calls that the code flow makes to it."""

import base64
import hashlib
import time
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote_plus

from pydantic import BaseModel

from labjudge.domain.errors import NotFound, Refusal
from labjudge.domain.settings import Settings
from labjudge.services.campus.remote import RemoteFailure, Shape, call, origin_of, parsed, with_query
from labjudge.services.names import shown

CALLBACK = "/sign-in/oidc/callback"
# Short, so that people are soon told that the provider is down instead of being sent to it.
DISCOVERY_SECONDS = 60


class Metadata(BaseModel):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    userinfo_endpoint: str | None = None
    token_endpoint_auth_methods_supported: list[str] = []


class Tokens(BaseModel):
    id_token: str
    access_token: str = ""


@dataclass(frozen=True, slots=True)
class Provider:
    settings: Settings
    metadata: Metadata

    def authorization_url(self, *, redirect_uri: str, state: str, nonce: str, verifier: str, ask_again: bool) -> str:
        challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).rstrip(b"=")
        query = {
            "response_type": "code",
            "client_id": self.settings.oidc_client_id,
            "redirect_uri": redirect_uri,
            "scope": " ".join(dict.fromkeys(["openid", *self.settings.oidc_scopes.split()])),
            "state": state,
            "nonce": nonce,
            "code_challenge": challenge.decode(),
            "code_challenge_method": "S256",
        }
        if ask_again:
            query["prompt"] = "login"
        return with_query(self.metadata.authorization_endpoint, query)

    def redeem(self, code: str, *, redirect_uri: str, verifier: str) -> Tokens:
        form = {
            "grant_type": "authorization_code",
            "code": code,
            "redirect_uri": redirect_uri,
            "code_verifier": verifier,
        }
        client_id, secret = self.settings.oidc_client_id, self.settings.oidc_client_secret.get_secret_value()
        methods, basic = self.metadata.token_endpoint_auth_methods_supported, None
        if "client_secret_post" in methods and "client_secret_basic" not in methods:
            form |= {"client_id": client_id, "client_secret": secret}
        else:
            basic = (quote_plus(client_id), quote_plus(secret))  # RFC 6749, 2.3.1
        try:
            return _fetch(Tokens, "POST", self.metadata.token_endpoint, data=form, auth=basic)
        except RemoteFailure as failure:
            raise _without(secret, failure) from None

    def user_info(self, tokens: Tokens, subject: str) -> dict[str, Any]:
        """A provider may keep every claim but the subject out of the ID token, and tell them only here."""
        if not (self.metadata.userinfo_endpoint and tokens.access_token):
            return {}
        bearer = {"Authorization": f"Bearer {tokens.access_token}"}
        reply = call("GET", self.metadata.userinfo_endpoint, headers=bearer)
        claims = reply.json()
        if not isinstance(claims, dict) or claims.get("sub") != subject:
            raise RemoteFailure("campus.unreadable", host=reply.host)
        return claims


_DISCOVERED: dict[str, tuple[float, Metadata]] = {}


def require_sign_on(settings: Settings) -> None:
    if not settings.oidc_issuer:
        raise NotFound("oidc.not_set_up")


def discover(settings: Settings) -> Provider:
    issuer = settings.oidc_issuer.rstrip("/")
    fetched, metadata = _DISCOVERED.get(issuer, (0, None))
    if metadata is None or time.monotonic() - fetched > DISCOVERY_SECONDS:
        metadata = _fetch(Metadata, "GET", f"{issuer}/.well-known/openid-configuration")
        if metadata.issuer.rstrip("/") != issuer:
            raise Refusal("oidc.other_issuer", named=shown(metadata.issuer))
        origin_of(metadata.authorization_endpoint)  # `call` checks the addresses that no browser is sent to
        _DISCOVERED[issuer] = time.monotonic(), metadata
    return Provider(settings, metadata)


def redirect_uri_of(settings: Settings, base_url: str) -> str:
    return settings.site_url(base_url) + CALLBACK


def _fetch(shape: type[Shape], method: str, url: str, **options: Any) -> Shape:
    return parsed(shape, call(method, url, headers={"Accept": "application/json"}, **options))


def _without(secret: str, failure: RemoteFailure) -> RemoteFailure:
    """The provider's words are logged, and may quote the request."""
    params = dict(failure.message.params)
    if "words" in params:
        params["words"] = str(params["words"]).replace(secret, "[hidden]").replace(quote_plus(secret), "[hidden]")
    return RemoteFailure(failure.message.code, **params)
