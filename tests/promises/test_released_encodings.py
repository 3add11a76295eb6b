"""What release 1.0.0 stored in a code page reads as it did then, although ISO-8859-2 is no longer guessed."""

import shutil
import sqlite3
from contextlib import closing
from hashlib import sha256

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import create_engine, select

from labjudge.db.copying import copy_rows
from labjudge.db.engines import SQLITE_FILE, make_engine
from labjudge.db.tables.submissions import Upload
from labjudge.domain.paths import bundled
from labjudge.problems.files.contents import combined_digest
from labjudge.services.access import OPERATOR
from labjudge.services.assignments.versions import open_version
from labjudge.services.site.site import open_site
from labjudge.services.submissions.submissions import get_program
from tests.fixtures.databases import on_both_databases
from tests.fixtures.programs import zipped
from tests.promises.released_site import RELEASED

FILES = {"main.pas": ("begin writeln('gęś') end.", "iso8859-2"), "część.inc": ("{ gąska }", "cp1250")}
PROBLEM = {
    "problem.toml": b"",
    "sample/1.ans": "gąska\n".encode("cp1250"),
    "sample/1.in": "gęś\n".encode("iso8859-2"),
    "sample/2.ans": "1\n".encode("utf-16-le"),
    "sample/2.in": b"\x01" + b"\xb9\r\n" * 100,
}
DIGEST = combined_digest((name, [content]) for name, content in PROBLEM.items())


@pytest.fixture
def released(settings, tmp_path):
    """The released site with one more problem, and a zip for its first upload, in the database under test."""
    file = shutil.copy(RELEASED / "1.0.0/data" / SQLITE_FILE, tmp_path / "released.db")
    files = {name.replace("część", "xxxxx"): text.encode(encoding) for name, (text, encoding) in FILES.items()}
    upload = zipped(files).replace(b"xxxxx", "część".encode("cp1250"))  # which is no longer tried for a name
    package = zipped({f"old/{name}": content for name, content in PROBLEM.items()})
    with closing(sqlite3.connect(file)) as old, old:
        old.execute("UPDATE uploads SET content = ? WHERE submission_id = 1", [upload])
        old.execute("UPDATE submissions SET filename = 'a.zip' WHERE id = 1")
        old.execute("INSERT INTO package_chunks VALUES (?, 0, ?)", [sha256(package).hexdigest(), package])
        old.execute(
            "INSERT INTO problem_versions (digest, name, title, max_score, package_sha256, size, findings, created_at) "
            "SELECT ?, 'old', title, max_score, ?, size, findings, created_at FROM problem_versions LIMIT 1",
            [DIGEST, sha256(package).hexdigest()],
        )
    source, target = create_engine(f"sqlite:///{file}"), make_engine(settings)
    with source.connect() as rows, target.connect() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(bundled("migrations")))
        command.upgrade(config, "0001")
        copy_rows(rows, connection)
        connection.commit()
    source.dispose()
    target.dispose()
    return settings


@on_both_databases
def test_uploads_and_problems_read_as_before_and_with_no_compiler(released, monkeypatch, tmp_path):
    monkeypatch.setenv("LABJUDGE_COMPILER_PATH", str(tmp_path))
    monkeypatch.setenv("LABJUDGE_CODE_PAGE", "windows-1251")
    with open_site(released) as database, database.session() as db:
        languages = [chosen.language for chosen in db.scalars(select(Upload.chosen).order_by(Upload.submission_id))]
        assert languages == ["pascal", "pascal", "pascal", "c", "c", "c", "python"]
        monkeypatch.delattr("labjudge.languages.uploads.stored.choose_in_upload")
        assert get_program(db, OPERATOR, 1).files == {name: text for name, (text, _) in FILES.items()}
        problem = open_version(db, DIGEST, {})
        read = [(test.case().stdin, problem.answers.to(test).stdout) for test in problem.tests]
    assert read == [("gęś\n".encode(), "gąska\n".encode()), (PROBLEM["sample/2.in"], b"1\n")]
