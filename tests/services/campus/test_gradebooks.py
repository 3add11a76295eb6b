import pytest
from sqlalchemy import update

from labjudge.db.tables.base import now
from labjudge.db.tables.courses import Assignment
from labjudge.services.access import OPERATOR
from labjudge.services.courses import people


def export(site, gradebook, **query):
    query |= {"gradebook": gradebook}
    return site.client("ta1").get("/api/v1/courses/lab/exports/gradebook", params=query)


def lines(reply):
    return reply.content.decode("utf-8-sig").splitlines()


def change(site, which, **values):
    with site.db.writing():
        site.db.execute(update(Assignment).where(which).values(**values))


@pytest.fixture(autouse=True)
def one_score(site):
    details = {"student_id": "001234", "email": "zo@uni.example", "name": "=Żaneta, Points Possible"}
    people.update_person(site.db, OPERATOR, "lab", "student1", details)
    site.graded("student1", 62.5)
    change(site, Assignment.slug != "samotnik", hidden=True)


@pytest.mark.parametrize("lang", ["en", "pl"])
def test_moodle_gets_plain_identifiers_that_are_never_empty(site, lang):
    assert lines(export(site, "moodle", lang=lang)) == [
        "Username,ID number,Email address,Full name,samotnik",
        'student1,001234,zo@uni.example,"\'=Żaneta, Points Possible",62.5',
        "student2,(none for student2),(none for student2),Student2,-",
    ]


def test_moodle_is_not_offered_an_identifier_that_nobody_has(site):
    assert lines(export(site, "moodle", lab_group="B")) == ["Username,Full name,samotnik", "student2,Student2,-"]


def test_canvas_gets_its_own_header_and_no_name_that_it_could_mistake(site):
    assert lines(export(site, "canvas", lang="pl")) == [
        "Student,ID,SIS User ID,SIS Login ID,Section,samotnik",
        "Points Possible,,,,,100",
        '"\'=Żaneta, points possible (student1)",,001234,student1,A,62.5',
        "Student2 (student2),,,student2,B,",
    ]


def test_a_hidden_assignment_with_scores_is_still_exported(site):
    change(site, Assignment.slug == "samotnik", hidden=True)
    assert lines(export(site, "moodle"))[1].endswith(",62.5")


@pytest.mark.parametrize("setting", [{"results_on_hold": True}, {"marks_kept_since": now()}])
def test_what_students_may_not_see_yet_is_left_out_and_the_page_says_so(site, visit, setting):
    change(site, Assignment.slug == "samotnik", **setting)
    assert export(site, "canvas").status_code == 409
    change(site, Assignment.slug == "hanoi", hidden=False)
    assert lines(export(site, "canvas"))[0].endswith("Section,hanoi")
    assert "are released: samotnik." in visit("ta1").get("/courses/lab/staff/scores").text
