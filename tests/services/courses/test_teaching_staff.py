import pytest

from labjudge.services.accounts.links import redeem_link
from tests.fixtures.databases import on_both_databases
from tests.fixtures.site import PASSWORD

COURSE = "/api/v1/courses/lab"
PEOPLE = f"{COURSE}/people"


@pytest.fixture
def lead(site):
    """ta1 leads the course, which confines ta2 to the group A."""
    site.add("ta2", "ta")
    lead = site.client("ta1")
    assert lead.patch(f"{PEOPLE}/ta1", json={"lead": True}).json()["lead"]
    assert lead.patch(f"{PEOPLE}/ta2", json={"taught_groups": ["a"]}).json()["taught_groups"] == ["A"]
    assert lead.patch(COURSE, json={"ta_access": "own_groups"}).json()["manages"]
    return lead


def scored(client, **params):
    return [row["user"] for row in client.get(f"{COURSE}/scores", params=params).json()["items"]]


@on_both_databases
def test_a_confined_ta_has_the_students_who_are_in_their_groups_now(site, lead):
    ta, work = site.client("ta2"), f"/api/v1/submissions/{site.graded('student1')}"
    assert (scored(ta), scored(ta, lab_group="B"), ta.get(work).status_code) == (["student1"], [], 200)
    lead.patch(f"{PEOPLE}/student1", json={"lab_group": "B"})
    assert (scored(ta), ta.get(work).status_code) == ([], 404)
    assert scored(lead) == ["student1", "student2"]


@on_both_databases
def test_a_ta_follows_a_group_that_is_renamed_or_merged(site, lead):
    first, second = (each["id"] for each in lead.get(f"{COURSE}/lab-groups").json()["items"])
    lead.patch(f"{COURSE}/lab-groups/{first}", json={"name": "Monday"})
    assert scored(site.client("ta2")) == ["student1"]
    lead.post(f"{COURSE}/lab-groups/{first}/merge", json={"into": second})
    assert lead.get(f"{PEOPLE}/ta2").json()["taught_groups"] == ["B"]


def test_a_confined_ta_with_no_group_has_no_students(site, lead):
    lead.patch(f"{PEOPLE}/ta2", json={"taught_groups": []})
    assert scored(site.client("ta2")) == []


def test_being_tied_to_a_group_narrows_the_api_only_on_request(site, lead):
    lead.patch(COURSE, json={"ta_access": "all_students"})
    ta = site.client("ta2")
    assert (scored(ta), scored(ta, lab_group="@mine")) == (["student1", "student2"], ["student1"])


@pytest.mark.parametrize("access", ["all_students", "own_groups"])
def test_a_limited_ta_cannot_lift_their_limits_or_enter_a_leads_account(site, lead, access):
    lead.patch(f"{PEOPLE}/ta1", json={"lab_group": "A"})
    lead.patch(COURSE, json={"ta_access": access})
    ta = site.client("ta2")
    assert ta.patch(f"{PEOPLE}/ta2", json={"lead": True}).status_code == 403
    assert ta.patch(COURSE, json={"ta_access": "everything"}).status_code == 403
    assert ta.post(f"{PEOPLE}/ta1/link").status_code in (403, 404)
    redeem_link(site.db, ta.post(f"{PEOPLE}/student1/link").json()["url"].rpartition("/")[2], PASSWORD)
    assert not lead.patch(f"{PEOPLE}/student1", json={"role": "ta", "lead": True}).json()["has_password"]


def test_nobody_limits_themself_by_a_slip(site):
    ta = site.client("ta1")
    assert ta.patch(COURSE, json={"ta_access": "own_groups"}).status_code == 409
    ta.patch(f"{PEOPLE}/ta1", json={"lead": True})
    assert ta.patch(COURSE, json={"ta_access": "own_groups"}).status_code == 200
    assert ta.patch(f"{PEOPLE}/ta1", json={"lead": False}).status_code == 409


def test_only_a_ta_has_duties_and_only_in_groups_that_exist(lead):
    for login, changes in (("student1", {"lead": True}), ("ta2", {"taught_groups": ["Z"]})):
        assert lead.patch(f"{PEOPLE}/{login}", json=changes).status_code == 422
    assert lead.patch(f"{PEOPLE}/ta2", json={"role": "student"}).json()["taught_groups"] == []
    last = lead.get(f"{COURSE}/audit").json()["items"][0]
    assert last["details"]["taught_groups"] == {"from": ["A"], "to": []}
