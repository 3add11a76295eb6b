from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import update

from labjudge.db.tables.base import now
from labjudge.db.tables.people import Credential, Role
from labjudge.domain.errors import Forbidden, NotFound, Refusal, Unauthenticated
from labjudge.services.access import OPERATOR
from labjudge.services.accounts.credentials import session_actor, token_actor
from labjudge.services.accounts.links import create_class_links, create_link, link_owner, redeem_link
from labjudge.services.accounts.signing_in import sign_in
from labjudge.services.accounts.tokens import create_token
from labjudge.services.accounts.users import add_admin
from labjudge.services.courses.people import update_person
from tests.fixtures.databases import on_both_databases
from tests.fixtures.site import PASSWORD

NEW = "a brand new password"


def link(site, login, by="ta1"):
    return create_link(site.db, site.actor(by), "lab", login, "http://testserver/").url.rpartition("/")[2]


def test_a_link_sets_the_password_once_and_shuts_out_whoever_had_the_old_one(site):
    session, secret = sign_in(site.db, "student1", PASSWORD, ""), link(site, "student1")
    assert link_owner(site.db, secret).login == "student1"
    with pytest.raises(Refusal, match="characters"):
        redeem_link(site.db, secret, "short")
    assert site.client().post("/api/v1/welcome", json={"secret": secret, "password": NEW}).json()["login"] == "student1"
    sign_in(site.db, "student1", NEW, "")
    with pytest.raises(NotFound):
        redeem_link(site.db, secret, NEW)
    for check, old in ((session_actor, session), (token_actor, site.tokens["student1"])):
        with pytest.raises(Unauthenticated):
            check(site.db, old)


def test_a_first_password_leaves_a_token_that_was_made_before_it(site):
    site.add("newcomer")
    token = create_token(site.db, OPERATOR, login="newcomer").token
    redeem_link(site.db, link(site, "newcomer"), NEW)
    assert token_actor(site.db, token).login == "newcomer"


@on_both_databases
def test_of_several_who_use_a_link_together_one_succeeds(site):
    secret = link(site, "student1")

    def use(_):
        with site.database.session() as db:
            try:
                return redeem_link(db, secret, NEW).login
            except NotFound:
                return None

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(use, range(4))).count("student1") == 1


@on_both_databases
@pytest.mark.parametrize("login", ["admin", "other_ta", "other_student"])
def test_enrolling_an_admin_or_another_courses_member_gives_a_ta_no_hold_on_the_account(site, login):
    ta = site.client("ta1")
    added = ta.post("/api/v1/courses/lab/people", json={"login": login, "email": "ta@example.org"})
    assert (added.status_code, added.json()["email"]) == (201, None)
    with pytest.raises(Forbidden):
        link(site, login)
    assert ta.patch(f"/api/v1/courses/lab/people/{login}", json={"email": "ta@example.org"}).status_code == 403
    made = create_class_links(site.db, site.actor("ta1"), "lab", "", everyone=True)
    assert ([each.login for each in made.links], made.skipped) == (["student1", "student2"], [login])
    assert link_owner(site.db, link(site, login, by="admin")).login == login


def expire(site):
    with site.db.writing():
        site.db.execute(update(Credential).values(expires_at=now()))


CHANGES = {
    "its user becomes an admin": lambda site: add_admin(site.db, OPERATOR, "student1"),
    "its user joins another course": lambda site: site.add("student1", Role.TA, "other"),
    "its maker leaves": lambda site: update_person(site.db, OPERATOR, "lab", "ta1", {"active": False}),
    "a newer one is made": lambda site: link(site, "student1"),
    "it expires": expire,
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_link_stops_working_when(site, change):
    secret = link(site, "student1")
    CHANGES[change](site)
    with pytest.raises(NotFound):
        redeem_link(site.db, secret, NEW)


def test_an_account_that_a_ta_could_enter_does_not_become_an_admins_with_that_password(site):
    site.add("professor")
    token = create_token(site.db, redeem_link(site.db, link(site, "professor"), NEW)).token
    assert not add_admin(site.db, OPERATOR, "professor").has_password
    with pytest.raises(Unauthenticated):
        token_actor(site.db, token)


def test_an_account_that_a_ta_could_enter_does_not_teach_another_course_with_that_password(site):
    site.add("future_ta")
    redeem_link(site.db, link(site, "future_ta"), NEW)
    people, other_ta = "/api/v1/courses/other/people", site.client("other_ta")
    assert other_ta.post(people, json={"login": "future_ta", "role": "ta"}).status_code == 403
    assert other_ta.post(people, json={"login": "future_ta"}).json()["has_password"]
    assert other_ta.patch(f"{people}/future_ta", json={"role": "ta"}).status_code == 403
    assert not site.client("admin").patch(f"{people}/future_ta", json={"role": "ta"}).json()["has_password"]


@pytest.mark.parametrize("site_settings", [{"public_url": "https://judge.example.org/"}])
def test_a_class_gets_links_for_those_without_a_password_at_the_public_address(site):
    for login, group in (("new_a", "A"), ("new_b", "B"), ("gone", "A")):
        site.add(login, lab_group=group)
    update_person(site.db, OPERATOR, "lab", "gone", {"active": False})
    (only,) = create_class_links(site.db, site.actor("ta1"), "lab", "http://testserver/", lab_group="A").links
    assert (only.login, only.url.rpartition("/")[0]) == ("new_a", "https://judge.example.org/welcome")
