import time
from datetime import timedelta

import pytest
from sqlalchemy import delete, select, update

from labjudge.db.database import open_database
from labjudge.db.tables.base import now
from labjudge.db.tables.lti import CourseLink, Grade, LineItem
from labjudge.domain.settings import Settings
from labjudge.services.access import OPERATOR
from labjudge.services.assignments import publishing
from labjudge.services.assignments.assignment_settings import update_settings
from labjudge.services.campus.lti import calls, deliveries, tool
from labjudge.services.lifecycle import erasing, tidying
from labjudge.services.rejudges.deciding import apply_rejudge, undo_rejudge
from labjudge.services.rejudges.starting import RejudgeFilter, start_rejudge
from labjudge.services.scores import marks, rubrics
from labjudge.services.site import backups
from tests.fixtures.databases import on_both_databases
from tests.fixtures.queue import made_up, play


@pytest.fixture
def lab(site, campus):
    """The first arguments of a service, once Ann has come in."""
    campus.launch("ann")
    return site.db, OPERATOR, "lab"


def unsent(site):
    listed = site.client("ta1").get("/api/v1/courses/lab/lti/grades").json()["items"]
    return [(each["user"], each["score"], each["state"], each["reason"]) for each in listed]


def change(site, statement):
    with site.db.writing():
        site.db.execute(statement)


@on_both_databases
def test_every_change_of_a_final_score_is_sent_once(site, campus, lab, platform):
    assert campus.send() == []
    site.graded("ann", 60)
    assert (campus.send(), campus.send()) == ([("ann", 60)], [])
    assert (platform.scores[0]["scoreMaximum"], platform.scores[0]["gradingProgress"]) == (100, "FullyGraded")
    update_settings(*lab, "samotnik", {"deadline": now() - timedelta(days=1), "late_penalty": 50})
    assert campus.send() == [("ann", 30)]
    marks.set_override(*lab, "samotnik", "ann", 75, "Agreed")
    assert campus.send() == [("ann", 75)]
    assert platform.requests.count("/token") == 2  # one for each scope


def test_a_rejudge_is_sent_when_applied_and_when_undone(site, campus, lab):
    site.graded("ann", 100)
    campus.send()
    rejudge = start_rejudge(*lab, RejudgeFilter())
    play(site, made_up(60, "time_limit"))
    assert campus.send() == []
    for decide, score in ((apply_rejudge, 60), (undo_rejudge, 100)):
        decide(site.db, OPERATOR, rejudge)
        assert campus.send() == [("ann", score)]


def test_moving_a_deadline_either_way_is_sent(site, campus, lab):
    update_settings(*lab, "samotnik", {"deadline": now() - timedelta(days=1), "late_penalty": 50})
    site.graded("ann", 60)
    assert campus.send() == [("ann", 30)]
    for days, score in ((1, 60), (-1, 30)):
        update_settings(*lab, "samotnik", {"deadline": now() + timedelta(days=days)})
        assert campus.send() == [("ann", score)]


def test_marks_that_are_kept_back_are_sent_only_once_released(site, campus, lab):
    rubrics.keep_marks_back(*lab, "samotnik")
    site.graded("ann", 60)
    marks.set_override(*lab, "samotnik", "ann", 75, "Agreed")
    assert (campus.send(), campus.send(), unsent(site)) == ([("ann", 60)], [], [])
    rubrics.release_marks(*lab, "samotnik")
    assert campus.send() == [("ann", 75)]


def test_a_score_is_out_of_the_total_of_the_version_that_graded_it(site, campus, lab, platform, write_problem):
    site.graded("ann", 60)
    files = {"secret/all/1.in": "1\n", "secret/all/1.ans": "2\n"}
    publishing.add_version(*lab, "samotnik", write_problem("[groups.all]\npoints = 10\n", files, base={}), publish=True)
    campus.send()
    marks.set_override(*lab, "samotnik", "ann", 7, "Agreed")
    campus.send()
    assert [(each["scoreGiven"], each["scoreMaximum"]) for each in platform.scores] == [(60, 100), (7, 10)]


@on_both_databases
@pytest.mark.parametrize("stalls_in", ["token", "call"])
def test_a_worker_that_outlasts_its_lease_puts_no_older_score_over_a_newer(
    site, campus, lab, platform, monkeypatch, stalls_in
):
    """Stalled in `token`, it sends nothing more. In `call`, its request is on its way, and has the earlier time."""
    campus.send()
    site.graded("ann", 10)
    step = getattr(calls.Service, stalls_in)

    def stalled(*arguments, **options):
        monkeypatch.setattr(calls.Service, stalls_in, step)
        site.graded("ann", 20)
        assert campus.send() == []
        change(site, update(CourseLink).values(leased_until=now()))
        assert campus.send() == [("ann", 20)]
        return step(*arguments, **options)

    monkeypatch.setattr(calls.Service, stalls_in, stalled)
    assert (campus.send(), campus.send(), unsent(site)) == ([("ann", 20)], [], [])
    assert sum(path.endswith("/scores") for path in platform.requests) == {"token": 1, "call": 2}[stalls_in]


def test_withheld_results_stay_withheld_and_a_hidden_assignment_keeps_its_grades(site, campus, lab):
    update_settings(*lab, "samotnik", {"results_on_hold": True})
    site.graded("ann", 60)
    assert (campus.send(), unsent(site)) == ([], [])
    for settings, sent in [
        ({"results_on_hold": False}, [("ann", 60)]),
        ({"hidden": True}, []),
        ({"hidden": False, "results_on_hold": True}, [("ann", None)]),
    ]:
        update_settings(*lab, "samotnik", settings)
        assert campus.send() == sent


def test_after_an_outage_only_the_newest_score_is_sent(site, campus, lab, platform):
    site.graded("ann", 10)
    campus.send()
    platform.is_down, waits = True, []
    site.graded("ann", 20)
    for _ in range(3):
        change(site, update(Grade).values(due_at=now()))
        campus.send()
        waits.append(site.db.scalar(select(Grade.due_at)) - now())
    assert waits[0] < timedelta(seconds=30) < waits[1] < timedelta(seconds=60) < waits[2]
    assert unsent(site)[0][:3] == ("ann", 20, "waiting")
    platform.is_down = False
    assert campus.send() == []
    site.graded("ann", 30)
    assert (campus.send(), unsent(site)) == ([("ann", 30)], [])


def test_a_refused_grade_says_why_and_holds_up_no_other(site, campus, lab, platform, visit):
    campus.launch("bob")
    platform.refusals["ann"] = "not enrolled"
    for login in ("ann", "bob.lis", "student1"):
        site.graded(login, 50)
    assert campus.send() == [("bob", 50)]
    assert [(login, state) for login, _, state, _ in unsent(site)] == [("ann", "refused"), ("student1", "waiting")]
    page = visit("ta1").get("/courses/lab/staff/lti").text
    assert "not enrolled" in page
    assert "not connected to the platform yet" in page
    platform.refusals.clear()
    deliveries.send_again(*lab)
    assert sorted(campus.send()) == [("ann", 50), ("bob", 50)]


def test_a_course_is_sent_by_one_worker_until_its_lease_ends(site, campus, lab):
    site.graded("ann", 10)
    change(site, update(CourseLink).values(leased_until=now() + timedelta(minutes=1)))
    assert campus.send() == []
    change(site, update(CourseLink).values(leased_until=now()))
    assert campus.send() == [("ann", 10)]


def test_columns_are_found_without_a_launch_and_forgotten_when_removed(site, campus, lab, platform):
    change(site, delete(LineItem))
    site.graded("ann", 10)
    platform.line_items = {2: "samotnik", 3: "no-such-assignment"}
    assert (campus.send(), platform.scores[0]["item"]) == ([("ann", 10)], 2)
    platform.line_items = {}
    deliveries.send_again(*lab)
    assert (campus.send(), unsent(site)) == ([], [])


def test_an_address_that_no_admin_registered_is_not_called(site, campus, lab, platform):
    # The very same server, under a name that was not registered.
    elsewhere = platform.line_item_url(1).replace("localhost", "127.0.0.1")
    change(site, update(LineItem).values(url=elsewhere))
    site.graded("ann", 10)
    assert campus.send() == []
    assert "is not among the addresses" in unsent(site)[0][3]


def test_a_worker_sends_by_itself(site, lab, platform, grading):
    site.graded("ann", 10)
    grading()
    give_up = time.monotonic() + 60
    while not platform.scores and time.monotonic() < give_up:
        time.sleep(0.1)
    assert platform.scores[0]["scoreGiven"] == 10


def test_the_key_survives_a_backup_and_only_its_public_half_is_served(site, campus, tmp_path):
    backups.back_up(site.settings, tmp_path / "backup")
    backups.restore(restored := Settings(data_dir=tmp_path / "restored"), tmp_path / "backup")
    served = site.client().get("/lti/keys").json()
    with open_database(restored) as database, database.session() as db:
        assert tool.public_keys(db) == served
    assert set(served["keys"][0]) == {"kty", "n", "e", "kid", "alg", "use"}


def test_a_person_and_a_course_can_be_deleted_with_what_was_sent(site, campus, lab):
    site.graded("ann", 10)
    campus.send()
    erasing.erase_person(site.db, OPERATOR, "ann", "ann")
    assert (campus.send(), site.db.scalars(select(Grade)).all()) == ([], [])
    tidying.delete_course(*lab, "lab")
    assert site.db.scalars(select(CourseLink)).all() == []
