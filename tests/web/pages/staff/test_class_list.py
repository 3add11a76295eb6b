import io
import random
import zipfile

import openpyxl

from labjudge.services.access import OPERATOR
from labjudge.services.courses.classlist.reading import MAX_CLASS_LIST_BYTES
from labjudge.services.courses.people import list_people
from tests.web.pages.staff.reading import HOME, fields, rows, words

PAGE = f"{HOME}/class-list"
LIST = "Login;Imię;Nazwisko;Grupa\nzaneta;Żaneta;Próbna;C\nstudent1;Student1;Próbny;B\n".encode("cp1250")


def logins(site):
    with site.database.session() as db:
        return {person.login for person in list_people(db, OPERATOR, "lab").items} - {"student1", "student2", "ta1"}


def send_on(visitor, reply, **more):
    """As multipart, which is how the page's form is sent."""
    return visitor.post(PAGE, fields(reply, PAGE) | more, files={"none": ("", b"")}, follow_redirects=True)


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for title, login in sheets.items():
        sheet = book.create_sheet(title)
        sheet.append(["Login", "Name"])
        sheet.append([login, "Made Up"])
    book.save(saved)
    return saved


def test_nothing_is_imported_until_the_preview_is_confirmed(site, visit):
    ta = visit("ta1")
    preview = ta.post(PAGE, files={"file": ("lista.csv", LIST)})
    assert rows(preview)[0] == "2 New Żaneta Próbna zaneta C"
    assert rows(preview)[1].endswith("A → changes to B")
    assert logins(site) == set()
    assert "1 added, 1 updated" in words(send_on(ta, preview, confirm="true"))
    assert logins(site) == {"zaneta"}
    assert "This list changes nothing." in words(ta.post(PAGE, files={"file": ("lista.csv", LIST)}))


def test_every_unclear_row_is_named(site, visit):
    clashes = "login,name,album\n" + "".join(f"user{number},Made Up,1\n" for number in range(30))
    refused = visit("ta1").post(PAGE, files={"file": ("list.csv", clashes.encode())})
    assert refused.status_code == 422
    assert all(words(refused).count(f"Row {row}:") == 1 for row in range(3, 32))
    assert logins(site) == set()


def test_of_several_sheets_the_chosen_one_is_imported(site, visit):
    ta = visit("ta1")
    asked = ta.post(PAGE, files={"file": ("groups.xlsx", workbook(Monday="mon", Friday="fri").getvalue())})
    send_on(ta, send_on(ta, asked, sheet="Friday"), confirm="true")
    assert logins(site) == {"fri"}


def test_a_list_just_under_the_limit_survives_the_preview_and_one_far_over_is_refused(site, visit):
    saved, ta = workbook(Monday="mon"), visit("ta1")
    with zipfile.ZipFile(saved, "a") as archive:
        archive.writestr("xl/media/logo.png", random.Random(1).randbytes(MAX_CLASS_LIST_BYTES - 10_000))
    send_on(ta, ta.post(PAGE, files={"file": ("list.xlsx", saved.getvalue())}), confirm="true")
    assert logins(site) == {"mon"}
    assert ta.post(PAGE, files={"file": ("list.csv", b"x" * 2 * MAX_CLASS_LIST_BYTES)}).status_code == 413


def test_a_damaged_preview_imports_nothing(site, visit):
    assert visit("ta1").post(PAGE, {"filename": "a.csv", "piece": "ż!", "confirm": "true"}).status_code == 422
    assert logins(site) == set()


def test_the_preview_names_a_guessed_code_page_and_what_is_imported_is_what_was_last_shown(site, visit):
    ta = visit("ta1")
    guessed = ta.post(PAGE, files={"file": ("lista.csv", "Login;Name\nana;Ana Muñoz\n".encode("cp1252"))})
    assert f"was read as {fields(guessed, PAGE)['encoding']}" in words(guessed)
    chosen = send_on(ta, guessed, encoding="Windows-1250")
    assert "Ana Muńoz" in rows(chosen)[0]
    send_on(ta, chosen, confirm="true")
    with site.database.session() as db:
        assert "Ana Muńoz" in {person.name for person in list_people(db, OPERATOR, "lab").items}
