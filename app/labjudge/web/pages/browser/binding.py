"""Ties a sign-in at another system to the browser that began it, so that nobody can be led into another's account."""

import secrets

from fastapi import Request, Response

from labjudge.services.accounts.credentials import hashed
from labjudge.web.pages.browser.cookies import Cookie


def browser_key(request: Request) -> str:
    """For a handshake. A browser that has no cookie yet gets a key that matches nothing stored."""
    if not hasattr(request.state, "handshake_cookie"):
        request.state.handshake_cookie = Cookie.HANDSHAKE.read(request) or secrets.token_urlsafe(32)
    return hashed(request.state.handshake_cookie)


def remember_browser(request: Request, response: Response) -> None:
    """Call it after `browser_key`, on the reply that sends the browser away."""
    Cookie.HANDSHAKE.write(request, response, request.state.handshake_cookie)
