"""Calling a platform's services, with an access token that is kept while it lasts."""

import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin

from pydantic import BaseModel

from labjudge.db.database import Db
from labjudge.db.tables.lti import Platform
from labjudge.services.campus.lti.platforms import own_address
from labjudge.services.campus.lti.tool import sign
from labjudge.services.campus.remote import RemoteFailure, Reply, call, parsed

MAX_PAGES = 500


class _Token(BaseModel, defer_build=True):
    access_token: str
    expires_in: float = 300


_TOKENS: dict[tuple[str, str, str], tuple[str, float]] = {}
"""By the token address, client id and scope: a token, and until when to use it."""


class Service:
    """What one scope allows."""

    def __init__(self, db: Db, platform: Platform, scope: str) -> None:
        self._db, self._platform, self._scope = db, platform, scope
        self._key = (platform.token_url, platform.client_id, scope)

    def call(self, method: str, url: str, headers: dict[str, str], **options: Any) -> Reply:
        own_address(self._platform, url)
        headers = headers | {"Authorization": f"Bearer {self.token()}"}
        self._db.let_go()
        try:
            return call(method, url, headers=headers, **options)
        except RemoteFailure as failure:
            if failure.status == 401:
                _TOKENS.pop(self._key, None)
            raise

    def pages(self, url: str, media_type: str) -> Iterator[Reply]:
        for _ in range(MAX_PAGES):
            reply = self.call("GET", url, {"Accept": media_type})
            yield reply
            if not reply.next_url:
                return
            url = urljoin(url, reply.next_url)
        raise RemoteFailure("campus.too_many_pages", host=reply.host, limit=MAX_PAGES)

    def token(self) -> str:
        token, until = _TOKENS.get(self._key, ("", 0))
        if token and time.monotonic() < until:
            return token
        url, client_id, scope = self._key
        request = {
            "grant_type": "client_credentials",
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": sign(self._db, {"iss": client_id, "sub": client_id, "aud": url}),
            "scope": scope,
        }
        self._db.let_go()
        new = parsed(_Token, call("POST", url, data=request))
        _TOKENS[self._key] = (new.access_token, time.monotonic() + new.expires_in / 2)
        return new.access_token
