"""Behind a real PgBouncer, which gives each transaction any of its connections."""

import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from sqlalchemy import make_url, select

from labjudge.db.database import open_database
from labjudge.db.tables.courses import Course
from labjudge.domain.settings import Settings
from labjudge.worker.worker import Worker
from tests.fixtures.databases import NOBODY
from tests.fixtures.queue import RIGHT, done, until

pytestmark = pytest.mark.parametrize("database_kind", ["postgresql"])


@contextmanager
def pooled(postgres, url):
    """Gives the address of the same database through the pooler, which listens on a socket beside PostgreSQL's."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    assert program, "PgBouncer is not installed; scripts/test installs it"
    config = postgres.folder / "pgbouncer.ini"
    config.write_text(
        f"[databases]\n* = host={postgres.folder} port=5432 user=labjudge\n[pgbouncer]\nauth_type = any\n"
        f"unix_socket_dir = {postgres.folder}\nlisten_port = 6432\npool_mode = transaction\ndefault_pool_size = 2\n"
    )
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
    with subprocess.Popen([program, "-q", config], **user) as pooler:
        try:
            until(lambda: (postgres.folder / ".s.PGSQL.6432").exists() or pooler.poll() is not None)
            yield make_url(url).update_query_dict({"port": "6432"}).render_as_string()
        finally:
            pooler.terminate()


def test_without_prepared_statements_a_site_is_read_and_graded_through_a_pooler(sums, postgres):
    with (
        pooled(postgres, sums.settings.database_url) as url,
        open_database(Settings(database_url=url, prepared_statements=False)) as database,
    ):

        def read(_):
            with database.session() as db, db.writing():
                return len(db.scalars(select(Course.slug)).all())

        with ThreadPoolExecutor(4) as threads:
            assert set(threads.map(read, range(100))) == {2}
        with Worker(database, slots=1):
            assert done(sums, sums.submit("student1", RIGHT, slug="sums")).score == 100
