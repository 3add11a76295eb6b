"""Signing in through the university's OpenID Connect provider."""

import hmac
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import RedirectResponse

from labjudge.domain.errors import Refusal
from labjudge.services.campus.oidc import flow
from labjudge.services.campus.oidc.provider import CALLBACK, require_sign_on
from labjudge.web.dependencies import BaseUrl, Db
from labjudge.web.errors import status_of
from labjudge.web.pages.access import enter
from labjudge.web.pages.browser import csrf
from labjudge.web.pages.browser.binding import browser_key, remember_browser
from labjudge.web.pages.browser.cookies import Cookie, signature
from labjudge.web.pages.rendering import local_address, redirect, render


def _only_if_set_up(db: Db) -> None:
    require_sign_on(db.settings)


router = APIRouter(dependencies=[Depends(_only_if_set_up)])


@router.get("/sign-in/oidc")
def begin_sign_on(
    request: Request, db: Db, base_url: BaseUrl, then: Annotated[str, Query(alias="next")] = "/"
) -> Response:
    # Signing out here leaves the provider's session, which the next person at a lab's computer must not inherit.
    was_there = bool(Cookie.HANDSHAKE.read(request))
    return _to_provider(request, db, base_url, then=local_address(then), ask_again=was_there)


@router.get("/welcome/{secret}/oidc")
def connect_through_link(request: Request, db: Db, base_url: BaseUrl, secret: str, seen: str = "") -> Response:
    """Only from the page that names the link's owner, or a link's holder could lure others into their account.

    It is no form, as the content security policy lets no form lead to another site.
    """
    if not hmac.compare_digest(seen.encode(), proof_of_seeing(request, secret).encode()):
        return redirect(request, f"/welcome/{quote(secret, safe='')}")
    return _to_provider(request, db, base_url, link=secret)


@router.get(CALLBACK)
def finish_sign_on(request: Request, db: Db, answer: Annotated[flow.Answer, Depends()]) -> Response:
    try:
        signed_on = flow.finish_sign_on(db, browser_key(request), answer)
    except Refusal as refusal:
        return _refused(request, refusal)
    return enter(request, db, signed_on.session, signed_on.then)


def proof_of_seeing(request: Request, link_secret: str) -> str:
    return signature(csrf.browser_secret(request), f"welcome {quote(link_secret)}")


def _to_provider(request: Request, db: Db, base_url: str, **options: Any) -> Response:
    try:
        response = RedirectResponse(flow.begin_sign_on(db, base_url, browser_key(request), **options), 303)
    except Refusal as refusal:
        return _refused(request, refusal)
    remember_browser(request, response)
    return response


def _refused(request: Request, refusal: Refusal) -> Response:
    status = 502 if isinstance(refusal, flow.ProviderFailure) else status_of(refusal)
    # Choosing a language must not lead back to an address that works once.
    return render(request, "sign_on_refused.html", status_code=status, message=refusal.message, here="/sign-in")
