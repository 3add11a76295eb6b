from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select

from labjudge.db.tables.audit import AuditEntry
from labjudge.db.tables.people import Membership, User
from labjudge.domain.errors import Forbidden, NotFound, Refusal
from labjudge.services.access import OPERATOR
from labjudge.services.courses import people
from labjudge.services.courses.classlist.students import UnclearList
from labjudge.services.courses.roster import FieldChange, import_roster
from tests.fixtures.databases import on_both_databases

HEADER = "login,name,email,student_id,group\n"
ANNA = HEADER + "anna,Anna Nowak,anna@example.edu,001234,A\n"


def imported(site, text, by="ta1", course="lab", **options):
    return import_roster(site.db, site.actor(by), course, "list.csv", text.encode(), **options)


def logins(result):
    return [(student.login, student.change) for student in result.students]


def everything(site):
    with site.database.session() as db:
        return [sorted(map(str, db.execute(select(table.__table__)))) for table in (User, Membership, AuditEntry)]


def person(site, login, course="lab"):
    with site.database.session() as db:
        found = people.get_person(db, OPERATOR, course, login)
    return found.name, found.email, found.student_id, found.lab_group, found.role, found.active


@on_both_databases
def test_a_preview_shows_what_the_import_then_stores(site):
    before = everything(site)
    preview = imported(site, ANNA, dry_run=True)
    assert everything(site) == before
    assert imported(site, ANNA).students == preview.students
    assert person(site, "anna") == ("Anna Nowak", "anna@example.edu", "001234", "A", "student", True)
    assert preview.not_listed == ["student1", "student2"]


@on_both_databases
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("name,email\nJan Kos,jan@a.example\nJan Lis,jan@b.example\nEwa Bem,ta1@a.example\n", "jan jan.lis ewa.bem"),
        ("name,album\nJan Kos,0123\nJan Kos,124\nEwa Bem,123\n", "0123 124 123"),
        ("name\nŁucja Żółć\nLucja Zolc\n=1+1\n+++ x\n", "lucja.zolc lucja.zolc-2 1.1 x"),
        ("login,email\n,jan@a.example\njan,\n", "jan-2 jan"),
    ],
)
def test_missing_logins_are_made_and_importing_twice_changes_nothing(site, text, expected):
    assert logins(imported(site, text)) == [(login, "new") for login in expected.split()]
    before = everything(site)
    assert logins(imported(site, text)) == [(login, "unchanged") for login in expected.split()]
    assert everything(site) == before


@on_both_databases
def test_two_imports_at_once_add_each_student_once(site):
    text = "name\n" + "".join(f"Student {number}\n" for number in range(200))

    def changes(_):
        with site.database.session() as db:
            return {each.change for each in import_roster(db, OPERATOR, "lab", "list.csv", text.encode()).students}

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(changes, range(2)), key=min) == [{"new"}, {"unchanged"}]


def test_a_later_list_updates_what_it_says_and_keeps_the_rest(site):
    imported(site, ANNA)
    (anna,) = imported(site, "Imię;Nazwisko;Nr albumu;Grupa\nAnna;Kos;001234;B\n").students
    assert anna.changes == {"name": FieldChange("Anna Nowak", "Anna Kos"), "lab_group": FieldChange("A", "B")}
    assert person(site, "anna")[:4] == ("Anna Kos", "anna@example.edu", "001234", "B")


def test_a_list_that_lost_its_leading_zeros_finds_the_same_student(site):
    imported(site, ANNA)
    assert logins(imported(site, "name,album\nAnna Nowak,1234\n")) == [("anna", "unchanged")]


def test_a_student_added_by_login_alone_is_filled_in(site):
    site.add("jan")
    assert logins(imported(site, "name,email\nJan Kos,jan@example.edu\n")) == [("jan", "updated")]


def test_a_namesake_with_another_number_is_another_student(site):
    imported(site, ANNA)
    result = imported(site, "name,album\nAnna Nowak,777777\nAnna Nowak,001234\n")
    assert logins(result) == [("777777", "new"), ("anna", "unchanged")]


@on_both_databases
@pytest.mark.parametrize(
    "row",
    [
        "anna,Jan Kos,anna@example.edu,999999,A",
        "anna,Anna Nowak,other@example.edu,999999,A",
        ",Anna Kos,anna@example.edu,999999,A",
        "anna,Anna Kos,kos@example.edu,,A",
        ",Jan Kos,,001234,A",
        ",Jan Kos,anna@example.edu,,A",
        "student1,Student1,,001234,A",
        "other_student,Jan Kos,,,A",
        "jan kos,Jan Kos,,,A",
    ],
)
def test_a_row_that_would_take_over_somebody_else_stops_the_whole_import(site, row):
    imported(site, ANNA)
    before = everything(site)
    with pytest.raises(UnclearList, match="Row 3"):
        imported(site, f"{HEADER}ewa,Ewa Bem,,,B\n{row}\n")
    assert everything(site) == before


def test_two_rows_cannot_share_one_account(site):
    imported(site, ANNA)
    with pytest.raises(UnclearList, match="Row 3: it is the same person as row 2"):
        imported(site, HEADER + "anna,Anna Nowak,,,A\n,Anna Nowak,,001234,B\n")


def test_staff_and_those_who_left_stay_as_they_are(site):
    people.update_person(site.db, OPERATOR, "lab", "student2", {"active": False})
    before = everything(site)
    result = imported(site, "login,group\nta1,Z\nadmin,Z\nstudent2,Z\n")
    assert logins(result) == [("ta1", "staff"), ("admin", "staff"), ("student2", "inactive")]
    assert len(result.notes) == 3
    assert everything(site) == before


def test_a_student_of_another_course_joins_with_an_account_that_the_list_cannot_change(site):
    imported(site, ANNA, by="other_ta", course="other")
    text = "name,email,album\nAnna Nowak,elsewhere@example.edu,001234\n"
    assert logins(imported(site, text)) == [("anna", "enrolled")]
    assert logins(imported(site, text)) == [("anna", "unchanged")]
    assert person(site, "anna")[:3] == ("Anna Nowak", "anna@example.edu", "001234")


def test_a_number_alone_does_not_join_a_stranger_from_another_course(site):
    imported(site, ANNA, by="other_ta", course="other")
    assert logins(imported(site, "name,album\nJan Kos,001234\n")) == [("001234", "new")]


def test_only_the_courses_staff_import(site):
    with pytest.raises(Forbidden):
        imported(site, ANNA, by="student1", dry_run=True)
    with pytest.raises(NotFound):
        imported(site, ANNA, by="other_ta")


@pytest.mark.parametrize(
    "row", ["anna,Anna Nowak,,001243,", ",Anna Nowak,anna@example.edu,001243,", "anna,,anna@example.edu,001243,"]
)
def test_a_number_is_corrected_where_the_other_details_say_whose_it_is(site, row):
    imported(site, ANNA)
    result = imported(site, f"{HEADER}{row}\n")
    assert (logins(result), person(site, "anna")[2]) == ([("anna", "updated")], "001243")
    assert "from 001234 to 001243" in result.notes[0]


def test_a_name_with_a_new_number_is_a_doubt_that_the_caller_settles(site):
    imported(site, ANNA)
    text = "name,album\nAnna Nowak,001243\n"
    preview = imported(site, text, dry_run=True)
    assert [(each.row, each.namesakes[0].login) for each in preview.doubts] == [(2, "anna")]
    assert "2:anna" in preview.notes[0]
    with pytest.raises(Refusal, match="a colon"):
        imported(site, text, corrected=["anna"])
    with pytest.raises(UnclearList, match="same person as row 2"):
        imported(site, text + "Anna Nowak,5\n", corrected=["2:anna", "3:anna"])
    assert logins(imported(site, text, corrected=["2:student1"], dry_run=True)) == [("001243", "new")]
    assert logins(imported(site, text, corrected=["2:anna"])) == [("anna", "updated")]
    assert logins(imported(site, text, corrected=["2:anna"])) == [("anna", "unchanged")]


def test_a_preview_tells_a_ta_nothing_of_accounts_outside_their_courses(site):
    imported(site, ANNA, by="other_ta", course="other")
    text = "login\nanna\nother_ta\n"
    assert {(each.name, each.email) for each in imported(site, text, dry_run=True).students} == {("", None)}
    assert imported(site, text, by="admin", dry_run=True).students[0].name == "Anna Nowak"


def test_a_class_list_that_takes_too_long_to_read_is_refused(site, monkeypatch):
    monkeypatch.setattr("labjudge.services.courses.roster.READING_SECONDS", 0.01)
    rows = "".join(f"Jan,Nowak,s{number}@example.edu\n" for number in range(9000))
    with pytest.raises(Refusal, match="far more time"):
        import_roster(site.db, site.actor("ta1"), "lab", "class.csv", f"First name,Surname,Email\n{rows}".encode())
