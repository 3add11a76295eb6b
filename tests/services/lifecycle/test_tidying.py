import sqlite3
from contextlib import closing

import pytest

from labjudge.domain.reports import Report
from labjudge.domain.verdicts import Verdict
from labjudge.services.access import OPERATOR, staff_assignment
from labjudge.services.lifecycle.tidying import delete_assignment
from labjudge.services.site.site import open_site
from labjudge.services.submissions import submitting
from labjudge.worker import jobs
from tests.fixtures.databases import on_both_databases
from tests.fixtures.queue import claim, play
from tests.fixtures.work import LAB, SAMOTNIK, leave_work, ok, row_counts
from tests.web.api.routes import ROUTES, furnish


@on_both_databases
def test_an_assignment_with_work_is_deleted_only_under_its_name_and_takes_nothing_else(site):
    ta, kept = site.client("ta1"), site.graded("student1", slug="hanoi")
    submission = leave_work(site, "student1")
    before = row_counts(site)
    for typed in ("", "hanoi"):
        refused = ta.delete(SAMOTNIK, params={"confirm": typed})
        assert refused.status_code == 409
        assert "2 submissions, 2 marks, 1 comment, 1 appeal, 1 extension" in refused.json()["detail"]
    assert row_counts(site) == before

    assert ok(ta.delete(f"{SAMOTNIK}/dry-run")) == ok(ta.delete(SAMOTNIK, params={"confirm": " Samotnik"}))
    assert [ta.get(each).status_code for each in (SAMOTNIK, f"/api/v1/submissions/{submission}")] == [404, 404]
    assert ok(ta.get(f"/api/v1/submissions/{kept}"))["score"] == 100
    assert ok(site.client("other_ta").get("/api/v1/courses/other/assignments/samotnik/statement"))
    log = {each["action"]: each["details"] for each in ok(ta.get(f"{LAB}/audit"))["items"]}
    assert log["assignment.deleted"]["submissions"] == 2
    assert log["manual_points.set"]["deleted_assignment"] == "samotnik"
    assert site.submit("student2", slug="hanoi") > submission + 1
    assert ta.delete(f"{LAB}/assignments/jigsaw").status_code == 200


def test_a_result_that_comes_after_its_assignment_was_deleted_is_dropped(site):
    site.submit("student1")
    job = jobs.read_job(site.db, claim(site), 1)
    ok(site.client("ta1").delete(SAMOTNIK, params={"confirm": "samotnik"}))
    assert jobs.store_result(site.db, job, Report("samotnik", "", "python", Verdict.ACCEPTED, 100, 100), "w") == "late"


@on_both_databases
def test_an_upload_whose_assignment_is_deleted_while_it_is_read_is_refused_plainly(site, monkeypatch):
    monkeypatch.setattr(submitting, "require_room", lambda *_: delete_assignment(site.db, OPERATOR, "lab", "samotnik"))
    reply = site.client("student1").post(f"{SAMOTNIK}/submissions", files={"file": ("main.py", b"print(1)\n")})
    assert (reply.status_code, reply.json()["code"]) == (409, "database.deleted_meanwhile")


@pytest.mark.parametrize("deletion", [f"{SAMOTNIK}?confirm=samotnik", f"{LAB}/people/student1?confirm=student1"])
def test_a_rejudge_and_a_students_news_outlive_what_they_were_about(site, visit, deletion):
    ta, student = site.client("ta1"), site.client("student2")
    for login in ("student1", "student2"):
        site.graded(login, 40)
    rejudge = ok(ta.post(f"{LAB}/rejudges", json={}))["id"]
    for _ in range(2):
        play(site, Report("samotnik", "", "python", Verdict.ACCEPTED, 100, 100))
    ok(ta.post(f"/api/v1/rejudges/{rejudge}/apply"))
    ok(student.post(f"{LAB}/news/seen", json={"digest": ok(student.get(f"{LAB}/news"))["digest"]}))
    ok(ta.delete(deletion))
    ok(student.get(f"{LAB}/news"))
    for page in ("", "/scores", "/audit", "/rejudges", f"/rejudges/{rejudge}"):
        assert visit("ta1").get(f"/courses/lab/staff{page}").status_code == 200
    ok(ta.post(f"/api/v1/rejudges/{rejudge}/undo"))


@on_both_databases
def test_a_removed_person_loses_this_courses_work_and_no_other(site):
    site.add("student1", course="other")
    ta, elsewhere = site.client("ta1"), site.graded("student1", course="other")
    leave_work(site, "student1")
    classmates = leave_work(site, "student2")
    assert ta.delete(f"{LAB}/people/student1").status_code == 409
    assert ok(ta.delete(f"{LAB}/people/student1", params={"confirm": "student1"}))["submissions"] == 2

    student = site.client("student1")
    assert [each["slug"] for each in ok(student.get("/api/v1/courses"))["items"]] == ["other"]
    assert ok(student.get(f"/api/v1/submissions/{elsewhere}"))["name"] == "Student1"
    assert "Look again." in ta.get(f"/api/v1/submissions/{classmates}/notes").text
    assert ok(ta.get(f"{SAMOTNIK}/students/student2"))["standing"]["score"] == 48
    assert ok(ta.get(f"{LAB}/audit?user=student1"))["items"][0]["action"] == "person.removed"
    assert ta.delete(f"{LAB}/people/ta1").json()["code"] == "lifecycle.remove_yourself"


def test_a_mistyped_login_is_removed_and_does_not_stand_in_the_right_ones_way(site):
    ta, details = site.client("ta1"), {"name": "Jan Zmyślony", "email": "jan@example.org", "student_id": "1"}
    ok(ta.post(f"{LAB}/people", json={"login": "jna", **details}))
    secret = ok(ta.post(f"{LAB}/people/jna/link"))["url"].rpartition("/")[2]
    ok(ta.delete(f"{LAB}/people/jna"))
    ok(ta.post(f"{LAB}/people", json={"login": "jan", **details}))
    assert (
        site.client().post("/api/v1/welcome", json={"secret": secret, "password": "a long one 12"}).status_code == 404
    )


@on_both_databases
def test_a_deleted_course_leaves_its_accounts_and_the_line_of_its_copies(site):
    admin = site.client("admin")
    leave_work(site, "student1")
    ok(admin.post(f"{LAB}/copies", json={"slug": "second"}))
    ok(admin.post("/api/v1/courses/second/copies", json={"slug": "third"}))
    assert admin.delete("/api/v1/courses/second").status_code == 409
    ok(admin.delete("/api/v1/courses/second?confirm=second"))
    first, third = (staff_assignment(site.db, OPERATOR, course, "samotnik") for course in ("lab", "third"))
    assert (third.copied_from_id, third.course.copied_from_id) == (first.id, first.course_id)

    for course in ("lab", "third", "other"):
        ok(admin.delete(f"/api/v1/courses/{course}?confirm={course}"))
    open_site(site.settings).close()
    left = {name for name, count in row_counts(site).items() if count}
    assert left == {"users", "credentials", "audit_log", "problem_versions", "package_chunks"}
    assert ok(admin.get("/api/v1/audit"))["items"][2]["details"]["submissions"] == 2


def test_no_route_changes_an_archived_course(site):
    values_for, admin, student = furnish(site), site.client("admin"), site.client("student1")
    scores = ok(admin.get(f"{LAB}/scores"))["items"]
    assert any(row["total"] for row in scores)
    ok(admin.put(f"{LAB}/archived"))
    changed = set()
    with (
        closing(sqlite3.connect(site.database.engine.url.database)) as live,
        closing(sqlite3.connect(":memory:")) as saved,
    ):
        live.backup(saved)
        for name, route in ROUTES.items():
            of_no_course = ("{course}" not in name and "{id}" not in name) or "/me/" in name or "/platforms/" in name
            if name.startswith("GET") or of_no_course:
                continue
            for client in (admin, student):
                version = live.execute("PRAGMA data_version").fetchall()
                assert client.request(*name.format(**values_for(name)).split(), **route.request or {}).status_code < 500
                if live.execute("PRAGMA data_version").fetchall() != version:
                    saved.backup(live)
                    changed.add(name.replace("/api/v1/courses/{course}", "C"))
    links = {"POST C/links", "POST C/exports/links", "POST C/people/{login}/link"}
    assert changed - {"POST C/news/seen"} == {"DELETE C", "DELETE C/archived", "POST C/copies", *links}
    assert "archived" in ok(student.get(SAMOTNIK))["closed"]
    assert ok(admin.get(f"{LAB}/scores"))["items"] == scores
    ok(admin.delete(f"{LAB}/archived"))
    assert site.submit("student1")
