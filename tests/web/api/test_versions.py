import io
import zipfile

import pytest
from sqlalchemy import func, select

from labjudge.db.tables.versions import PackageChunk, ProblemVersion
from labjudge.services.assignments.versions import open_version
from tests.fixtures.databases import on_both_databases

ASSIGNMENTS = "/api/v1/courses/lab/assignments"
DOUBLE = f"{ASSIGNMENTS}/double"
FILES = {
    "problem.toml": 'title = "Double it"\nreference = "solutions/accepted/double.py"\n',
    "statement.en.md": "Print twice the number.\n",
    "sample/1.in": "1\n",
    "sample/1.ans": "2\n",
    "secret/1.in": "21\n",
    "solutions/accepted/double.py": "print(2 * int(input()))\n",
}


def zipped(**changes):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in (FILES | changes).items():
            archive.writestr(f"double/{name}", text)
    return content.getvalue()


def stored(site):
    return [site.db.scalar(select(func.count()).select_from(table)) for table in (ProblemVersion, PackageChunk)]


@on_both_databases
def test_a_problem_is_added_drafted_published_and_rolled_back(site, tmp_path, monkeypatch):
    ta, student = site.client("ta1"), site.client("student1")
    first = ta.put(f"{DOUBLE}/problem", content=zipped()).json()
    draft = ta.post(f"{DOUBLE}/versions", content=zipped(**{"secret/2.in": "0\n"})).json()
    assert (first["published"], first["uploaded_by"], draft["published"]) == (True, "ta1", False)
    assert student.get(DOUBLE).json()["version"] == first["digest"]
    for version in (draft, first):
        ta.post(f"{DOUBLE}/versions/{version['digest']}/publish")
        assert student.get(DOUBLE).json()["version"] == version["digest"]
    assert [each["published"] for each in ta.get(f"{DOUBLE}/versions").json()["items"]] == [False, True]

    package = ta.get(f"{DOUBLE}/versions/{draft['digest']}/package").content
    assert ta.put(f"{DOUBLE}/problem", content=package).json() == draft | {"published": True}
    monkeypatch.setenv("LABJUDGE_CACHE_DIR", str(tmp_path / "another machine"))
    assert len(open_version(site.db, draft["digest"], {}).tests) == 3


def test_a_version_that_fails_verification_is_refused_with_the_reasons_and_the_old_one_stays(site):
    ta, before = site.client("ta1"), stored(site)
    old = ta.get(f"{ASSIGNMENTS}/samotnik").json()["version"]
    for slug in ("samotnik", "double"):
        reply = ta.put(f"{ASSIGNMENTS}/{slug}/problem", content=zipped(**{"sample/1.ans": "3\n"}))
        assert (reply.status_code, reply.json()["code"]) == (422, "assignments.unverified")
        assert "sample/1" in " ".join(reply.json()["errors"])
    assert (ta.get(f"{ASSIGNMENTS}/samotnik").json()["version"], ta.get(DOUBLE).status_code) == (old, 404)
    assert stored(site) == before


@pytest.mark.parametrize("content", [b"", b"%PDF-1.7", zipped()[:300]], ids=["empty", "a PDF", "cut short"])
def test_what_is_no_zip_is_refused_without_naming_the_servers_folders(site, content):
    reply = site.client("ta1").put(f"{DOUBLE}/problem", content=content)
    assert (reply.status_code, "labjudge-upload" in reply.text) == (422, False)


def test_a_request_cannot_name_a_folder_on_the_server(site, tmp_path):
    zipfile.ZipFile(io.BytesIO(zipped())).extractall(tmp_path)
    reply = site.client("ta1").post(ASSIGNMENTS, json={"slug": "double", "problem": str(tmp_path / "double")})
    assert (reply.status_code, reply.json()["code"]) == (422, "assignments.not_bundled")


def test_another_courses_version_cannot_be_read_or_published_by_its_digest(site):
    digest = site.client("ta1").put(f"{DOUBLE}/problem", content=zipped()).json()["digest"]
    theirs, other = f"/api/v1/courses/other/assignments/samotnik/versions/{digest}", site.client("other_ta")
    assert [other.get(f"{theirs}/package").status_code, other.post(f"{theirs}/publish").status_code] == [404, 404]


def test_a_new_problem_drops_the_settings_that_it_does_not_have(site):
    ta = site.client("ta1")
    ta.patch(f"{ASSIGNMENTS}/samotnik/settings", json={"problem_settings": {"duplicates": "once"}})
    ta.put(f"{ASSIGNMENTS}/samotnik/problem", content=zipped()).raise_for_status()
    assert ta.get(f"{ASSIGNMENTS}/samotnik/settings").json()["problem_settings"] == {}
