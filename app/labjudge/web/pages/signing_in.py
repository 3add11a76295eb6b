"""Signing in with a password or a one-time link, and signing out."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from labjudge.domain.errors import Refusal, Throttled, Unauthenticated
from labjudge.domain.messages import say
from labjudge.services.accounts import links, signing_in
from labjudge.services.accounts.passwords import MIN_PASSWORD
from labjudge.web.dependencies import Address, Db
from labjudge.web.errors import status_of
from labjudge.web.pages.access import Visitor, enter, leave
from labjudge.web.pages.fields import NewPassword, Text
from labjudge.web.pages.rendering import local_address, redirect, render
from labjudge.web.pages.single_sign_on import proof_of_seeing
from labjudge.web.repeats import repeatable

router = APIRouter()


@router.get("/sign-in")
def sign_in_page(request: Request, actor: Visitor, then: Annotated[str, Query(alias="next")] = "/") -> Response:
    if actor:
        return redirect(request, then)
    return render(request, "sign_in.html", next=local_address(then), login="", error=None)


@router.post("/sign-in")
@repeatable  # the browser keeps the session of the last reply
def sign_in(
    request: Request,
    db: Db,
    address: Address,
    login: Text = "",
    password: Text = "",
    then: Annotated[str, Form(alias="next")] = "/",
) -> Response:
    try:
        return enter(request, db, signing_in.sign_in(db, login, password, address), then)
    except (Unauthenticated, Throttled) as refusal:
        context = {"next": local_address(then), "login": login, "error": refusal.message}
        return render(request, "sign_in.html", status_code=status_of(refusal), **context)


@router.post("/sign-out")
@repeatable
def sign_out(request: Request, db: Db) -> Response:
    return leave(request, db)


@router.get("/welcome/{secret}")
def welcome_page(request: Request, db: Db, secret: str) -> Response:
    return _welcome(request, db, secret)


@router.post("/welcome/{secret}")
@repeatable  # a link works once
def set_password(request: Request, db: Db, secret: str, new: NewPassword) -> Response:
    try:
        actor = links.redeem_link(db, secret, new.confirmed())
    except Refusal as refusal:
        return _welcome(request, db, secret, refusal)
    welcome = say("account_page.password_set", login=actor.login)
    return enter(request, db, signing_in.start_session(db, actor), "/", welcome)


def _welcome(request: Request, db: Db, secret: str, refusal: Refusal | None = None) -> Response:
    try:
        owner = links.link_owner(db, secret)
    except links.DeadLink as dead:
        return render(request, "dead_link.html", status_code=status_of(dead), message=dead.message)
    return render(
        request,
        "welcome.html",
        status_code=status_of(refusal) if refusal else 200,
        error=refusal and refusal.message,
        login=owner.login,
        name=owner.name,
        may_have_password=owner.may_have_password,
        sign_on=f"/welcome/{secret}/oidc?seen={proof_of_seeing(request, secret)}" if db.settings.oidc_issuer else None,
        shortest_password=MIN_PASSWORD,
    )
