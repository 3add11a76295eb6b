"""One bound on work that is made of many commands, however they are started."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

_deadline: ContextVar[float] = ContextVar("deadline", default=float("inf"))


class _TimeIsUp(Exception):
    pass


@contextmanager
def at_most(seconds: float) -> Iterator[None]:
    """The block is left, quietly, when this thread would start a command after that time."""
    token = _deadline.set(time.monotonic() + seconds)
    try:
        with suppress(_TimeIsUp):
            yield
    finally:
        _deadline.reset(token)


def require_time() -> None:
    if time.monotonic() > _deadline.get():
        raise _TimeIsUp
