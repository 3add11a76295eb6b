"""A user's own password, API tokens and data."""

from fastapi import APIRouter, Request, Response

from labjudge.domain.errors import Refusal
from labjudge.domain.messages import say
from labjudge.services.access import Actor
from labjudge.services.accounts import signing_in, tokens
from labjudge.services.accounts.passwords import MIN_PASSWORD
from labjudge.services.lifecycle.personal_data import personal_data
from labjudge.services.paging import EVERYTHING
from labjudge.web.api.downloads import attachment
from labjudge.web.dependencies import Address, Db, RowId
from labjudge.web.errors import status_of
from labjudge.web.pages.access import SignedIn
from labjudge.web.pages.browser.cookies import Cookie
from labjudge.web.pages.fields import NewPassword, Text
from labjudge.web.pages.rendering import language_of, redirect, render

router = APIRouter(prefix="/account")


@router.get("")
def account_page(request: Request, db: Db, actor: SignedIn) -> Response:
    return _account(request, db, actor)


@router.post("/password")
def change_password(
    request: Request, db: Db, actor: SignedIn, address: Address, new: NewPassword, current: Text = ""
) -> Response:
    try:
        signing_in.change_password(db, actor, current, new.confirmed(), address, Cookie.SESSION.read(request))
    except Refusal as refusal:
        return _account(request, db, actor, refusal=refusal)
    return redirect(request, "/account", say("account_page.password_changed"))


@router.post("/tokens")
def make_token(request: Request, db: Db, actor: SignedIn, name: Text = "") -> Response:
    try:
        made = tokens.create_token(db, actor, name)
    except Refusal as refusal:
        return _account(request, db, actor, refusal=refusal)
    # No redirect, as the token would have to be kept somewhere to survive one.
    return _account(request, db, actor, new_token=made.token)


@router.post("/tokens/{token_id}/revoke")
def revoke_token(request: Request, db: Db, actor: SignedIn, token_id: RowId) -> Response:
    tokens.revoke_token(db, actor, token_id)
    return redirect(request, "/account", say("account_page.revoked"))


@router.post("/data")
def download_data(request: Request, db: Db, actor: SignedIn) -> Response:
    return attachment(personal_data(db, actor, actor.login, language_of(request)))


def _account(request: Request, db: Db, actor: Actor, refusal: Refusal | None = None, new_token: str = "") -> Response:
    return render(
        request,
        "account.html",
        status_code=status_of(refusal) if refusal else 200,
        error=refusal and refusal.message,
        here="/account",
        tokens=tokens.list_tokens(db, actor, EVERYTHING).items,
        new_token=new_token,
        site_url=db.settings.site_url(str(request.base_url)),
        zone=db.settings.time_zone,
        shortest_password=MIN_PASSWORD,
    )
