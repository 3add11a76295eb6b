"""While results are withheld, students whose programs differ only on secret tests see the same, on every route.

The site is given one past and read through both tables of routes; then it is put back, and given the other.
"""

import io
import re
import sqlite3
import zipfile
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from sqlalchemy import select, update

from labjudge.db.tables.jobs import Job
from labjudge.domain.messages import verbatim
from labjudge.domain.reports import Diagnosis, Explanation, Finding, GroupResult, Report, TestResult
from labjudge.domain.verdicts import Verdict
from labjudge.services.scores.rubrics import NewCriterion, give_marks, set_rubric
from labjudge.services.submissions.mistake_keys import told_key
from labjudge.services.teaching.comments import add_comment
from tests.fixtures.queue import claim, play, store
from tests.web.api.routes import ROUTES
from tests.web.pages.route_table import TABLE

ASSIGNMENT = "/api/v1/courses/lab/assignments/samotnik"
SUBMISSIONS = range(1, 6)
LATE = datetime(2025, 1, 2, tzinfo=UTC)
WHY = Explanation(
    Diagnosis("slip", verbatim("A slip.")),
    findings=(Finding("leak", "main.py", 1, verbatim("Here."), verbatim("Leak")),),
)
# What differs between any two requests: a form's id, a token's last use.
FORM_ID = re.compile(r'name="form_id" value="[^"]*"')
MOMENT = re.compile(r"<time.*?</time>|\d{4}-\d\d-\d\dT[\d:.]+")


def report(score, secret, sample="accepted"):
    tests = (
        TestResult("sample/1", Verdict(sample), sample=True, cpu_ms=3),
        TestResult("secret/1", Verdict(secret), cpu_ms=score or 0, memory_kib=score or 0),
    )
    verdict = next((test.verdict for test in tests if test.verdict.is_failure), Verdict.ACCEPTED)
    groups = (GroupResult("all", verbatim("All"), score or 0, 100, ("sample/1", "secret/1")),)
    remarks = (verbatim(f"Worth {score}."),)
    return Report("samotnik", "", "python", verdict, score, 100, "CPython", "A warning.", tests, groups, remarks)


def upload(site, number):
    site.submit("student1", received_at=LATE.replace(minute=number), idempotency_key=f"upload {number}")


def under_way(site, tests_done):
    lease = claim(site)
    with site.db.writing():
        site.db.execute(
            update(Job).where(Job.submission_id == lease.submission_id).values(tests_done=tests_done, tests_total=9)
        )


def passes_the_secret_tests(site):
    for number, result in enumerate([report(100, "accepted")] * 3 + [report(90, "accepted", "wrong_answer")], 1):
        upload(site, number)
        play(site, result)
    play(site, Explanation())
    upload(site, 5)
    under_way(site, 2)


def fails_the_secret_tests(site):
    ta, student = site.client("ta1"), f"{ASSIGNMENT}/students/student1"
    extra_text = replace(
        report(0, "format_error", "format_error"), samples_alone=report(0, "accepted", "wrong_answer").tests[:1]
    )
    results = [report(40, "wrong_answer"), WHY], [report(None, "judge_error")], [report(10, "time_limit")], [extra_text]
    for number, given in enumerate(results, 1):
        upload(site, number)
        play(site, *given)
    upload(site, 5)
    under_way(site, 8)
    assert site.db.scalar(select(Job.submission_id).where(Job.run_id.is_not(None), Job.submission_id == 4))

    rejudge = ta.post("/api/v1/courses/lab/rejudges", json={"only_counted": True}).json()["id"]
    while (lease := claim(site, "w2", slots=9)).rejudge_id is None:  # the explanations are left under way
        pass
    store(site, lease, replace(report(45, "wrong_answer"), compile_log="Another warning.", max_score=90))
    ta.put(f"{ASSIGNMENT}/mistakes/{told_key(WHY)}/note", json={"text": "Look again."}).raise_for_status()
    ta.post(f"/api/v1/rejudges/{rejudge}/apply").raise_for_status()
    ta.post("/api/v1/submissions/2/retry").raise_for_status()
    add_comment(site.db, site.actor("ta1"), 1, "This one counts.", line=1)
    give_marks(site.db, site.actor("ta1"), "lab", "samotnik", "student1", {"Style": 3}, "It fails on zero.")
    ta.put(f"{student}/manual-points", json={"points": 5, "note": "For trying."}).raise_for_status()
    ta.put(f"{student}/override", json={"score": 51, "reason": "Just enough."}).raise_for_status()


def addresses(route, id_name):
    """One for each submission, if it is about one. Any other object is the first of its kind."""
    path = route.split()[1].replace(":path", "")
    known = {"course": "lab", "slug": "samotnik", "login": "student1"}
    ids = SUBMISSIONS if f"/submissions/{{{id_name}}}" in path else [1]
    return [path.format_map(defaultdict(lambda: 1, known | {id_name: each})) for each in ids]


def all_that_is_seen(site, visitor):
    client, seen = site.client("student1"), {}
    with zipfile.ZipFile(io.BytesIO(client.post("/api/v1/me/data").content)) as data:
        seen["their data"] = (200, MOMENT.sub("", data.read("data.json").decode()), data.namelist())
    for_students = [(name, row.request or {}, "id") for name, row in ROUTES.items() if "student1" not in row.refusals]
    for_students += [(name, row, "submission_id") for name, row in TABLE.items() if "student1" not in row.refused]
    # What changes anything comes last. Signing in and out, passwords and tokens have no part in a course.
    for name, row, id_name in sorted(for_students, key=lambda each: not each[0].startswith("GET")):
        method, in_a_course = name.split()[0], "{course}" in name or "/submissions/" in name
        for address in addresses(name, id_name) if method == "GET" or in_a_course else ():
            if id_name == "id":
                reply = client.request(method, address, **row)
            elif method == "GET":
                reply = visitor.get(address + "?stage=grading" * address.endswith("/progress"))
            else:
                reply = visitor.post(address, row.form, files=row.file and {"file": row.file})
            text = FORM_ID.sub("", reply.text)
            headers = [reply.headers.get(header) for header in ("etag", "location", "hx-refresh")]
            steady = method == "GET" and in_a_course
            seen[f"{method} {address}"] = (
                (reply.status_code, text, headers) if steady else (reply.status_code, MOMENT.sub("", text))
            )
    repeat = client.post(
        f"{ASSIGNMENT}/submissions", headers={"Idempotency-Key": "upload 4"}, files={"file": ("main.py", b"print(1)\n")}
    )
    return seen | {"an upload sent again": (repeat.status_code, repeat.text)}


@pytest.fixture
def both_pasts(site, visit):
    """Gives what the student sees after each of them, under those settings."""

    def read(**settings):
        settings |= {"attempt_limit": 5, "deadline": "2025-01-01T12:00", "late_penalty": 10}
        site.client("ta1").patch(f"{ASSIGNMENT}/settings", json=settings).raise_for_status()
        set_rubric(site.db, site.actor("ta1"), "lab", "samotnik", [NewCriterion("Style", 10)])
        visitor, seen = visit("student1"), []
        with (
            closing(sqlite3.connect(site.database.engine.url.database)) as live,
            closing(sqlite3.connect(":memory:")) as saved,
        ):
            live.backup(saved)
            for past in (passes_the_secret_tests, fails_the_secret_tests):
                past(site)
                seen.append(all_that_is_seen(site, visitor))
                site.db.close()
                saved.backup(live)
        return seen

    return read


def test_no_route_or_page_tells_two_students_apart_by_their_secret_tests(both_pasts):
    passing, failing = both_pasts(results_at="2099-01-01T00:00")
    for address in passing:
        assert passing[address] == failing[address], address
    assert passing[f"POST {ASSIGNMENT}/submissions"][0] == 409
    assert "A warning." in passing["GET /submissions/1"][1]


def test_once_results_are_released_the_same_routes_tell_them_apart(both_pasts):
    passing, failing = both_pasts(results_at="2020-01-01T00:00")
    telling = {address for address in passing if passing[address] != failing[address]}
    assert telling >= {
        *("GET /courses/lab", "GET /submissions/1", "GET /submissions/5/progress", "an upload sent again"),
        *(f"GET /api/v1/submissions/1{part}" for part in ("", "/notes", "/comments")),
        *(f"GET {ASSIGNMENT}{part}" for part in ("", "/submissions", "/students/student1")),
        f"POST {ASSIGNMENT}/submissions",
    }
