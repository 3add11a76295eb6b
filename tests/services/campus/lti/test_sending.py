import time
from datetime import timedelta

import pytest
from sqlalchemy import delete, select, update

from labjudge.db.database import open_database
from labjudge.db.tables.base import now
from labjudge.db.tables.lti import CourseLink, Grade, LineItem
from labjudge.domain.settings import Settings
from labjudge.services.access import OPERATOR
from labjudge.services.assignments.assignment_settings import update_settings
from labjudge.services.campus.lti import deliveries, tool
from labjudge.services.lifecycle import erasing, tidying
from labjudge.services.scores import marks
from labjudge.services.site import backups
from tests.fixtures.databases import on_both_databases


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
