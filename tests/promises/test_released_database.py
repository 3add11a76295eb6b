"""The database of release 1.0.0, as a site and as a backup, through every later migration on both databases."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import create_engine, select, text

from labjudge.db.copying import copy_rows, tables_of
from labjudge.db.database import open_database
from labjudge.db.engines import make_engine
from labjudge.db.migrating import known_revisions
from labjudge.domain.paths import bundled
from labjudge.services.access import OPERATOR
from labjudge.services.scores.scores import class_scores
from labjudge.services.site.backups import restore
from labjudge.services.site.site import open_site
from tests.fixtures.databases import on_both_databases
from tests.promises.released_site import RELEASED, as_its_ta, losses, when_done

RELEASE = "1.0.0"
WAITING_UPLOAD = (
    "INSERT INTO jobs (kind, submission_id, user_id, language, priority, turn, queued_at, tests_done, tests_total,"
    " failures, takeovers) SELECT 'verdict', id, user_id, language, 10, 0, 0, 0, 0, 0, 0 FROM submissions WHERE id = 7"
)
# By then all but the last step are done: tables rebuilt, rows rewritten, columns added.
KILLED_WHILE_MIGRATING = f"""
import os, signal
from sqlalchemy import Engine, event
from labjudge.services.site.site import open_site

@event.listens_for(Engine, "before_cursor_execute")
def die(connection, cursor, statement, *_):
    if statement.startswith("UPDATE alembic_version SET version_num='{known_revisions()[-1]}'"):
        os.kill(os.getpid(), signal.SIGKILL)

@event.listens_for(Engine, "connect")
def write_to_disk_early(connection, _):
    if "sqlite" in type(connection).__module__:
        connection.execute("PRAGMA cache_size = 1")

open_site()
"""


@contextmanager
def connected(engine):
    with engine.begin() as connection:
        yield connection
    engine.dispose()


def every_row(engine):
    with connected(engine) as connection:
        return {
            table.name: connection.execute(select(table).order_by(*table.primary_key)).mappings().all()
            for table in tables_of(connection)
        }


def in_the_columns_of(earlier, later):
    """But for the keys of mistakes, which a migration makes anew. `losses` shows that their notes still arrive."""
    columns = {name: rows[0].keys() - {"mistake_key"} for name, rows in earlier.items() if rows}
    return {name: [{key: row[key] for key in keys} for row in later[name]] for name, keys in columns.items()}


@pytest.fixture
def backup(tmp_path):
    """The recorded file was written as a backup is. Here an upload waits in its queue too."""
    file = shutil.copy(RELEASED / RELEASE / "data/labjudge.db", tmp_path / "backup.db")
    with connected(create_engine(f"sqlite:///{file}")) as connection:
        connection.execute(text(WAITING_UPLOAD))
    return file


@pytest.fixture
def stored(backup):
    return every_row(create_engine(f"sqlite:///{backup}"))


@pytest.fixture
def released_site(settings, backup):
    with connected(make_engine(settings)) as site, connected(create_engine(f"sqlite:///{backup}")) as source:
        config = Config(attributes={"connection": site})
        config.set_main_option("script_location", str(bundled("migrations")))
        command.upgrade(config, "0001")
        copy_rows(source, site)
    return settings


def assert_opens_whole(settings, stored):
    with open_site(settings) as database:
        assert in_the_columns_of(stored, every_row(database.engine)) == in_the_columns_of(stored, stored)
        with as_its_ta(database) as call:
            when_done(call, "submissions/7")
            assert losses(RELEASE, call) == []


@on_both_databases
def test_a_migration_that_is_killed_changes_nothing_and_the_site_then_opens_whole(released_site, stored):
    where = {
        "LABJUDGE_DATA_DIR": str(released_site.data_dir),
        "LABJUDGE_DATABASE_URL": released_site.database_url or "",
    }
    killed = subprocess.run([sys.executable, "-c", KILLED_WHILE_MIGRATING], env=os.environ | where, check=False)
    assert killed.returncode == -signal.SIGKILL
    assert every_row(make_engine(released_site)) == stored
    assert_opens_whole(released_site, stored)


@on_both_databases
def test_a_released_backup_is_restored_whole_and_keeps_every_byte(settings, backup, stored):
    before = backup.read_bytes()
    restore(settings, backup)
    assert backup.read_bytes() == before
    assert_opens_whole(settings, stored)


@on_both_databases
def test_a_server_that_stays_up_shows_the_scores_of_the_backup_that_replaced_its_site(released_site, backup):
    with open_database(released_site) as database, database.session() as db:
        assert class_scores(db, OPERATOR, "lab").items[0].scores["sum"] == 100
        db.let_go()
        with connected(create_engine(f"sqlite:///{backup}")) as connection:
            connection.execute(text("UPDATE submissions SET score = 40 WHERE id = 7"))
        restore(released_site, backup, replace=True)
        assert class_scores(db, OPERATOR, "lab").items[0].scores["sum"] == 40
