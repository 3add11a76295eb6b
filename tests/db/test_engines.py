from pathlib import Path

import psycopg
import pytest

from labjudge.db.database import open_database
from labjudge.db.engines import make_engine
from labjudge.domain.errors import Refusal
from labjudge.domain.settings import Settings


@pytest.mark.parametrize("folder", ["~nobody-by-this-name/site", "/dev/null/site"])
def test_a_data_folder_that_cannot_be_had_is_refused_with_the_setting_to_change(folder):
    with pytest.raises(Refusal) as refused:
        make_engine(Settings(data_dir=Path(folder)))
    sentence = refused.value.message.render("en")
    assert folder in sentence
    assert "LABJUDGE_DATA_DIR" in sentence


def test_an_sqlite_without_returning_is_refused_before_anything_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 34, 1))
    with pytest.raises(Refusal, match=r"needs 3\.35 or later"):
        open_database(Settings(data_dir=tmp_path / "data"))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("database_kind", ["postgresql"])
@pytest.mark.parametrize(("role", "revoked"), [("cannot_create", "CREATE"), ("cannot_see", "ALL")])
def test_a_role_with_no_rights_on_the_schema_is_told_the_grant_that_mends_it(settings, role, revoked):
    as_role = Settings(database_url=settings.database_url.replace("labjudge@", f"{role}@"))
    with psycopg.connect(settings.database_url, autocommit=True) as admin:
        admin.execute(f"CREATE ROLE {role} LOGIN; REVOKE {revoked} ON SCHEMA public FROM PUBLIC")
        with pytest.raises(Refusal, match="GRANT") as refused:
            open_database(as_role)
        admin.execute(str(refused.value).partition("run: ")[2].rstrip("."))
    open_database(as_role).close()
