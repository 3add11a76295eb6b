import re

from labjudge.services.access import OPERATOR
from labjudge.services.courses.people import get_person
from tests.web.pages.staff.reading import HOME, fields, rows

PEOPLE = f"{HOME}/people"
TYPED = {"name": "Żaneta Próbna", "email": "z@example.edu", "student_id": "007", "lab_group": "B", "role": "student"}


def test_a_person_is_added_moved_deactivated_and_brought_back(site, visit):
    ta, own = visit("ta1"), f"{HOME}/students/%C5%BCa%2Bp%40x"
    added = ta.post(PEOPLE, TYPED | {"login": "Ża+p@x"}, follow_redirects=True)
    ta.post(own, fields(added, own) | {"lab_group": "A"})
    person = get_person(site.db, OPERATOR, "lab", "ża+p@x")
    assert (person.name, person.student_id, person.lab_group) == ("Żaneta Próbna", "007", "A")
    for active, listed in (("", False), ("true", True)):
        ta.post(f"{PEOPLE}/%C5%BCa%2Bp%40x/active", {"active": active})
        assert ("Żaneta" in str(rows(ta.get(f"{HOME}/scores")))) is listed
        assert ("Deactivated" in rows(ta.get(f"{PEOPLE}?search=zaneta"))[0]) is not listed


def test_a_refused_person_keeps_what_was_typed(visit):
    ta, own = visit("ta1"), f"{HOME}/students/student1"
    for action, typed, status in ((PEOPLE, TYPED | {"login": "student2"}, 409), (own, TYPED | {"email": "z"}, 422)):
        refused = ta.post(action, typed)
        assert (refused.status_code, 'role="alert"' in refused.text) == (status, True)
        assert fields(refused, action) == typed | {"csrf_token": ta.token}


def test_a_ta_is_told_why_they_cannot_deactivate_themselves(visit):
    refused = visit("ta1").post(f"{PEOPLE}/ta1/active")
    assert (refused.status_code, 'role="alert"' in refused.text) == (409, True)


def test_a_one_time_link_is_shown_once_and_never_cached(visit):
    ta = visit("ta1")
    shown = ta.post(f"{PEOPLE}/student1/link")
    [link] = re.findall(r"/welcome/[\w-]+", shown.text)
    assert "no-store" in shown.headers["cache-control"]
    assert "student1" in visit().get(link).text
    assert link not in ta.get(f"{HOME}/students/student1").text


def test_the_sheet_of_links_is_for_those_without_a_password_unless_all_are_asked_for(site, visit):
    ta, action = visit("ta1"), f"{HOME}/exports/links"
    assert ta.post(action, {"format": "csv"}).status_code == 409
    site.add("new", lab_group="A")
    assert ta.post(action, {"format": "csv"}).text.count("/welcome/") == 1
    assert ta.post(action, {"format": "csv", "group": "A", "everyone": "true"}).text.count("/welcome/") == 2
