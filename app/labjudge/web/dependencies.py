"""What a route may ask for in its signature."""

from collections.abc import AsyncIterator
from datetime import datetime
from typing import Annotated

from anyio import CapacityLimiter, to_thread
from fastapi import Depends, Path, Query, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from labjudge.db import database
from labjudge.db.tables.base import MAX_ID
from labjudge.domain.errors import Unauthenticated
from labjudge.domain.messages import Lang
from labjudge.services.access import Actor
from labjudge.services.accounts.credentials import token_actor
from labjudge.services.paging import DEFAULT_LIMIT, MAX_LIMIT, MAX_OFFSET, Paging
from labjudge.web.language import language_of

# Those that do no I/O are `async`, as FastAPI would send each plain function to a thread and back.


async def _session(request: Request) -> AsyncIterator[database.Db]:
    db: database.Db = request.app.state.database.session()
    try:
        yield db
    finally:
        if db.database.sqlite or not db.in_transaction():
            db.close()
        else:
            # Not on the shared threads, which may all be waiting for this very connection.
            await to_thread.run_sync(db.close, limiter=CapacityLimiter(1))


Db = Annotated[database.Db, Depends(_session)]
_BEARER = HTTPBearer(
    auto_error=False, scheme_name="token", description="From your account page, or `labjudge token create`."
)


def _caller(db: Db, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)]) -> Actor:
    if bearer is None:
        raise Unauthenticated("accounts.no_credentials")
    try:
        return token_actor(db, bearer.credentials)
    finally:
        # A request that kept its connection while it waited for its next thread could starve those that have threads.
        db.close()


async def _language(
    request: Request, lang: Annotated[Lang | None, Query(description="Or send Accept-Language.")] = None
) -> Lang:
    return lang or language_of(request)


async def _paging(
    limit: Annotated[int, Query(ge=1, le=MAX_LIMIT)] = DEFAULT_LIMIT,
    offset: Annotated[int, Query(ge=0, le=MAX_OFFSET)] = 0,
) -> Paging:
    return Paging(limit, offset)


async def _address(request: Request) -> str:
    return request.client.host if request.client else ""


async def _base_url(request: Request) -> str:
    return str(request.base_url)


async def _received_at(request: Request) -> datetime | None:
    return request.scope.get("received_at")


Caller = Annotated[Actor, Depends(_caller)]
Language = Annotated[Lang, Depends(_language)]
Pages = Annotated[Paging, Depends(_paging)]
Address = Annotated[str, Depends(_address)]
"""The client's, also behind a trusted proxy."""
BaseUrl = Annotated[str, Depends(_base_url)]
ReceivedAt = Annotated[datetime | None, Depends(_received_at)]
"""When the last byte of the body arrived."""
RowId = Annotated[int, Path(ge=1, le=MAX_ID)]
