"""Ridding a database's files of the bytes of deleted rows."""

import logging

from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError

from labjudge.db.database import Database
from labjudge.db.failures import Unavailable

# Every writer waits for as long as the log waits for its readers.
READERS_WAIT_MS = 5000

log = logging.getLogger(__name__)


def compact(database: Database) -> bool:
    """False if it could not be finished now, as when a backup is reading the database or the disk is full.

    PostgreSQL is only told to reclaim the rows and to sample its statistics anew: its files are its operator's.
    """
    try:
        with database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            if not database.sqlite:
                connection.exec_driver_sql("VACUUM (ANALYZE)")
                return True
            with database.turn_to_write():
                return _rewrite_sqlite(connection)
    except (OperationalError, Unavailable) as error:
        log.warning("The database was not compacted: %s", error)
        return False


def _rewrite_sqlite(connection: Connection) -> bool:
    """`secure_delete` would not do: it misses the copies that earlier changes left in free space."""
    connection.detach()  # with its shorter patience, it must not go back to the pool
    connection.exec_driver_sql("VACUUM")
    connection.exec_driver_sql(f"PRAGMA busy_timeout = {READERS_WAIT_MS}")
    return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one().busy
