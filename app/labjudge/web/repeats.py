"""A request that is sent again is answered, and not done again. Every form and every route of the API has this."""

import hashlib
import hmac
import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import BinaryIO

from fastapi import Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from labjudge.db.repeats import AlreadyDone, Once
from labjudge.db.tables.repeats import DoneRequest
from labjudge.domain.errors import Conflict, LabjudgeError, Refusal
from labjudge.services.accounts.credentials import holds_a_secret, token_actor
from labjudge.web.bodies import Route
from labjudge.web.dependencies import Db
from labjudge.web.errors import refusal_reply

MAX_KEPT_REPLY_BYTES = 64 * 1024

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Guarded:
    once: Once
    answer_repeat: Callable[[DoneRequest | None], Response]


def repeatable(route: Route) -> Route:
    """Put below a route's own decorator, if it has its own answer to being sent twice."""
    vars(route)["repeatable"] = True
    return route


def needs_guard(request: Request) -> bool:
    return request.method not in ("GET", "HEAD") and not hasattr(request.scope["endpoint"], "repeatable")


async def guard(request: Request, guarded: Guarded) -> None:
    request.scope["guarded"] = guarded
    await run_in_threadpool(guarded.once.begin)


def has_changed_something(request: Request) -> bool:
    return "guarded" in request.scope and request.scope["guarded"].once.recorded


def keyed_digest(secret: str, *parts: object) -> str:
    return hmac.new(secret.encode(), ascii(parts).encode(), hashlib.sha256).hexdigest()


def form_content(form: FormData) -> list[object]:
    """The same whenever the same is sent, which a multipart body's bytes are not."""
    return [
        (name, value if isinstance(value, str) else (value.filename, _file_digest(value.file)))
        for name, value in form.multi_items()
    ]


def _file_digest(file: BinaryIO) -> str:
    digest = hashlib.sha256()
    while chunk := file.read(2**20):
        digest.update(chunk)
    file.seek(0)
    return digest.hexdigest()


async def honour_idempotency_key(request: Request, db: Db) -> None:
    """For the API. A key belongs to the token that sent it."""
    key, token = request.headers.get("idempotency-key"), request.headers.get("authorization", "").partition(" ")[2]
    if not (key and token and needs_guard(request)):
        return
    content = keyed_digest(token, request.method, request.url.path, request.url.query, await _api_content(request))

    def answer_repeat(earlier: DoneRequest | None) -> Response:
        try:
            with db:
                token_actor(db, token)
            return _first_reply(earlier, content)
        except Refusal as refusal:
            return refusal_reply(request, refusal)

    await guard(request, Guarded(Once(db, keyed_digest(token, key), content), answer_repeat))


async def _api_content(request: Request) -> object:
    if hasattr(request.scope["endpoint"], "body_limit"):  # it is streamed, and only once its sender is known
        return request.headers.get("content-length")
    if request.headers.get("content-type", "").lower().startswith(("multipart/form-data", "application/x-www-form")):
        return await run_in_threadpool(form_content, await request.form())
    return await request.body()


def _first_reply(earlier: DoneRequest | None, content_digest: str) -> Response:
    if earlier and earlier.content_digest != content_digest:
        raise Refusal("repeats.key_reused")
    if earlier is None or earlier.status is None:
        raise Conflict("repeats.no_reply", limit=MAX_KEPT_REPLY_BYTES)
    return Response(earlier.reply, earlier.status, media_type="application/json" if earlier.reply else None)


class Repeats:
    """Keeps the first reply to a guarded request, and answers its repeats."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start: Message | None = None

        async def keep_and_send(message: Message) -> None:
            nonlocal start
            if message["type"] == "http.response.start" and "guarded" in scope and scope["guarded"].once.recorded:
                start = message  # held back, so that no repeat can follow a reply that is not kept yet
                return
            if start:
                await run_in_threadpool(_keep, scope["guarded"].once, start, message)
                await send(start)
                start = None
            await send(message)

        try:
            await self.app(scope, receive, keep_and_send)
        except AlreadyDone:
            guarded: Guarded = scope["guarded"]
            reply = await run_in_threadpool(lambda: guarded.answer_repeat(guarded.once.earlier()))
            await reply(scope, receive, send)


def _keep(once: Once, start: Message, first_part: Message) -> None:
    status, headers, body = start["status"], Headers(raw=start["headers"]), first_part.get("body", b"")
    is_json = status == 204 or headers.get("content-type") == "application/json"
    is_small = len(body) <= MAX_KEPT_REPLY_BYTES and not first_part.get("more_body")
    try:
        if 400 <= status < 500:  # it changed no more than a count of wrong passwords
            once.forget()
        elif status == 303:
            once.keep_reply(status, headers["location"])
        elif is_json and is_small and not holds_a_secret(body.decode()):
            once.keep_reply(status, body.decode())
    except LabjudgeError as error:  # the change is made, and its sender must be told so
        log.warning("A reply was not kept: %s", error.message)
