from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from labjudge.db.tables.people import Role
from labjudge.domain.errors import Conflict, Refusal
from labjudge.services import names
from labjudge.services.access import OPERATOR
from labjudge.services.accounts.users import add_admin, list_users, remove_admin
from labjudge.services.courses.courses import create_course, list_courses, update_course
from labjudge.services.courses.people import add_person, get_person, lab_groups, list_people, update_person
from tests.fixtures.databases import on_both_databases


@on_both_databases
def test_a_login_is_one_whatever_its_case_and_a_student_number_keeps_its_zeros(site):
    site.add("Łucja.Nowak", name="  Łucja   Nowak ", student_id="00123", lab_group="C")
    person = get_person(site.db, OPERATOR, "LAB", "łucja.NOWAK")
    assert (person.login, person.name, person.student_id) == ("łucja.nowak", "Łucja Nowak", "00123")
    assert lab_groups(site.db, OPERATOR, "lab") == ["A", "B", "C"]
    with pytest.raises(Conflict, match="already in"):
        site.add("ŁUCJA.NOWAK")
    with pytest.raises(Conflict, match="already belongs"):
        site.add("jan", student_id="00123")


@on_both_databases
def test_people_who_are_added_together_cannot_share_a_student_number(site):
    def add(number):
        with site.database.session() as db, suppress(Conflict):
            add_person(db, OPERATOR, "lab", f"new{number}", student_id="007")

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(add, range(8)))
    assert [each.student_id for each in list_people(site.db, OPERATOR, "lab").items].count("007") == 1


def test_a_person_who_is_refused_leaves_no_account(site):
    before = list_users(site.db, OPERATOR).total
    for login, details in [
        ("", {}),
        ("a b", {}),
        ("a/b", {}),
        ("x" * (names.MAX_LOGIN + 1), {}),
        ("jan", {"role": Role.ADMIN}),
        ("jan", {"email": "jan at home"}),
        ("jan", {"name": "x" * 10**6}),
        ("jan", {"lab_group": "a\0"}),
    ]:
        with pytest.raises(Refusal):
            site.add(login, **details)
    assert list_users(site.db, OPERATOR).total == before
    site.add("x" * names.MAX_LOGIN, name="x" * names.MAX_LINE)


def test_whoever_is_deactivated_loses_the_course_at_once_but_stays_listed(site):
    submission = site.submit("student1")
    update_person(site.db, site.actor("ta1"), "lab", "student1", {"active": False})
    student = site.client("student1")
    assert student.get(f"/api/v1/submissions/{submission}").status_code == 404
    assert student.get("/api/v1/courses").json()["items"] == []
    assert [each.login for each in list_people(site.db, OPERATOR, "lab").items if not each.active] == ["student1"]


@pytest.mark.parametrize("changes", [{"active": False}, {"role": Role.STUDENT}])
def test_a_ta_cannot_lock_themself_out(site, changes):
    with pytest.raises(Conflict):
        update_person(site.db, site.actor("ta1"), "lab", "ta1", changes)
    assert Role.TA in site.actor("ta1").roles.values()


@on_both_databases
def test_a_site_keeps_its_last_admin(site):
    with pytest.raises(Conflict, match="only admin"):
        remove_admin(site.db, OPERATOR, "admin")
    add_admin(site.db, OPERATOR, "ta1")
    assert not remove_admin(site.db, OPERATOR, "admin").admin


def test_a_course_has_a_free_name_and_a_real_time_zone(site):
    assert create_course(site.db, OPERATOR, "Algo", time_zone="asia/tokyo").time_zone == "Asia/Tokyo"
    with pytest.raises(Conflict):
        create_course(site.db, OPERATOR, "algo")
    with pytest.raises(Refusal, match="not a time zone"):
        update_course(site.db, OPERATOR, "algo", {"time_zone": "Europe/Atlantis"})
    assert [course.slug for course in list_courses(site.db, site.actor("ta1")).items] == ["lab"]
