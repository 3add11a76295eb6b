import pytest

from labjudge.services.access import OPERATOR
from labjudge.services.accounts.identity import Unconfirmed
from labjudge.services.accounts.links import create_link
from labjudge.services.accounts.users import add_admin, list_users
from tests.fixtures.databases import on_both_databases

PEOPLE = "/api/v1/courses/lab/people"
ANNA = {"name": "Anna Żak", "email": "anna@example.edu", "student_id": "00123"}


@pytest.fixture(autouse=True)
def anna(site):
    site.add("anna", course="other", **ANNA)


@on_both_databases
@pytest.mark.parametrize(
    "body",
    [
        {"login": "anna", "name": "Anna Kos", "role": "ta"},
        {"login": "anna", "email": "kos@example.edu"},
        {"login": "anna", "student_id": "124"},
        {"login": "new", "email": "ANNA@example.edu"},
        {"login": "new", "student_id": "123"},
    ],
)
def test_details_that_seem_to_be_another_persons_need_a_confirmation(site, body):
    before, ta = list_users(site.db, OPERATOR).items, site.client("ta1")
    refused = ta.post(PEOPLE, json=body)
    assert (refused.status_code, refused.json()["code"]) == (409, "accounts.unconfirmed")
    assert "Żak" not in refused.text
    assert "Anna Żak" in site.client("admin").post(PEOPLE, json=body).json()["detail"]
    assert list_users(site.db, OPERATOR).items == before
    assert ta.post(f"{PEOPLE}?confirm=true", json=body).status_code == 201


def test_the_same_details_spelt_otherwise_join_the_account(site):
    body = {"login": "Anna", "name": "ZAK anna", "email": "Anna@Example.edu", "student_id": "123"}
    assert site.client("ta1").post(PEOPLE, json=body).json()["name"] == "Anna Żak"


def test_an_account_made_with_a_login_alone_takes_the_typed_name(site):
    site.add("jan", course="other")
    assert site.client("admin").post(PEOPLE, json={"login": "jan", "name": "Jan Kos"}).json()["name"] == "Jan Kos"


def test_a_change_to_anothers_address_needs_a_confirmation(site):
    ta, body = site.client("ta1"), {"email": ANNA["email"]}
    assert ta.patch(f"{PEOPLE}/student1", json=body).status_code == 409
    assert ta.patch(f"{PEOPLE}/student1?confirm=true", json=body).status_code == 200
    assert ta.patch(f"{PEOPLE}/student1", json=body | {"name": "New"}).status_code == 200


def test_a_namesakes_login_does_not_make_them_an_admin(site):
    with pytest.raises(Unconfirmed, match="Anna Żak"):
        add_admin(site.db, OPERATOR, "anna", "Anna Kos")
    assert not site.actor("anna").admin


@pytest.mark.parametrize(("maker", "warned"), [("other_ta", True), ("admin", False)])
def test_a_link_that_joining_would_stop_is_announced(site, maker, warned):
    create_link(site.db, site.actor(maker), "other", "anna", "")
    ta = site.client("ta1")
    preview = ta.post("/api/v1/courses/lab/roster?dry_run=true", files={"file": ("a.csv", b"login\nanna\n")})
    assert ("one-time link" in preview.text) is warned
    assert ("one-time link" in ta.post(f"{PEOPLE}?warn=true", json={"login": "anna"}).json()["detail"]) is warned
