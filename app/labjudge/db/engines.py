"""Connections to SQLite and PostgreSQL."""

import sqlite3
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from labjudge.domain.errors import Refusal
from labjudge.domain.settings import Settings

SQLITE_FILE = "labjudge.db"
BUSY_SECONDS = 30
_FIRST_WITH_RETURNING = (3, 35)
_WAL_KEPT_BYTES = 64 * 2**20
# Without the limits on time, a cut network leaves a thread waiting for many minutes. The URL may set others.
_LIBPQ_DEFAULTS = {
    "client_encoding": "utf8",
    "connect_timeout": 10,
    "keepalives_idle": 30,
    "keepalives_interval": 10,
    "keepalives_count": 3,
    "tcp_user_timeout": 60_000,
}


def database_url(settings: Settings) -> URL:
    if not settings.database_url:
        return URL.create("sqlite", database=str(_data_folder(settings) / SQLITE_FILE))
    try:
        url = make_url(settings.database_url)
    except (ArgumentError, ValueError):
        raise Refusal("database.url") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise Refusal("database.url")
    return url.set(drivername="sqlite")


def _data_folder(settings: Settings) -> Path:
    try:
        return settings.data_dir.expanduser().absolute()
    except RuntimeError:
        raise Refusal("database.no_home", folder=str(settings.data_dir)) from None


def make_engine(settings: Settings) -> Engine:
    url = database_url(settings)
    return _sqlite(url) if url.drivername == "sqlite" else _postgresql(url, settings.prepared_statements)


def _sqlite(url: URL) -> Engine:
    if sqlite3.sqlite_version_info < _FIRST_WITH_RETURNING:
        raise Refusal("database.old_sqlite", version=sqlite3.sqlite_version)
    file = Path(url.database or "")
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Only if it is missing: closing any descriptor of a file drops the locks that this process holds on it.
        if not file.exists():
            file.touch(mode=0o600)
    except OSError as error:
        raise Refusal("database.unwritable", folder=str(file.parent), reason=str(error.strerror)) from None
    # The driver then runs reads outside any transaction, and begins one with the write lock before a change.
    options = {"timeout": BUSY_SECONDS, "isolation_level": "IMMEDIATE"}
    engine = create_engine(
        url, connect_args=options, pool_size=16, max_overflow=-1, pool_use_lifo=True, hide_parameters=True
    )
    event.listen(engine, "connect", _set_pragmas)
    return engine


def _set_pragmas(connection: sqlite3.Connection, _: Any) -> None:
    # In WAL mode anything less than FULL may lose the last commits in a power cut, and those were acknowledged.
    for pragma in ("synchronous = FULL", "foreign_keys = ON", f"journal_size_limit = {_WAL_KEPT_BYTES}"):
        connection.execute(f"PRAGMA {pragma}")


def _postgresql(url: URL, prepared_statements: bool) -> Engine:
    options: dict[str, object] = {name: value for name, value in _LIBPQ_DEFAULTS.items() if name not in url.query}
    if not prepared_statements:
        options["prepare_threshold"] = None
    try:
        return create_engine(
            url,
            connect_args=options,
            isolation_level="READ COMMITTED",
            pool_size=8,
            max_overflow=24,
            pool_timeout=BUSY_SECONDS,
            pool_pre_ping=True,
            hide_parameters=True,
        )
    except ImportError:
        raise Refusal("database.no_driver") from None
