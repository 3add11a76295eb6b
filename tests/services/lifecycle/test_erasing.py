import sqlite3
from contextlib import closing

from sqlalchemy import event

from labjudge.db import compacting
from labjudge.db.tables.base import now
from labjudge.db.tables.campus import Handshake
from labjudge.services.site.backups import back_up
from tests.fixtures.databases import on_both_databases
from tests.fixtures.work import LAB, SAMOTNIK, leave_work, ok

PERSON = {"login": "zprobna", "name": "Żaneta Próbna", "email": "zaneta@example.org", "student_id": "s987654"}
FORMER_EMAIL = "earlier@example.org"
SOURCE = "print('written by nobody else')\n"
TRACES = [*PERSON.values(), FORMER_EMAIL, SOURCE.strip()]


def erase(site, login, **more):
    body = {"confirm": login, **more}
    return site.client("admin").post(f"/api/v1/users/{login}/erase", json=body, headers={"Idempotency-Key": login})


def traces_in(*files):
    content = b"".join(file.read_bytes() for file in files)
    return [trace for trace in TRACES if trace.encode() in content]


def database_files(site):
    return list(site.settings.data_dir.glob("labjudge.db*"))


@on_both_databases
def test_nothing_of_an_erased_student_is_left_and_nothing_of_their_classmates_goes(site, tmp_path):
    if site.database.sqlite:  # as in SQLite's own builds, though not in Debian's
        site.database.engine.dispose()
        event.listen(site.database.engine, "connect", lambda raw, _: raw.execute("PRAGMA secure_delete = OFF"))
    ta, once = site.client("ta1"), {"Idempotency-Key": "add"}
    ok(ta.post(f"{LAB}/people", json=PERSON | {"email": FORMER_EMAIL}, headers=once))
    ok(ta.patch(f"{LAB}/people/zprobna", json={"email": PERSON["email"]}))
    leave_work(site, "zprobna", SOURCE.encode() * 400)
    classmates = leave_work(site, "student1")
    mention = f"Like PRÓBNA Żaneta's (zprobna_1.c, s987654, {FORMER_EMAIL})."
    ok(ta.post(f"/api/v1/submissions/{classmates}/comments", json={"text": mention}))
    ok(ta.put(f"{SAMOTNIK}/students/student1/override", json={"score": 7, "reason": "With Żaneta Próbna"}))
    ok(ta.put(f"{LAB}/archived"))
    with site.db.writing():
        site.db.add(Handshake(secret_hash="h", purpose="launch", browser="b", data=PERSON, expires_at=now()))
    back_up(site.settings, tmp_path / "before")
    assert traces_in(tmp_path / "before") == TRACES

    assert erase(site, "zprobna", confirm="student1").status_code == 409
    erasure = ok(erase(site, "zprobna"))
    assert (erasure["compacted"], erasure["loss"]["submissions"]) == (True, 2)
    assert ok(erase(site, "zprobna")) == erasure
    assert ta.post(f"{LAB}/people", json=PERSON | {"email": FORMER_EMAIL}, headers=once).status_code == 409
    comments = ok(ta.get(f"/api/v1/submissions/{classmates}/comments"))["items"]
    assert [each["text"] for each in comments] == ["Nearly there.", "Like […]'s ([…]_1.c, […], […])."]
    assert "Look again." in ta.get(f"/api/v1/submissions/{classmates}/notes").text
    assert {row["user"]: row["total"] for row in ok(ta.get(f"{LAB}/scores"))["items"]} == {"student1": 7, "student2": 0}
    assert ok(ta.get(f"{LAB}/audit"))["items"][0]["action"] == "person.erased"
    back_up(site.settings, tmp_path / "after")
    assert traces_in(tmp_path / "after", *database_files(site)) == []


@on_both_databases
def test_what_an_erased_ta_gave_stays_unsigned_and_their_links_die(site, visit):
    submission, ta, admin = leave_work(site, "student1"), site.client("ta1"), site.client("admin")
    used, unused = (ok(ta.post(f"{LAB}/people/{login}/link"))["url"] for login in ("student1", "student2"))

    def follow(link):
        return site.client().post(
            "/api/v1/welcome", json={"secret": link.rpartition("/")[2], "password": "a long one 12"}
        )

    ok(follow(used))
    ok(erase(site, "ta1"))
    assert (ta.get("/api/v1/me").status_code, follow(unused).status_code) == (401, 404)
    assert ok(admin.get(f"{SAMOTNIK}/students/student1"))["standing"]["score"] == 48
    assert ok(admin.get(f"/api/v1/submissions/{submission}/comments"))["items"][0]["author"] is None
    assert "ta1" not in admin.get("/api/v1/audit").text + admin.get(f"{LAB}/audit").text
    assert "a person since erased" in visit("admin").get("/courses/lab/staff/audit").text
    assert erase(site, "admin").json()["code"] == "lifecycle.erase_yourself"


def test_a_namesakes_name_and_an_ordinary_word_can_stay(site):
    site.add("namesake", name="Student1")
    site.add("test")
    comments = f"/api/v1/submissions/{site.graded('student1')}/comments"
    ok(site.client("ta1").post(comments, json={"text": "Student1, your test fails."}))
    assert ok(site.client("admin").post("/api/v1/users/test/erase/dry-run"))["mentions"] > 0
    assert ok(erase(site, "test", keep_mentions=True))["mentions"] == ok(erase(site, "namesake"))["mentions"] == 0
    assert ok(site.client("ta1").get(comments))["items"][0]["text"] == "Student1, your test fails."


def test_an_erasure_says_so_if_a_reader_keeps_the_old_bytes_and_can_be_finished(site, monkeypatch):
    monkeypatch.setattr(compacting, "READERS_WAIT_MS", 1)
    ok(site.client("ta1").post(f"{LAB}/people", json=PERSON))
    with closing(sqlite3.connect(site.database.engine.url.database)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM users").fetchall()
        assert ok(erase(site, "zprobna"))["compacted"] is False
        assert site.client("admin").post("/api/v1/compaction").status_code == 409
    ok(site.client("admin").post("/api/v1/compaction"))
    assert traces_in(*database_files(site)) == []
