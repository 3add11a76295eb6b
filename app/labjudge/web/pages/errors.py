"""A refusal or a failure as a page."""

import logging
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from sqlalchemy.exc import SQLAlchemyError
from starlette.exceptions import HTTPException

from labjudge.domain.errors import LabjudgeError, Unauthenticated
from labjudge.domain.messages import Message, say
from labjudge.services.names import shown
from labjudge.web.errors import as_refusal, status_of
from labjudge.web.pages.access import recognise
from labjudge.web.pages.rendering import redirect, render, return_address

_TITLES = {403: "pages.forbidden", 404: "pages.not_found", 500: "pages.failed"}
_EXPLAINED = {404: "pages.no_such_page", 405: "pages.form_only"}

log = logging.getLogger(__name__)


def error_page(request: Request, raised: Exception) -> Response:
    error = as_refusal(raised)
    if isinstance(error, Unauthenticated):
        return _to_sign_in(request)
    status, message = _explain(error)
    if message.code == "pages.stale_form":  # refused before anyone looked who sent it
        recognise(request, request.app.state.database.session())
    title = say(_TITLES.get(min(status, 500), "pages.refused"))
    response = render(request, "error.html", status_code=status, title=title, message=message)
    if isinstance(error, HTTPException):
        response.headers.update(error.headers or {})
    return response


def _explain(error: Exception) -> tuple[int, Message]:
    if isinstance(error, LabjudgeError):
        if (status := status_of(error)) >= 500:
            log.error("%s", error.message)
        # Why the judge or the database is out of reach is for the log: it may name hosts and secret tests.
        return status, say("pages.server_fault") if status == 503 else error.message
    if isinstance(error, RequestValidationError):
        places = [fault["loc"] for fault in error.errors()]
        if any(place[0] == "path" for place in places):
            return 404, say("pages.no_such_page")
        return 422, say("pages.bad_fields", fields=[shown(str(place[:2][-1])) for place in places[:5]])
    if isinstance(error, HTTPException):
        return error.status_code, say(_EXPLAINED.get(error.status_code, "pages.unreadable_request"))
    if isinstance(error, SQLAlchemyError | OSError):  # any other is logged by the server
        log.error("A request failed", exc_info=error)
    return 500, say("pages.server_fault")


def _to_sign_in(request: Request) -> Response:
    if "hx-request" in request.headers:  # a redirect would put the whole sign-in page inside a fragment
        return Response(headers={"HX-Refresh": "true"})
    back = return_address(request)
    lost = say("pages.session_ended") if request.method == "POST" else None
    return redirect(request, "/sign-in" if back == "/" else f"/sign-in?{urlencode({'next': back})}", lost, "bad")
