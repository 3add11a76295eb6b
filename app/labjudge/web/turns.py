"""In a rush, pages that ask for news wait their turn, and uploads do not.

Python runs one thread at a time, so with every read let in at once, an upload would wait behind hundreds of polls and
then share the processor with dozens more.
"""

import asyncio

from starlette.types import ASGIApp, Receive, Scope, Send

READS_AT_ONCE = 2
# There uploads queue for one lock, and each read that runs beside its holder keeps them all waiting longer.
READS_AT_ONCE_ON_SQLITE = 1
# A long export, or a slow client, goes on without its turn.
TURN_SECONDS = 0.1


class ReadsTakeTurns:
    def __init__(self, app: ASGIApp, turn_seconds: float = TURN_SECONDS, *, sqlite: bool = False) -> None:
        self.app = app
        self._turn_seconds = turn_seconds
        self._turns = asyncio.Semaphore(READS_AT_ONCE_ON_SQLITE if sqlite else READS_AT_ONCE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or scope["path"] == "/healthz":
            await self.app(scope, receive, send)
            return
        await self._turns.acquire()
        held = True

        def end_turn() -> None:
            nonlocal held
            if held:
                held = False
                self._turns.release()

        timer = asyncio.get_running_loop().call_later(self._turn_seconds, end_turn)
        try:
            await self.app(scope, receive, send)
        finally:
            timer.cancel()
            end_turn()
