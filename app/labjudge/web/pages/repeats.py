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
    # The form's id is among the content, so the same words typed into a fresh page are another request.
    key = keyed_digest(browser_secret(request), request.url.path, await run_in_threadpool(form_content, form))

    def answer_repeat(earlier: DoneRequest | None) -> Response:
        if earlier and earlier.reply:
            return redirect(request, earlier.reply, say("repeats.form"), "info")
        return redirect(request, return_address(request), say("repeats.form_shown_once"), "info")

    await guard(request, Guarded(Once(db, key, key), answer_repeat))
