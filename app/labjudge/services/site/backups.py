"""A whole site as one file, and back. The file is an SQLite database, whichever kind the site uses."""

import fcntl
import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection, Engine, NullPool, create_engine, func, inspect, select, text
from sqlalchemy.exc import DBAPIError

from labjudge.db.copying import copy_rows, delete_rows
from labjudge.db.database import Db, open_database
from labjudge.db.engines import database_url, make_engine
from labjudge.db.failures import plain_failures
from labjudge.db.migrating import known_revisions, migrate
from labjudge.db.tables.courses import Course
from labjudge.db.tables.jobs import WorkerRecord
from labjudge.db.tables.people import User
from labjudge.db.tables.submissions import Submission
from labjudge.db.workers import ALIVE
from labjudge.domain.errors import Conflict, NotFound, Refusal
from labjudge.domain.settings import Settings

_DRAFTS, _DRAFT = ".labjudge-", "draft"


@dataclass(frozen=True, slots=True)
class SiteCounts:
    courses: int
    users: int
    submissions: int


def back_up(settings: Settings, file: Path) -> SiteCounts:
    """The site as it was at one instant. Nobody waits for it, and the database is neither changed nor migrated."""
    url = database_url(settings)
    if url.drivername == "sqlite" and not Path(url.database or "").is_file():
        raise NotFound("backup.no_site", place=url.database)
    if file.exists():
        raise Conflict("backup.exists", file=str(file))
    if not file.parent.is_dir():
        raise NotFound("backup.no_folder", folder=str(file.parent))
    with ExitStack() as stack, plain_failures():
        draft = stack.enter_context(_draft_in(file.parent))
        engine = make_engine(settings)
        stack.callback(engine.dispose)
        _write_snapshot(engine, draft)
        with _opened(draft) as written:
            contents = _counts(written)
        _sync(draft)
        draft.rename(file)
    _sync(file.parent)
    return contents


def restore(settings: Settings, file: Path, *, replace: bool = False) -> SiteCounts:
    """In one transaction, into a database that is empty, or whose site is to be replaced and is not running."""
    with _up_to_date(file) as backup, open_database(settings) as database, database.session() as db:
        if database.sqlite and file.samefile(database.engine.url.database or ""):
            raise Refusal("backup.same_file", file=str(file))
        with db.writing():
            _require_vacant(db, replace)
            delete_rows(db.connection())
            copy_rows(backup, db.connection())
        return _counts(backup)


def abandoned_drafts(folder: Path) -> list[Path]:
    """The hidden folders that killed backups left. One that is being written is locked, and is not among them."""
    found = []
    for draft in sorted(folder.glob(f"{_DRAFTS}*/{_DRAFT}")):
        with suppress(OSError), _locked(draft.parent, fcntl.LOCK_SH | fcntl.LOCK_NB):
            found.append(draft.parent)
    return found


@contextmanager
def _draft_in(folder: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix=_DRAFTS, dir=folder) as drafts, ExitStack() as stack:
        with suppress(OSError):  # a file system without locks must not cost the backup
            stack.enter_context(_locked(Path(drafts), fcntl.LOCK_EX))
        draft = Path(drafts, _DRAFT)
        draft.touch(mode=0o600)
        yield draft


@contextmanager
def _locked(folder: Path, how: int) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, how)
        yield
    finally:
        os.close(descriptor)


def _write_snapshot(engine: Engine, draft: Path) -> None:
    with engine.connect() as site:
        if engine.dialect.name == "postgresql":
            site.execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True)
        revision = _revision(site)
        if revision is None:
            raise NotFound("backup.no_site", place=engine.url.database)
        if engine.dialect.name == "sqlite":
            site.exec_driver_sql("VACUUM INTO ?", (str(draft.absolute()),))
            return
        if revision != known_revisions()[-1]:
            raise Conflict("backup.other_version", revision=revision)
        copy = _migrated(draft)
        with copy.begin() as target:
            copy_rows(site, target)
    with closing(sqlite3.connect(draft)) as plain:
        plain.execute("PRAGMA journal_mode = DELETE")  # so that it can be read from a folder that cannot be written


@contextmanager
def _up_to_date(file: Path) -> Iterator[Connection]:
    """An older backup is migrated in a copy, and is itself never changed."""
    with _opened(file) as backup:
        revision = _revision(backup)
        if revision not in known_revisions():
            raise Refusal("backup.newer", file=str(file))
        if revision == known_revisions()[-1]:
            yield backup
            return
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, "copy")
            backup.rollback()
            backup.exec_driver_sql("VACUUM INTO ?", (str(copy),))
            with _migrated(copy).connect() as migrated:
                yield migrated


@contextmanager
def _opened(file: Path) -> Iterator[Connection]:
    """For reading, as a snapshot, once it has been found whole."""
    if not file.is_file():
        raise NotFound("backup.no_file", file=str(file))
    file.open("rb").close()  # SQLite would not say that permission was denied
    address = f"{file.absolute().as_uri()}?mode=ro"
    engine = create_engine("sqlite://", creator=lambda: sqlite3.connect(address, uri=True), poolclass=NullPool)
    with engine.connect() as backup:
        try:
            backup.exec_driver_sql("BEGIN")
            whole = _revision(backup) is not None and backup.scalar(text("PRAGMA integrity_check(1)")) == "ok"
        except DBAPIError:
            whole = False
        if not whole or not inspect(backup).has_table(Submission.__tablename__):
            raise Refusal("backup.damaged", file=str(file))
        yield backup


def _migrated(file: Path) -> Engine:
    engine = create_engine("sqlite://", creator=lambda: sqlite3.connect(file), poolclass=NullPool)
    migrate(engine)
    return engine


def _require_vacant(db: Db, replace: bool) -> None:
    if db.scalar(select(WorkerRecord.id).where(ALIVE).limit(1)):
        raise Conflict("backup.running")
    present = _counts(db.connection())
    if (present.courses or present.users) and not replace:
        raise Conflict("backup.occupied", users=present.users, submissions=present.submissions)


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def _counts(connection: Connection) -> SiteCounts:
    counts = (connection.scalar(select(func.count()).select_from(table)) for table in (Course, User, Submission))
    return SiteCounts(*(count or 0 for count in counts))


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
