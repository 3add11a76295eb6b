"""Every error of the API in one shape: the problem details of RFC 9457."""

import errno
import logging
from collections.abc import Mapping, Sequence
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from sqlalchemy.exc import SQLAlchemyError
from starlette.exceptions import HTTPException
from starlette.routing import Match

from labjudge.db.failures import DiskFull, Unavailable, plain_failure, refers_to_the_deleted
from labjudge.domain import errors
from labjudge.domain.errors import JudgeFailure, LabjudgeError
from labjudge.domain.messages import Message, say
from labjudge.domain.text import printable
from labjudge.services.names import shown
from labjudge.web.language import language_of
from labjudge.web.preconditions import Outdated

MEDIA_TYPE = "application/problem+json"
_RETRY_SECONDS = 5
_MOST_LISTED = 100
_STATUSES: dict[type[LabjudgeError], int] = {
    errors.Unauthenticated: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    Outdated: 412,
    errors.Conflict: 409,
    errors.TooLarge: 413,
    errors.Throttled: 429,
    DiskFull: 507,
    Unavailable: 503,
    JudgeFailure: 503,
}

log = logging.getLogger(__name__)


class ProblemDetails(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str = Field(description="One sentence that names the cause, in the caller's language.")
    code: str = Field(description="The same for a program to test, as in `submissions.no_attempts`.")
    errors: list[str] = Field(default=[], description="Each fault, where there are several.")


def status_of(error: LabjudgeError) -> int:
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 422)


def as_refusal(error: Exception) -> Exception:
    """A full disk or an absent database as the sentence that says so; any other error as it is."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return DiskFull("database.full")
    if isinstance(error, HTTPException) and isinstance(error.__cause__, OSError | LabjudgeError):
        # FastAPI wraps whatever stops it from reading a body.
        cause = as_refusal(error.__cause__)
        return cause if isinstance(cause, LabjudgeError) else error
    if refers_to_the_deleted(error):
        return errors.Conflict("database.deleted_meanwhile")
    return plain_failure(error) or error


def install_error_handlers(app: FastAPI) -> None:
    for kind in (LabjudgeError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _answer)
    for kind in (SQLAlchemyError, OSError):
        app.add_exception_handler(kind, _answer_if_no_fault)


async def _answer_if_no_fault(request: Request, error: Exception) -> Response:
    """A fault goes on to the handler of every `Exception`, after which the server logs it."""
    if as_refusal(error) is error:
        raise error
    return await _answer(request, error)


async def _answer(request: Request, raised: Exception) -> Response:
    error = as_refusal(raised)
    if isinstance(error, LabjudgeError):
        return refusal_reply(request, error)
    if isinstance(error, RequestValidationError):
        return _invalid(request, error)
    if isinstance(error, HTTPException):
        known = {404: "no_route", 405: "method"}.get(error.status_code, "unreadable")
        message = say(f"api.{known}", method=shown(request.method), path=shown(request.scope["path"]))
        headers = {"Allow": _allowed(request)} if error.status_code == 405 else error.headers
        return _details(request, error.status_code, message, headers=headers)
    return _details(request, 500, say("api.server_fault"))


def _allowed(request: Request) -> str:
    """Starlette names the methods of only the first route that has this path."""
    place = {"type": "http", "path": request.scope["path"], "headers": []}
    return ", ".join(
        method
        for method in ("GET", "POST", "PUT", "PATCH", "DELETE")
        if any(route.matches(place | {"method": method})[0] is Match.FULL for route in request.app.routes)
    )


def refusal_reply(request: Request, error: LabjudgeError) -> Response:
    status, message = status_of(error), error.message
    headers = {}
    if status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    if status in (429, 503):
        headers["Retry-After"] = str(message.params.get("seconds", _RETRY_SECONDS))
    if status >= 500:
        log.error("%s", message)
    if (
        isinstance(error, JudgeFailure) or message.code == "database.unavailable"
    ):  # these may name hosts and secret tests
        message = say("api.unavailable")
    return _details(request, status, message, getattr(error, "problems", ()), headers)


def _invalid(request: Request, error: RequestValidationError) -> Response:
    faults = error.errors()
    if any(fault["loc"][:1] == ("path",) for fault in faults):
        return _details(request, 404, say("api.no_route", path=shown(request.scope["path"])))
    if any(fault["type"] == "json_invalid" for fault in faults):
        return _details(request, 422, say("api.not_json"))
    each = [
        say(
            "api.missing" if fault["type"] == "missing" else "api.invalid",
            field=shown(".".join(map(str, fault["loc"][1:] or fault["loc"]))),
            reason=fault["msg"],
        )
        for fault in faults[:_MOST_LISTED]
    ]
    return _details(request, 422, each[0], each)


def _details(
    request: Request,
    status: int,
    message: Message,
    each: Sequence[Message] = (),
    headers: Mapping[str, str] | None = None,
) -> Response:
    lang = language_of(request)
    details = ProblemDetails(
        title=HTTPStatus(status).phrase,
        status=status,
        detail=printable(message.render(lang)),
        code=message.code,
        errors=[printable(fault.render(lang)) for fault in each[:_MOST_LISTED]],
    )
    return Response(details.model_dump_json(), status, headers, MEDIA_TYPE)
