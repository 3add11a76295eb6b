"""`If-Match` for the whole API: a change is made only if what its sender read is still the same."""

import hashlib
import re
from collections.abc import AsyncIterator
from contextlib import nullcontext

import anyio
from fastapi import Request
from fastapi.concurrency import contextmanager_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from labjudge.db.editing import turn_to_edit
from labjudge.domain.errors import Conflict

_API = "/api/v1/"
# Whoever cannot read one of these can change nothing under it.
_GUARDED = re.compile(rf"{_API}(courses|submissions|rejudges)/[^/]+")
_CONNECTION = ("type", "asgi", "http_version", "scheme", "server", "client", "root_path", "query_string")
_READER = (b"host", b"authorization", b"accept-language")


class Outdated(Conflict):
    """What the sender read has changed since."""


class EntityTags:
    """Gives each JSON that the API serves to a GET an ETag: a digest of it."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or not scope["path"].startswith(_API):
            await self.app(scope, receive, send)
            return
        start: Message | None = None

        async def tag_and_send(message: Message) -> None:
            nonlocal start
            if "status" in message and Headers(raw=message["headers"]).get("content-type") == "application/json":
                start = message
                return
            if start:
                MutableHeaders(scope=start)["ETag"] = f'"{hashlib.sha256(message["body"]).hexdigest()[:32]}"'
                await send(start)
                start = None
            await send(message)

        await self.app(scope, receive, tag_and_send)


async def honour_if_match(request: Request) -> AsyncIterator[None]:
    wanted = request.headers.get("if-match")
    if wanted is None or request.method == "GET":
        yield
        return
    # A body that is still to be streamed may take minutes, and would keep everyone else from editing.
    streamed = hasattr(request.scope["endpoint"], "body_limit")
    async with contextmanager_in_threadpool(nullcontext() if streamed else turn_to_edit(request.app.state.database)):
        refused, tag = await _nearest_tag(request)
        # A proxy that compresses a reply marks its tag as weak.
        tags = {each.strip().removeprefix("W/") for each in wanted.split(",")}
        if not refused and not (tag and tags & {tag, "*"}):
            raise Outdated("api.outdated")
        yield


async def _nearest_tag(request: Request) -> tuple[bool, str | None]:
    """Of the request's own address or, if that has no GET, of the nearest above it that has.

    With it comes whether the caller was refused. The route will then refuse them too, in its own words.
    """
    path = request.scope["path"]
    while True:
        start = await _get(request, path)
        if start["status"] in (401, 403) or (start["status"] == 404 and _GUARDED.fullmatch(path)):
            return True, None
        path = path.rpartition("/")[0]
        if start["status"] not in (404, 405) or not path.startswith(_API):
            return False, Headers(raw=start["headers"]).get("etag")


async def _get(request: Request, path: str) -> Message:
    """The start of the application's own reply to the same caller."""
    scope = {name: request.scope[name] for name in _CONNECTION if name in request.scope}
    headers = [(name, value) for name, value in request.scope["headers"] if name in _READER]
    sent: list[Message] = []

    async def receive() -> Message:
        await anyio.sleep_forever()  # there is no body, and the caller never goes away
        raise AssertionError

    async def send(message: Message) -> None:
        if not sent:
            sent.append(message)

    await request.app(scope | {"method": "GET", "path": path, "headers": headers}, receive, send)
    return sent[0]
