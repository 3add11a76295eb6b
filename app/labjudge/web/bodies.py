"""The limit on a request's size, which holds while the request streams in.

Starlette has one too, but it answers in plain text, and not with the limit in the caller's language.
"""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from anyio import from_thread
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from labjudge.domain.errors import Refusal, TooLarge
from labjudge.domain.limits import MIB
from labjudge.domain.messages import say
from labjudge.web.stalls import arrival

# Room for the largest source file even when it is pasted into a form, where a byte may take three.
MAX_BODY_BYTES = 4 * MIB

Route = TypeVar("Route", bound=Callable[..., Any])


class BodyTooLarge(TooLarge, HTTPException):
    """Also an HTTPException, the only kind that FastAPI lets through while it reads a body."""

    def __init__(self, limit: int) -> None:
        self.message = say("api.too_large", limit=limit)
        self.status_code, self.detail, self.headers = 413, str(self.message), None


def body_limit(limit: int) -> Callable[[Route], Route]:
    """Put below a route's own decorator, to give it another limit than MAX_BODY_BYTES.

    FastAPI reads a declared body before it checks the caller, so a route with a high limit should read its own.
    """

    def mark(route: Route) -> Route:
        vars(route)["body_limit"] = limit
        return route

    return mark


def chunks_of(request: Request) -> Iterator[bytes]:
    """The body as it arrives, for a route that is not `async`."""
    stream = request.stream()

    async def following() -> bytes:
        return await anext(stream, b"")

    try:
        yield from iter(lambda: from_thread.run(following), b"")
    except ClientDisconnect:
        raise Refusal("api.unreadable") from None


class BodyLimit:
    """Also notes when a body's last byte arrived, as that is the time of an upload."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        size = 0

        async def counted() -> Message:
            nonlocal size
            # The router has put the route into the scope by the time anything reads.
            limit = getattr(scope.get("endpoint"), "body_limit", MAX_BODY_BYTES)
            if not size and _declared_size(scope) > limit:
                raise BodyTooLarge(limit)
            message = await receive()
            size += len(message.get("body", b""))
            if size > limit:
                raise BodyTooLarge(limit)
            scope["received_at"] = arrival(scope)
            return message

        await self.app(scope, counted if scope["type"] == "http" else receive, send)


def _declared_size(scope: Scope) -> int:
    declared = Headers(scope=scope).get("content-length", "")
    return int(declared[:20]) if declared.isascii() and declared.isdigit() else 0
