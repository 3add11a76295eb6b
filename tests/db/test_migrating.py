import os
import shutil
import sqlite3
import subprocess
import sys

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect, select, text
from sqlalchemy.exc import IntegrityError

from labjudge.db.database import open_database
from labjudge.db.engines import SQLITE_FILE, make_engine
from labjudge.db.migrating import known_revisions
from labjudge.db.tables import Base
from labjudge.db.tables.courses import Assignment, Course
from labjudge.db.tables.submissions import Submission
from labjudge.domain.errors import Refusal
from labjudge.domain.paths import bundled
from labjudge.domain.settings import Settings
from labjudge.problems.loading import bundled_names
from tests.fixtures.databases import on_both_databases


def python(code, settings, **options):
    env = os.environ | {
        "LABJUDGE_DATA_DIR": str(settings.data_dir),
        "LABJUDGE_DATABASE_URL": settings.database_url or "",
    }
    return subprocess.Popen([sys.executable, "-c", code], env=env, **options)


@on_both_databases
def test_the_migrations_make_exactly_the_tables_of_the_models(database):
    with database.engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"compare_type": True, "compare_server_default": True})
        assert compare_metadata(context, Base.metadata) == []
        # Alembic does not compare primary keys.
        keys = {
            name: inspect(connection).get_pk_constraint(name)["constrained_columns"] for name in Base.metadata.tables
        }
    assert keys == {name: table.primary_key.columns.keys() for name, table in Base.metadata.tables.items()}


def test_the_names_of_the_migrations_files_give_their_order():
    newest_first = [script.revision for script in ScriptDirectory(bundled("migrations")).walk_revisions()]
    assert known_revisions() == newest_first[::-1]


@on_both_databases
def test_processes_that_open_a_new_database_at_once_make_one_course(settings):
    code = "import alembic.command, labjudge.services.site.site as s; print(flush=True); input(); s.open_site()"
    processes = [python(code, settings, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(2)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.write(b"\n")
        process.stdin.flush()
    assert [(process.communicate(), process.returncode)[1] for process in processes] == [0, 0]
    with open_database(settings) as database, database.session() as db:
        assert db.scalars(select(Course.slug)).all() == ["lab"]
        assert sorted(db.scalars(select(Assignment.slug))) == sorted(bundled_names())


def test_opening_an_up_to_date_site_imports_neither_alembic_nor_the_judge(site):
    code = "import sys, labjudge.services.site.site as s; s.open_site()\n"
    code += "sys.exit('alembic' in sys.modules or 'labjudge.problems' in sys.modules)"
    assert python(code, site.settings).wait() == 0


@on_both_databases
def test_a_database_from_a_newer_version_is_refused(database, settings):
    with database.engine.begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(Refusal, match="newer labjudge"):
        open_database(settings)


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("CREATE TABLE alembic_version (version_num); INSERT INTO alembic_version VALUES ('9999')", "newer"),
        ("CREATE TABLE recipes (name)", "another program's"),
    ],
)
def test_a_refused_file_keeps_every_byte(tmp_path, script, words):
    connection = sqlite3.connect(tmp_path / SQLITE_FILE)
    connection.executescript(script)
    connection.close()
    before = (tmp_path / SQLITE_FILE).read_bytes()
    with pytest.raises(Refusal, match=words):
        open_database(Settings(data_dir=tmp_path))
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [(SQLITE_FILE, before)]


@on_both_databases
def test_a_migration_that_fails_leaves_no_table(settings, monkeypatch):
    def fail(*_, **__):
        raise RuntimeError("halfway")

    monkeypatch.setattr("alembic.op.create_index", fail)
    with pytest.raises(RuntimeError, match="halfway"):
        open_database(settings)
    engine = make_engine(settings)
    assert inspect(engine).get_table_names() == []
    engine.dispose()


def later_migration(monkeypatch, folder, step):
    shutil.copytree(bundled("migrations"), folder / "migrations")
    heading = f"from alembic import op\nrevision, down_revision = '9000', {known_revisions()[-1]!r}\n"
    (folder / "migrations/versions/9000_later.py").write_text(f"{heading}def upgrade():\n    {step}\n")
    monkeypatch.setattr("labjudge.db.migrating.bundled", folder.joinpath)


def test_a_later_migration_can_rebuild_a_table_that_others_refer_to(site, monkeypatch, tmp_path):
    submission = site.submit("student1")
    later_migration(
        monkeypatch, tmp_path, "with op.batch_alter_table('users') as t: t.alter_column('name', nullable=True)"
    )
    with open_database(site.settings) as database, database.session() as db:
        assert db.get_one(Submission, submission).user.login == "student1"
        with pytest.raises(IntegrityError), db.writing():
            db.execute(text("DELETE FROM users"))


def test_a_migration_that_would_orphan_rows_is_rolled_back(site, monkeypatch, tmp_path):
    later_migration(monkeypatch, tmp_path, "op.execute('DELETE FROM users')")
    with pytest.raises(RuntimeError, match="broke a foreign key"):
        open_database(site.settings)
    assert site.actor("student1").roles
