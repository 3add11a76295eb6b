import html
import re

import pytest
from sqlalchemy import func, select

from labjudge.db.database import open_database
from labjudge.db.tables.campus import IdentityKind
from labjudge.db.tables.people import Role, User
from labjudge.domain.settings import Settings
from labjudge.services.access import OPERATOR
from labjudge.services.accounts import links, tokens, users
from labjudge.services.campus.identities import Issuer
from labjudge.services.courses import people, roster
from labjudge.services.site import backups
from tests.fixtures.databases import on_both_databases
from tests.fixtures.sign_on import CLIENT_SECRET, sign_on_settings
from tests.fixtures.site import PASSWORD

BY_LOGIN = {"oidc_claim": "preferred_username", "oidc_match": "login"}
BY_NUMBER = {"oidc_claim": "album", "oidc_match": "student_id"}
TYPED = "typed@uni.example"


@pytest.fixture
def more_settings():
    return {}


@pytest.fixture
def site_settings(oidc_stand_in, more_settings):
    return sign_on_settings(oidc_stand_in.issuer) | more_settings


def verified(email):
    return {"email": email, "email_verified": True}


def change(site, by, login, **changes):
    people.update_person(site.db, site.actor(by), "lab", login, changes, confirm=True)


def import_list(site, by, course, login, email=""):
    content = f"login,name,email\n{login},{login.title()},{email}\n".encode()
    roster.import_roster(site.db, site.actor(by), course, "list.csv", content)


def test_the_first_sign_in_goes_by_address_and_later_ones_by_subject(site, sign_on):
    import_list(site, "ta1", "lab", "ann", TYPED)
    assert sign_on(**verified(TYPED)).login() == "ann"
    change(site, "ta1", "student1", email="new@uni.example")
    assert sign_on(**verified("new@uni.example")).login() == "ann"
    assert "connected to another" in sign_on(sub="s2", **verified(TYPED)).reply.text


def test_a_stranger_gets_a_page_and_no_account(site, sign_on):
    change(site, "ta1", "student1", email=TYPED, active=False)
    before = site.db.scalar(select(func.count(User.id)))
    for email in ("eve@uni.example", TYPED):
        reply = sign_on(**verified(email)).reply
        assert reply.status_code == 403 and f"{email}, which is on no class list" in reply.text
    assert site.db.scalar(select(func.count(User.id))) == before


def test_an_address_must_be_verified_and_one_persons(site, sign_on):
    change(site, "admin", "student1", email="k@uni.example")
    for claims in ({}, {"email_verified": False}, {"email_verified": "false"}, {"xms_edov": False}):
        assert sign_on(email="k@uni.example", **claims).login() is None
    assert sign_on(**verified("\N{KELVIN SIGN}@uni.example")).login() is None
    change(site, "admin", "student2", email="K@uni.example")
    assert "More than one" in sign_on(**verified("k@uni.example")).reply.text
    change(site, "admin", "student2", email=None)
    assert sign_on(email="k@uni.example", xms_edov=True).login() == "student1"


GAINS = {
    "ta": lambda site: change(site, "admin", "student1", role=Role.TA, email=TYPED),
    "admin": lambda site: users.add_admin(site.db, OPERATOR, "student1"),
    "ta elsewhere": lambda site: site.add("student1", Role.TA, "other"),
    "added elsewhere": lambda site: site.add("student1", course="other"),
    "listed elsewhere": lambda site: import_list(site, "other_ta", "other", "student1"),
}


@pytest.mark.parametrize("gain", GAINS)
def test_an_address_that_a_ta_typed_stops_working_when_the_account_reaches_further(site, sign_on, gain):
    change(site, "ta1", "student1", email=TYPED)
    earlier = sign_on(**verified(TYPED))
    assert earlier.login() == "student1"
    token = tokens.create_token(site.db, site.actor("student1")).token
    GAINS[gain](site)
    assert earlier.login() is None
    assert site.client().get("/api/v1/courses", headers={"Authorization": f"Bearer {token}"}).status_code == 401
    assert "is not confirmed" in sign_on(**verified(TYPED)).reply.text


def test_a_student_whom_both_courses_list_with_the_address_stays_signed_in(site, sign_on):
    import_list(site, "ta1", "lab", "ann", TYPED)
    earlier = sign_on(**verified(TYPED))
    import_list(site, "other_ta", "other", "ann", TYPED)
    assert earlier.login() == sign_on().login() == "ann"


def test_staff_are_found_only_by_an_address_from_an_admin(site, sign_on):
    site.add("ta2", Role.TA, email="ta2@uni.example")
    change(site, "ta1", "ta2", email=TYPED)
    import_list(site, "admin", "lab", "ta2", TYPED)
    assert sign_on(**verified(TYPED)).login() is None
    change(site, "admin", "ta2", email="ta2@uni.example")
    assert sign_on(**verified("ta2@uni.example")).login() == "ta2"
    users.add_admin(site.db, OPERATOR, "boss", email="boss@uni.example")
    assert sign_on(sub="s2", **verified("boss@uni.example")).login() == "boss"


@on_both_databases
@pytest.mark.parametrize("more_settings", [BY_NUMBER])
def test_a_student_number_finds_no_staff_and_no_student_of_another_course(site, sign_on):
    for number, login in enumerate(("admin", "other_ta", "other_student"), 1):
        people.add_person(site.db, site.actor("ta1"), "lab", login, student_id=str(number))
        assert "is not confirmed" in sign_on(album=str(number)).reply.text
    change(site, "ta1", "student1", student_id="001234")
    assert sign_on(album="0").login() is None
    assert sign_on(album=[1234]).login() == "student1"


@pytest.mark.parametrize("more_settings", [BY_LOGIN])
def test_a_login_finds_anyone_but_an_admin(sign_on):
    assert sign_on(preferred_username="admin").login() is None
    assert sign_on(preferred_username="TA1").login() == "ta1"


@pytest.mark.parametrize("more_settings", [{"oidc_claim": "upn"}])
def test_an_address_in_a_claim_that_the_operator_names_is_believed(site, sign_on):
    change(site, "ta1", "student1", email=TYPED)
    assert sign_on(upn="eve@uni.example", **verified(TYPED)).login() is None
    assert sign_on(upn=TYPED).login() == "student1"


def test_a_connection_survives_a_backup_that_holds_no_secret(site, sign_on, oidc_stand_in, tmp_path):
    change(site, "ta1", "student1", email=TYPED)
    sign_on(**verified(TYPED))
    file, elsewhere = tmp_path / "backup.db", Settings(data_dir=tmp_path / "restored")
    backups.back_up(site.settings, file)
    assert CLIENT_SECRET.encode() not in file.read_bytes()
    backups.restore(elsewhere, file)
    with open_database(elsewhere) as database, database.session() as db:
        user = Issuer(IdentityKind.OIDC, oidc_stand_in.issuer).user_of(db, "s1")
        assert (user.login, user.sign_on_detail) == ("student1", TYPED)


def welcome(site, by, login):
    return links.create_link(site.db, site.actor(by), "lab", login, "").url


def follow(link, visit, sign_on, **claims):
    visitor = visit()
    start = html.unescape(re.search(r'href="([^"]*/oidc\?seen=[^"]*)"', visitor.get(link).text)[1])
    assert visit().get(start).headers["location"] == link
    return sign_on(start, visitor, **claims)


@on_both_databases
def test_a_one_time_link_connects_an_account_in_place_of_the_wrong_one(site, visit, sign_on):
    change(site, "ta1", "student1", email=TYPED)
    wrong = sign_on(sub="wrong", **verified(TYPED))
    link = welcome(site, "ta1", "student1")
    right = follow(link, visit, sign_on, sub="right")
    assert (wrong.login(), right.login(), sign_on(sub="right").login()) == (None, "student1", "student1")
    assert visit().get(link).status_code == 404
    site.add("student1", course="other")
    assert sign_on(sub="right").login() is None


def test_a_link_is_not_used_up_by_someone_who_has_an_account(site, visit, sign_on):
    assert follow(welcome(site, "admin", "ta1"), visit, sign_on).login() == "ta1"
    link = welcome(site, "ta1", "student1")
    assert "already connected" in follow(link, visit, sign_on).reply.text
    assert follow(link, visit, sign_on, sub="s2").login() == "student1"


@pytest.mark.parametrize("more_settings", [{"passwords": "admins"}])
def test_passwords_can_be_for_admins_only(site, visit):
    assert visit().post("/sign-in", {"login": "admin", "password": PASSWORD}).status_code == 303
    assert "only admins have" in visit().post("/sign-in", {"login": "ta1", "password": PASSWORD}).text
    link = welcome(site, "ta1", "student1")
    assert 'type="password"' not in visit().get(link).text + visit("student1").get("/account").text
    assert visit().post(link, {"password": PASSWORD, "repeated": PASSWORD}).status_code == 403
