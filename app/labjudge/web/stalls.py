"""Notices when the server falls behind, so that an upload is not dated by how long it lay unread.

Nothing tells when bytes reached a server that was not looking. So while it is behind, and until it has caught up, an
upload is taken to have come when it last kept up.
"""

import asyncio
import time
from datetime import datetime, timedelta

from starlette.types import ASGIApp, Receive, Scope, Send

from labjudge.db.tables.base import now

TICK_SECONDS = 0.05
STALL_SECONDS = 0.2
# Time to accept the connections that waited, and to read their bodies.
CATCHING_UP_SECONDS = 0.5
MAX_ALLOWANCE_SECONDS = 120


class Stalls:
    """Times are those of the monotonic clock."""

    def __init__(self, at: float) -> None:
        self._last_tick = self._kept_up_at = self._behind_until = at

    def tick(self, at: float) -> None:
        if at - self._last_tick > STALL_SECONDS:
            self._behind_until = at + CATCHING_UP_SECONDS
        if at >= self._behind_until:
            self._kept_up_at = at
        self._last_tick = at

    def allowance(self, at: float) -> float:
        """How long what is read now may have lain unread."""
        self.tick(at)
        return min(at - self._kept_up_at, MAX_ALLOWANCE_SECONDS)


class WatchingForStalls:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._stalls: Stalls | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._stalls is None:
            self._stalls = Stalls(time.monotonic())
            _keep_ticking(self._stalls)
        scope["stalls"] = self._stalls
        await self.app(scope, receive, send)


def arrival(scope: Scope) -> datetime:
    """Of the bytes that have just been read."""
    stalls: Stalls | None = scope.get("stalls")
    return now() - timedelta(seconds=stalls.allowance(time.monotonic()) if stalls else 0)


def _keep_ticking(stalls: Stalls) -> None:
    stalls.tick(time.monotonic())
    asyncio.get_running_loop().call_later(TICK_SECONDS, _keep_ticking, stalls)
