"""Launches as the independent platform makes them, and as a stand-in spoils them."""

import time

import jwt
import pytest
from sqlalchemy import func, select

from labjudge.db.tables.campus import Identity
from labjudge.db.tables.people import Role
from labjudge.services.access import OPERATOR
from labjudge.services.campus import id_tokens
from labjudge.services.campus.lti import vocabulary
from labjudge.services.campus.lti.vocabulary import CLAIM
from labjudge.services.courses.people import list_people, update_person
from tests.services.campus.lti.platform import ROLE, key_pair

ASSIGNMENT = "/courses/lab/assignments/samotnik"


def who_is(visitor):
    page = visitor.get("/account")
    return page.text.partition('data-user="')[2].partition('"')[0] if page.status_code == 200 else None


def logins(site):
    return {person.login for person in list_people(site.db, OPERATOR, "lab").items}


def test_a_launch_enrols_a_student_once_and_signs_them_in(site, campus, visit):
    before = logins(site)
    for visitor in (visit(), visit("student2")):
        assert campus.launch("ann", visitor).headers["location"] == ASSIGNMENT
        assert who_is(visitor) == "ann"
    assert logins(site) - before == {"ann"}
    assert "Connected to another system" in visit("ta1").get("/courses/lab/staff/audit").text


def test_each_flawed_token_is_refused_for_its_flaw(site, campus, visit):
    flaws = [
        ({}, "another", "RS256", "not signed"),
        ({}, None, "none", "not signed"),
        ({}, None, "HS256", "not signed"),
        ({"aud": "another", "azp": "another"}, "first", "RS256", "another client"),
        ({"aud": ["tool", "another"], "azp": "another"}, "first", "RS256", "another client"),
        ({"iss": "https://another.example"}, "first", "RS256", "another issuer"),
        ({"nonce": "another"}, "first", "RS256", "another sign-in"),
        ({"exp": time.time() - 120}, "first", "RS256", "expired"),
        ({"exp": None}, "first", "RS256", "expired"),
        ({"iat": time.time() + 3600}, "first", "RS256", "not valid yet"),
        ({"sub": ""}, "first", "RS256", "names nobody"),
        ({CLAIM + "deployment_id": "8"}, "first", "RS256", "deployment ID “8”"),
        ({CLAIM + "version": "1.1"}, "first", "RS256", "version"),
        ({CLAIM + "context": None}, "first", "RS256", "context"),
        ({CLAIM + "context": {"id": "c2"}}, "first", "RS256", "not linked"),
        ({CLAIM + "message_type": "Other"}, "first", "RS256", "message_type"),
        ({CLAIM + "roles": [ROLE + "Mentor"]}, "first", "RS256", "Your role"),
    ]
    visitor = visit()

    def launch(changes, key, algorithm):
        form = campus.begin(visitor, "ann")
        claims = jwt.decode(form["id_token"], options={"verify_signature": False}) | changes
        secret = key_pair(key)[0] if key else None if algorithm == "none" else "a shared secret" * 3
        return campus.finish(visitor, form | {"id_token": jwt.encode(claims, secret, algorithm)})

    for *flaw, words in flaws:
        reply = launch(*flaw)
        assert (reply.status_code in (403, 422), words in reply.text) == (True, True), words
    assert (who_is(visitor), site.db.scalar(select(func.count()).select_from(Identity))) == (None, 0)
    assert launch({}, "first", "RS256").status_code == 303


def test_a_launch_works_once_and_only_in_the_browser_that_began_it(campus, visit):
    own, victim = visit(), visit()
    assert campus.finish(victim, campus.begin(own, "ann")).status_code == 403
    form = campus.begin(own, "ann")
    entered = campus.finish(own, form)
    assert entered.status_code == 303
    assert campus.finish(own, form).status_code == own.get(entered.url.path).status_code == 403
    assert "another sign-in" in campus.finish(own, campus.begin(own, "ann") | {"id_token": form["id_token"]}).text
    assert who_is(victim) is None


def test_keys_may_rotate_and_known_ones_outlast_an_outage(campus, platform, monkeypatch):
    platform.key = "another"
    assert campus.launch("ann").status_code == 303
    monkeypatch.setattr(id_tokens, "KEYS_FRESH_SECONDS", 0)
    monkeypatch.setattr(id_tokens, "REFETCH_SECONDS", 0)
    platform.is_down = True
    assert campus.launch("ann").status_code == 303
    platform.key = "first"
    assert "status 503" in campus.launch("ann").text


def test_an_address_finds_a_student_only_while_they_are_this_courses_alone(site, campus, visit):
    update_person(site.db, OPERATOR, "lab", "student1", {"email": "Ann@uni.example"})
    campus.launch("ann", visitor := visit())
    assert who_is(visitor) == "student1"
    site.add("student1", course="other", confirm=True)
    assert (who_is(visitor), "cannot open it" in campus.launch("ann").text) == (None, True)


@pytest.mark.parametrize(("login", "course"), [("ta1", "lab"), ("other_student", "other"), ("student1", "lab")])
def test_any_other_account_is_connected_only_by_someone_signed_in_to_it(site, campus, visit, login, course):
    site.add("student1", course="other", confirm=True)
    update_person(site.db, OPERATOR, course, login, {"email": "ann@uni.example"})
    for visitor, stays in ((visit(), None), (visit("student2"), "student2")):
        page = campus.launch("ann", visitor)
        assert ("cannot open it" in page.text, who_is(visitor)) == (True, stays)
    assert "cannot open it" in visitor.post(page.url.path).text
    page = campus.launch("ann", owner := visit(login))
    assert owner.post(page.url.path).headers["location"] == ASSIGNMENT
    campus.launch("ann", later := visit())
    assert who_is(later) == (None if login == "ta1" else login)


def test_a_student_number_alone_opens_nothing(site, campus, platform, visit):
    update_person(site.db, OPERATOR, "lab", "student1", {"student_id": "00123"})
    platform.extra_claims = {CLAIM + "lis": {"person_sourcedid": "123"}}
    assert "cannot open it" in campus.launch("bob", visitor := visit()).text
    assert who_is(visitor) is None


def test_a_launch_stops_opening_an_account_that_became_staff_or_was_deactivated(site, campus, visit):
    campus.launch("ann", earlier := visit())
    campus.launch("bob")
    site.add("ann", Role.TA, "other")
    update_person(site.db, OPERATOR, "lab", "bob.lis", {"active": False})
    assert "cannot open it" in campus.launch("ann").text
    assert "deactivated" in campus.launch("bob").text
    assert who_is(earlier) is None


def test_a_teacher_is_not_signed_in_and_links_only_a_course_of_their_own(campus, visit):
    assert campus.launch("teacher", visitor := visit()).headers["location"] == ASSIGNMENT
    assert who_is(visitor) is None
    assert "Your role" in campus.launch("ann", hint="choose").text
    visit("ta1").post("/courses/lab/staff/lti/unlink")
    assert [campus.link(login).status_code for login in ("student1", "other_ta", "ta1")] == [403, 404, 303]


def test_a_disconnected_student_is_signed_out(campus, visit):
    campus.launch("ann", visitor := visit())
    assert visit("ta1").post("/courses/lab/staff/lti/disconnect", {"login": "ann"}).status_code == 303
    assert who_is(visitor) is None


def test_only_roles_in_the_course_count():
    elsewhere = "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"
    assistant = ROLE[:-1] + "/Instructor#TeachingAssistant"
    assert vocabulary.is_student([ROLE + "Learner", elsewhere])
    assert not vocabulary.is_teacher([elsewhere])
    assert not vocabulary.is_student(["Learner", assistant])
