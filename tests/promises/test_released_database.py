"""The database of each release, as a site and as a backup, through every later migration on both databases."""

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
from tests.promises.calling import as_its_ta, when_done
from tests.promises.released_site import RELEASED, RELEASES, losses, query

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


def in_the_columns_of(release, earlier, later):
    """A migration makes 1.0.0's keys of mistakes anew. `losses` shows that their notes still arrive."""
    remade = {"mistake_key"} if release == "1.0.0" else set()
    columns = {name: rows[0].keys() - remade for name, rows in earlier.items() if rows}
    return {name: [{key: row[key] for key in keys} for row in later[name]] for name, keys in columns.items()}


@pytest.fixture
def release():
    return RELEASES[0]


@pytest.fixture
def backup(release, tmp_path):
    """The recorded file was written as a backup is. Here an upload waits in its queue too."""
    file = shutil.copy(RELEASED / release / "data/labjudge.db", tmp_path / "backup.db")
    with connected(create_engine(f"sqlite:///{file}")) as connection:
        connection.execute(text(WAITING_UPLOAD))
    return file


@pytest.fixture
def stored(backup):
    return every_row(create_engine(f"sqlite:///{backup}"))


@pytest.fixture
def released_site(release, settings, backup):
    [(revision,)] = query(release, "SELECT version_num FROM alembic_version")
    with connected(make_engine(settings)) as site, connected(create_engine(f"sqlite:///{backup}")) as source:
        config = Config(attributes={"connection": site})
        config.set_main_option("script_location", str(bundled("migrations")))
        command.upgrade(config, revision)
        copy_rows(source, site)
    return settings


def assert_opens_whole(release, settings, stored):
    with open_site(settings) as database:
        opened = every_row(database.engine)
        assert in_the_columns_of(release, stored, opened) == in_the_columns_of(release, stored, stored)
        with as_its_ta(database) as call:
            when_done(call, "submissions/7")
            assert losses(release, call) == []


@on_both_databases
def test_a_migration_that_is_killed_changes_nothing_and_the_site_then_opens_whole(release, released_site, stored):
    where = {
        "LABJUDGE_DATA_DIR": str(released_site.data_dir),
        "LABJUDGE_DATABASE_URL": released_site.database_url or "",
    }
    killed = subprocess.run([sys.executable, "-c", KILLED_WHILE_MIGRATING], env=os.environ | where, check=False)
    assert killed.returncode == -signal.SIGKILL
    assert every_row(make_engine(released_site)) == stored
    assert_opens_whole(release, released_site, stored)


@on_both_databases
@pytest.mark.parametrize("release", RELEASES[1:])
def test_a_site_of_a_later_release_opens_whole(release, released_site, stored):
    assert_opens_whole(release, released_site, stored)


@on_both_databases
@pytest.mark.parametrize("release", RELEASES)
def test_a_released_backup_is_restored_whole_and_keeps_every_byte(release, settings, backup, stored):
    before = backup.read_bytes()
    restore(settings, backup)
    assert backup.read_bytes() == before
    assert_opens_whole(release, settings, stored)


@on_both_databases
def test_a_server_that_stays_up_shows_the_scores_of_the_backup_that_replaced_its_site(released_site, backup):
    with open_database(released_site) as database, database.session() as db:
        assert class_scores(db, OPERATOR, "lab").items[0].scores["sum"] == 100
        db.let_go()
        with connected(create_engine(f"sqlite:///{backup}")) as connection:
            connection.execute(text("UPDATE submissions SET score = 40 WHERE id = 7"))
        restore(released_site, backup, replace=True)
        assert class_scores(db, OPERATOR, "lab").items[0].scores["sum"] == 40
