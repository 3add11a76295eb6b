import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import select

from labjudge.db import copying, workers
from labjudge.db.database import open_database
from labjudge.db.tables import Base
from labjudge.domain.errors import Conflict, NotFound, Refusal
from labjudge.domain.reports import Explanation
from labjudge.domain.settings import Settings
from labjudge.services.access import OPERATOR
from labjudge.services.rejudges.deciding import apply_rejudge
from labjudge.services.rejudges.starting import RejudgeFilter, start_rejudge
from labjudge.services.scores import marks
from labjudge.services.site import backups
from labjudge.services.site.backups import SiteCounts, back_up, restore
from labjudge.services.submissions import submitting
from labjudge.worker.identity import identify
from tests.fixtures.databases import on_both_databases
from tests.fixtures.queue import claim, made_up, play


def every_row(database):
    with database.engine.connect() as connection:
        tables = Base.metadata.tables.items()
        return {name: connection.execute(select(table).order_by(*table.primary_key)).all() for name, table in tables}


def use(site):
    site.graded("student1", report=made_up(33.33), explanation=Explanation(), content="print('żółć')".encode("utf-16"))
    marks.set_override(site.db, OPERATOR, "lab", "samotnik", "student1", 0.1 + 0.2, "Łódź\n'\\N")
    rejudge = start_rejudge(site.db, OPERATOR, "lab", RejudgeFilter())
    play(site, made_up(100))
    apply_rejudge(site.db, OPERATOR, rejudge)
    site.submit("student2")
    claim(site)


@pytest.fixture
def file(site, tmp_path):
    back_up(site.settings, tmp_path / "a backup?.db")
    return tmp_path / "a backup?.db"


@on_both_databases
@pytest.mark.parametrize("target_kind", ["sqlite", "postgresql"])
def test_every_row_comes_back_in_either_database_and_new_rows_can_follow(site, target_kind, tmp_path, postgres):
    use(site)
    url = postgres.url(postgres.create()) if target_kind == "postgresql" else None
    target, file = Settings(data_dir=tmp_path / "new", database_url=url), tmp_path / "backups" / "site.db"
    file.parent.mkdir()
    assert back_up(site.settings, file) == restore(target, file) == SiteCounts(2, 6, 2)
    assert (list(file.parent.iterdir()), file.stat().st_mode & 0o077) == ([file], 0)
    with open_database(target) as restored, restored.session() as db:
        assert every_row(restored) == every_row(site.database)
        assert submitting.submit(db, site.actor("student1"), "lab", "samotnik", "a.py", b"print()").id == 3
        assert start_rejudge(db, OPERATOR, "lab", RejudgeFilter()) == 2


@on_both_databases
def test_a_backup_holds_one_instant_and_makes_no_writer_wait(site, tmp_path, monkeypatch):
    def copy_after_an_upload(source, target):
        site.submit("student2")
        copying.copy_rows(source, target)

    monkeypatch.setattr(backups, "copy_rows", copy_after_an_upload)
    site.submit("student1")
    with site.db.writing() if site.database.sqlite else closing(site.db):
        if site.database.sqlite:
            site.submit("student2")
        assert back_up(site.settings, tmp_path / "site.db").submissions == 1


@on_both_databases
def test_a_site_is_replaced_only_on_demand_never_while_running_and_never_by_half(site, file, monkeypatch):
    saved = every_row(site.database)
    use(site)
    used = every_row(site.database)
    with pytest.raises(Conflict, match="--replace"):
        restore(site.settings, file)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(backups, "copy_rows", lambda *_: 1 / 0)
        restore(site.settings, file, replace=True)
    assert every_row(site.database) == used
    restore(site.settings, file, replace=True)
    assert every_row(site.database) == saved
    with site.db.writing():
        workers.report_in(site.db, identify(1))
    with pytest.raises(Conflict, match="stop every server"):
        restore(site.settings, file, replace=True)


def test_a_file_that_is_no_whole_backup_is_refused_before_anything_is_made(file, tmp_path):
    whole, target = file.read_bytes(), Settings(data_dir=tmp_path / "new")
    for content in (b"", b"%PDF-1.7" * 100, whole[: len(whole) // 2], whole[:8192] + bytes(len(whole) - 8192)):
        file.write_bytes(content)
        with pytest.raises(Refusal, match="damaged"):
            restore(target, file)
    file.write_bytes(whole)
    with closing(sqlite3.connect(file)) as newer, newer:
        newer.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(Refusal, match="newer"):
        restore(target, file)
    assert not target.data_dir.exists()


def test_a_backup_by_an_older_version_is_migrated_in_a_copy(site, file, tmp_path, monkeypatch):
    known, before, target = backups.known_revisions(), file.read_bytes(), Settings(data_dir=tmp_path / "new")
    monkeypatch.setattr(backups, "known_revisions", lambda: [*known, "9999"])
    restore(target, file)
    with open_database(target) as restored:
        assert (every_row(restored), file.read_bytes()) == (every_row(site.database), before)


def test_a_backup_overwrites_nothing_and_does_not_invent_a_site(site, file, tmp_path):
    with pytest.raises(Conflict, match="exists"):
        back_up(site.settings, file)
    with pytest.raises(NotFound, match="no labjudge site"):
        back_up(Settings(data_dir=tmp_path / "mistyped"), tmp_path / "other.db")
    assert not (tmp_path / "mistyped").exists()


def test_the_commands_say_what_they_saved_and_restored(site, tmp_path, command_line):
    site.submit("student1")
    status, out, _ = command_line("backup", tmp_path / "site.db", **site.env)
    assert (status, out.startswith("Saved 2 courses, 6 users and 1 submission in")) == (0, True)
    restored = command_line("restore", tmp_path / "site.db", LABJUDGE_DATA_DIR=str(tmp_path / "new"))
    assert restored == (0, "Restored 2 courses, 6 users and 1 submission.\n", "")


def test_the_draft_of_a_killed_backup_is_named_and_that_of_a_running_one_is_not(site, tmp_path, command_line):
    left = tmp_path / ".labjudge-killed"
    left.mkdir()
    (left / "draft").touch()
    with backups._draft_in(tmp_path):
        status, _, errors = command_line("backup", tmp_path / "new.db", **site.env)
    (sentence,) = errors.splitlines()
    assert (status, f"killed left {left}," in sentence) == (0, True)
