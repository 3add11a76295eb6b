from datetime import UTC, datetime, timedelta

import pytest

from labjudge.db.tables import base
from labjudge.worker.worker import Worker
from tests.fixtures.confined_tas import confine
from tests.fixtures.databases import on_both_databases
from tests.fixtures.queue import WRONG, serving

COURSE = "/api/v1/courses/lab"
ASSIGNMENT = f"{COURSE}/assignments/samotnik"
PAGE = "/courses/lab/staff/assignments/samotnik"
PROGRAM = {"file": ("main.py", b"print(1)\n")}
FORM = {"late_penalty": "5", "late_penalty_per": "day", "counting": "best", "languages": "c", "feedback": "full"}


class TwoHoursLater(datetime):
    @classmethod
    def now(cls, tz=None):
        return datetime.now(tz) + timedelta(hours=2)


def change(site, address=ASSIGNMENT, **settings):
    return site.client("ta1").patch(f"{address}/settings", json=settings).raise_for_status().json()


def extend(site, login, deadline):
    return site.client("ta1").put(f"{ASSIGNMENT}/students/{login}/extension", json={"deadline": deadline}).json()


def score_seen(site):
    return site.client("student1").get(ASSIGNMENT).json()["standing"]["score"]


@on_both_databases
def test_the_clock_alone_releases_scores_and_comments(site, monkeypatch):
    comments = f"/api/v1/submissions/{site.graded('student1', 40)}/comments"
    site.client("ta1").post(comments, json={"text": "Nearly."})
    change(site, results_at=(datetime.now(UTC) + timedelta(hours=1)).isoformat())
    assert (score_seen(site), site.client("student1").get(comments).json()["total"]) == (None, 0)
    monkeypatch.setattr(base, "datetime", TwoHoursLater)
    assert (score_seen(site), site.client("student1").get(comments).json()["total"]) == (40, 1)


def test_results_on_hold_wait_for_staff_who_release_them_once(site):
    ta = site.client("ta1")
    site.graded("student1", 40)
    change(site, results_on_hold=True, results_at="2020-01-01T00:00")
    scores = ta.get(f"{COURSE}/scores").json()["items"][0]
    assert (score_seen(site), scores["total"], scores["visible_total"]) == (None, 40, 0)
    first, second = (ta.post(f"{ASSIGNMENT}/release").json() for _ in range(2))
    assert (first["results_on_hold"], second, score_seen(site)) == (False, first, 40)
    actions = [entry["action"] for entry in ta.get(f"{COURSE}/audit").json()["items"]]
    assert (actions[:2], actions.count("results.released")) == (["results.released", "assignment.changed"], 1)


@pytest.mark.parametrize(("verdict", "status"), [("compile_error", 202), ("judge_error", 202), ("format_error", 409)])
def test_an_upload_holds_an_attempt_if_it_was_run_and_gives_it_back_at_the_release(site, verdict, status):
    change(site, results_on_hold=True, attempt_limit=1)
    site.graded("student1", 0, verdict)
    student = site.client("student1")
    assert student.post(f"{ASSIGNMENT}/submissions", files=PROGRAM).status_code == status
    change(site, results_on_hold=False)
    assert student.get(f"{ASSIGNMENT}/submissions").json()["items"][-1]["uses_attempt"] is False


def test_staff_are_warned_of_those_they_look_after_whose_deadline_ends_after_the_release(site, visit):
    confine(site)
    assert change(site, deadline="2098-01-01T00:00", results_at="2098-02-01T00:00")["due_after_release"] == []
    assert extend(site, "student1", "2098-02-02T00:00")["due_after_release"] is True
    assert extend(site, "student2", "2098-02-01T00:00")["due_after_release"] is False
    warned = {
        ta: [each["user"] for each in site.client(ta).get(f"{ASSIGNMENT}/settings").json()["due_after_release"]]
        for ta in ("ta1", "ta_of_b")
    }
    assert warned == {"ta1": ["student1"], "ta_of_b": []}
    assert "1 student has a deadline or an extension that ends after" in visit("ta1").get(f"{PAGE}/settings").text


@pytest.mark.parametrize("path", ["release", "settings"])
def test_a_form_that_would_release_results_asks_first(site, visit, path):
    change(site, results_on_hold=True, deadline="2098-01-01T00:00")
    site.graded("student1", 40)
    assert site.client("ta1").get(f"{ASSIGNMENT}/release").json()["total"] == 2
    asked = visit("ta1").post(f"{PAGE}/{path}", FORM)
    assert "This releases the results" in asked.text
    assert "2 students have a deadline" in asked.text
    assert score_seen(site) is None


def test_the_command_line_withholds_hands_in_and_releases(sums, command_line, tmp_path):
    (program := tmp_path / "main.py").write_bytes(WRONG)
    holding = ("assignment", "set", "sums", "--results-at", "2097-01-01", "--deadline", "2098-01-01")
    assert "2 students have a deadline" in command_line(*holding, **sums.env)[2]
    with serving(sums.app) as url, Worker(sums.database, slots=1):
        status, out, _ = command_line(
            "submit", "sums", program, LABJUDGE_URL=url, LABJUDGE_TOKEN=sums.tokens["student1"]
        )
    assert (status, out.splitlines()[0], "secret" in out) == (0, "The samples pass.", False)
    assert "Results are withheld" in out
    assert "--anyway" in command_line("assignment", "release", "sums", **sums.env)[2]
    assert (
        command_line("assignment", "release", "sums", "--anyway", **sums.env)[1]
        == "The results of sums are released.\n"
    )
    assert sums.client("student1").get("/api/v1/submissions/1").json()["score"] == 50
