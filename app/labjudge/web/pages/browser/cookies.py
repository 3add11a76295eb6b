"""The cookies that the pages set, all hidden from scripts and from other sites."""

import hashlib
import hmac
from enum import StrEnum

from fastapi import Request, Response

YEAR_SECONDS = 365 * 24 * 3600


class Cookie(StrEnum):
    SESSION = "labjudge_session"
    VISITOR = "labjudge_visitor"
    """A random value that protects the forms of someone who has not signed in."""
    HANDSHAKE = "labjudge_handshake"
    """A random value by which a browser is known when it comes back from signing in elsewhere."""
    FLASH = "labjudge_flash"
    LANGUAGE = "labjudge_language"
    THEME = "labjudge_theme"

    def read(self, request: Request) -> str:
        return request.cookies.get(self._name(request), "")

    def write(self, request: Request, response: Response, value: str, seconds: int | None = None) -> None:
        response.set_cookie(self._name(request), value, seconds, secure=over_tls(request), httponly=True)

    def clear(self, request: Request, response: Response) -> None:
        response.delete_cookie(self._name(request), secure=over_tls(request), httponly=True)

    def _name(self, request: Request) -> str:
        # A browser lets no other host of the university's domain set a cookie that has this prefix.
        return f"__Host-{self}" if over_tls(request) else str(self)


def over_tls(request: Request) -> bool:
    # The header is believed from anyone, as a lie only makes the liar's own cookies stricter.
    forwarded = request.headers.get("x-forwarded-proto", "").split(",")[0].strip().lower()
    return "https" in (request.scope["scheme"], forwarded)


def signature(secret: str, text: str) -> str:
    return hmac.new(secret.encode(), text.encode(), hashlib.sha256).hexdigest()
