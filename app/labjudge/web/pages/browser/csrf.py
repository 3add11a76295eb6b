"""Proof that a form came from one of our own pages.

The token is derived from a cookie that other sites cannot read: the session's, or before signing in a random one. So
it needs no storage and no key, and holds on every server of a site.
"""

import hmac
import secrets

from fastapi import Request, Response

from labjudge.domain.errors import Forbidden
from labjudge.web.pages.browser.cookies import Cookie, signature

FIELD = "csrf_token"


def browser_secret(request: Request) -> str:
    if known := _sent_secret(request):
        return known
    if not hasattr(request.state, "new_visitor"):
        request.state.new_visitor = secrets.token_urlsafe(32)
    return str(request.state.new_visitor)


def remember_visitor(request: Request, response: Response) -> None:
    if hasattr(request.state, "new_visitor"):
        Cookie.VISITOR.write(request, response, request.state.new_visitor)


def token_for(secret: str) -> str:
    return signature(secret, FIELD)


async def refuse_forgery(request: Request) -> None:
    if request.method in ("GET", "HEAD"):
        return
    if request.scope["path"] == "/sign-out" and _is_from_our_page(request):
        return  # also from a tab that is older than the session, as whoever presses it then walks away
    secret, sent = _sent_secret(request), (await request.form()).get(FIELD)
    from_elsewhere = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
    proven = isinstance(sent, str) and sent.isascii() and hmac.compare_digest(sent, token_for(secret))
    if from_elsewhere or not secret or not proven:
        raise Forbidden("pages.stale_form")


def _is_from_our_page(request: Request) -> bool:
    """Over plain HTTP a browser tells only the origin."""
    if site := request.headers.get("sec-fetch-site"):
        return site == "same-origin"
    return request.headers.get("origin") == f"{request.url.scheme}://{request.url.netloc}"


def _sent_secret(request: Request) -> str:
    return Cookie.SESSION.read(request) or Cookie.VISITOR.read(request)
