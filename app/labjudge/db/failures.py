"""A database that cannot do its work just now, said in one sentence."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Engine, exc
from sqlalchemy.orm.exc import ObjectDeletedError

from labjudge.domain.errors import Refusal
from labjudge.domain.limits import MIB
from labjudge.domain.settings import Settings
from labjudge.domain.text import printable

_POSTGRESQL_FOREIGN_KEY = "23503"
_POSTGRESQL_DISK_FULL = "53100"


class Unavailable(Refusal):
    """Nothing was wrong with the request, and it may be repeated later."""


class DiskFull(Unavailable):
    """There is no room to store it."""


def plain_failure(error: BaseException) -> Unavailable | None:
    """None for any other error, such as a broken constraint, which is a fault in labjudge."""
    if isinstance(error, exc.TimeoutError):
        return Unavailable("database.busy")
    if not isinstance(error, exc.DBAPIError):
        return None
    code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
    if code == sqlite3.SQLITE_FULL or getattr(error.orig, "sqlstate", None) == _POSTGRESQL_DISK_FULL:
        return DiskFull("database.full")
    if code == sqlite3.SQLITE_BUSY:
        return Unavailable("database.busy")
    damaged = code in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT)
    if damaged or (isinstance(error, exc.OperationalError) and code != sqlite3.SQLITE_ERROR):
        return Unavailable("database.unavailable", reason=printable(str(error.orig).partition("\n")[0]))
    return None


def refers_to_the_deleted(error: BaseException) -> bool:
    """A change needed a row that someone deleted after it had been read."""
    if isinstance(error, exc.IntegrityError):
        on_sqlite = getattr(error.orig, "sqlite_errorcode", 0) == sqlite3.SQLITE_CONSTRAINT_FOREIGNKEY
        return on_sqlite or getattr(error.orig, "sqlstate", None) == _POSTGRESQL_FOREIGN_KEY
    return isinstance(error, ObjectDeletedError)


@contextmanager
def plain_failures() -> Iterator[None]:
    try:
        yield
    except exc.SQLAlchemyError as error:
        if failure := plain_failure(error):
            raise failure from error
        raise


def require_room(engine: Engine, settings: Settings, size: int) -> None:
    """PostgreSQL's disk cannot be seen from here; it says so itself when it is full."""
    if engine.dialect.name == "sqlite":
        free = shutil.disk_usage(engine.url.database or ".").free
        if free < settings.min_free_mib * MIB + size:
            raise DiskFull("database.full")
