"""The turn to edit: from reading what is stored, through comparing it with what the editor saw, to saving.

It is no transaction, so the services that run within it commit and roll back as they always do. Edits are few and
short, and one turn serves the whole site.
"""

import fcntl
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import func, select

from labjudge.db.database import Database
from labjudge.db.engines import BUSY_SECONDS
from labjudge.db.failures import Unavailable, plain_failures

_ADVISORY_LOCK = int.from_bytes(b"lj-edits")
# So that a process has one connection waiting, however many of its threads are.
_IN_THIS_PROCESS = threading.Lock()


@contextmanager
def turn_to_edit(database: Database) -> Iterator[None]:
    if not _IN_THIS_PROCESS.acquire(timeout=BUSY_SECONDS):
        raise Unavailable("database.busy")
    try:
        with _folder_locked(database) if database.sqlite else _advisory_lock(database):
            yield
    finally:
        _IN_THIS_PROCESS.release()


@contextmanager
def _folder_locked(database: Database) -> Iterator[None]:
    """Not the database's own file: closing any descriptor of that would drop SQLite's locks."""
    folder = os.open(Path(database.engine.url.database or "").parent, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)


@contextmanager
def _advisory_lock(database: Database) -> Iterator[None]:
    with plain_failures(), database.engine.begin() as connection:
        connection.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
        yield
