"""A form that comes again with the same content, by a reload or a double click, leads where it led the first time."""

from fastapi import Request, Response
from starlette.concurrency import run_in_threadpool

from labjudge.db.repeats import Once
from labjudge.db.tables.repeats import DoneRequest
from labjudge.domain.messages import say
from labjudge.web.dependencies import Db
from labjudge.web.pages.browser.csrf import browser_secret
from labjudge.web.pages.rendering import FORM_ID, redirect, return_address
from labjudge.web.repeats import Guarded, form_content, guard, keyed_digest, needs_guard


async def do_form_once(request: Request, db: Db) -> None:
    if not needs_guard(request) or not (form := await request.form()).get(FORM_ID):
        return
    # Only what a form sent last can be repeated: 50, then 60, and then 50 again are three changes.
    secret = browser_secret(request)
    key = keyed_digest(secret, request.url.path, form[FORM_ID])
    content = keyed_digest(secret, await run_in_threadpool(form_content, form))

    def answer_repeat(earlier: DoneRequest | None) -> Response:
        if earlier and earlier.reply:
            return redirect(request, earlier.reply, say("repeats.form"), "info")
        return redirect(request, return_address(request), say("repeats.form_shown_once"), "info")

    await guard(request, Guarded(Once(db, key, content, reusable=True), answer_repeat))
