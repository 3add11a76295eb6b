"""Who is looking at a page."""

import secrets
from typing import Annotated

from fastapi import Depends, Request, Response
from starlette.concurrency import run_in_threadpool

from labjudge.domain.errors import Unauthenticated
from labjudge.domain.messages import Message, say
from labjudge.services.access import Actor, staff_course
from labjudge.services.accounts.credentials import session_actor
from labjudge.services.accounts.signing_in import sign_out
from labjudge.web.dependencies import Db
from labjudge.web.pages.browser.cookies import Cookie
from labjudge.web.pages.browser.flash import Flash, leave_flash
from labjudge.web.pages.rendering import language_of, redirect


def _signed_in(request: Request, db: Db) -> Actor:
    try:
        actor = session_actor(db, Cookie.SESSION.read(request))
    finally:
        # The connection is not held while the request waits for its next thread.
        db.close()
    request.state.user = actor
    return actor


def recognise(request: Request, db: Db) -> Actor | None:
    try:
        return _signed_in(request, db)
    except Unauthenticated:
        return None


SignedIn = Annotated[Actor, Depends(_signed_in)]
"""Anyone else is led to the sign-in page, and back afterwards."""
Visitor = Annotated[Actor | None, Depends(recognise)]


async def guard_large_bodies(request: Request, db: Db) -> None:
    """A form's token lies in its body, so a route that takes a large one admits its course's staff before reading."""
    if hasattr(request.scope["endpoint"], "body_limit"):
        await run_in_threadpool(_require_staff, request, db)


def _require_staff(request: Request, db: Db) -> None:
    with db:  # the connection is not held while the body arrives
        staff_course(db, _signed_in(request, db), request.path_params["course"])


def enter(request: Request, db: Db, session: str, address: str, flash: Message | None = None) -> Response:
    """Gives this browser the new session in place of any that it had."""
    if earlier := Cookie.SESSION.read(request):
        sign_out(db, earlier)
    response = redirect(request, address)
    # With no date, it goes when the browser closes, as it should on a lab's shared computer.
    Cookie.SESSION.write(request, response, session)
    if flash:
        leave_flash(request, response, Flash("ok", flash.render(language_of(request))), session)
    return response


def leave(request: Request, db: Db) -> Response:
    sign_out(db, Cookie.SESSION.read(request))
    response = redirect(request, "/sign-in")
    visitor = secrets.token_urlsafe(32)
    Cookie.SESSION.clear(request, response)
    Cookie.VISITOR.write(request, response, visitor)
    leave_flash(request, response, Flash("ok", say("account_page.signed_out").render(language_of(request))), visitor)
    return response
