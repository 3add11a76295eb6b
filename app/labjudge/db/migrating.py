"""Bringing a database up to date when it is opened, even by several processes at once."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, Engine, inspect, text
from sqlalchemy.exc import OperationalError, ProgrammingError

from labjudge.db.engines import BUSY_SECONDS
from labjudge.domain.errors import Refusal
from labjudge.domain.paths import bundled

_ADVISORY_LOCK = int.from_bytes(b"labjudge")
# PostgreSQL's insufficient_privilege, and invalid_schema_name, which a role gets that may use no schema at all.
_NO_RIGHTS = ("42501", "3F000")


def known_revisions() -> list[str]:
    """Read off the files' names, oldest first, as importing Alembic would slow every command."""
    return sorted(file.name.partition("_")[0] for file in (bundled("migrations") / "versions").glob("[0-9]*.py"))


def migrate(engine: Engine) -> None:
    with engine.connect() as connection:
        up_to_date = _is_up_to_date(connection)
        if engine.dialect.name == "sqlite":
            _use_write_ahead_log(connection)
        if up_to_date:
            return
        transaction = _sqlite_transaction if engine.dialect.name == "sqlite" else _postgresql_transaction
        with transaction(connection):
            if not _is_up_to_date(connection):
                _upgrade(connection)


@contextmanager
def _sqlite_transaction(connection: Connection) -> Iterator[None]:
    """SQLite alters a table by dropping it for a copy, which foreign keys forbid. So they are checked only at the end.

    They cannot be turned off inside a transaction, and so not by a migration itself.
    """
    connection.detach()  # without its foreign keys, it must not go back to the pool
    connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
    connection.exec_driver_sql("BEGIN IMMEDIATE")
    yield
    if orphan := connection.exec_driver_sql("PRAGMA foreign_key_check").first():
        raise RuntimeError(f"a migration broke a foreign key from {orphan.table} to {orphan.parent}")
    connection.commit()


@contextmanager
def _postgresql_transaction(connection: Connection) -> Iterator[None]:
    connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _ADVISORY_LOCK})
    role, schema = connection.execute(text("SELECT current_user, coalesce(current_schema(), 'public')")).one()
    try:
        yield
    except ProgrammingError as error:
        if getattr(error.orig, "sqlstate", None) not in _NO_RIGHTS:
            raise
        reason = str(error.orig).partition("\n")[0]
        raise Refusal("database.no_rights", role=role, schema=schema, reason=reason) from None
    connection.commit()


def _is_up_to_date(connection: Connection) -> bool:
    """Refuses, before anything is written, a database that is newer or is not labjudge's."""
    tables = inspect(connection).get_table_names()
    if "alembic_version" not in tables:
        if tables:
            raise Refusal("database.foreign")
        return False
    revision = connection.scalar(text("SELECT version_num FROM alembic_version"))
    known = known_revisions()
    if revision not in known:
        raise Refusal("database.newer", revision=str(revision))
    return bool(revision == known[-1])


def _use_write_ahead_log(connection: Connection) -> None:
    # While another process makes the same switch, SQLite may answer "busy" without waiting.
    give_up = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL").close()
            return
        except OperationalError as error:
            if getattr(error.orig, "sqlite_errorcode", 0) & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > give_up:
                raise
            time.sleep(0.02)


def _upgrade(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(bundled("migrations")).replace("%", "%%"))
    command.upgrade(config, "head")
