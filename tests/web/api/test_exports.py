import csv
import io
import zipfile

import openpyxl

from labjudge.services.access import OPERATOR
from labjudge.services.accounts.links import link_owner
from labjudge.services.courses import people
from labjudge.services.scores import marks
from tests.fixtures.databases import on_both_databases

EXPORTS = "/api/v1/courses/lab/exports"


def awkward_class(site):
    people.update_person(site.db, OPERATOR, "lab", "student1", {"name": "=1+1", "student_id": "001234"})
    site.graded("student1", 62.5)
    marks.set_manual_points(site.db, OPERATOR, "lab", "samotnik", "student1", -2)


def records(reply):
    header, *rows = openpyxl.load_workbook(io.BytesIO(reply.content), data_only=True).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_scores_open_in_a_polish_excel_as_csv(site):
    awkward_class(site)
    reply = site.client("ta1").get(f"{EXPORTS}/scores", params={"lang": "pl", "lab_group": "A"})
    assert reply.headers["content-disposition"] == 'attachment; filename="lab-a-scores.csv"'
    (row,) = csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig")), delimiter=";")
    assert [row[key] for key in ("Imię i nazwisko", "Nr albumu", "samotnik", "Suma")] == [
        "'=1+1",
        '="001234"',
        "60,5",
        "60,5",
    ]


def test_scores_as_xlsx_hold_text_and_numbers_and_leave_a_missing_score_empty(site):
    awkward_class(site)
    first, second = records(site.client("ta1").get(f"{EXPORTS}/scores", params={"format": "xlsx"}))
    keys = ("Name", "Student ID", "samotnik", "samotnik: automatic", "samotnik: manual")
    assert [first[key] for key in keys] == ["=1+1", "001234", 60.5, 62.5, -2]
    assert (second["samotnik"], second["Total"]) == (None, 0)


@on_both_databases
def test_the_zip_holds_what_counts_byte_for_byte(site):
    best = "# żółć\r\nprint(1)\r\n".encode("cp1250")
    site.graded("student1", 100, content=best, name="../żółć:1.py")
    site.graded("student1", 40)
    site.graded("student2", 40, name="aux.py")
    site.graded("ta1", 100)
    for number in range(30):
        site.add(f"s{number}", lab_group="C")
        site.graded(f"s{number}")

    def archive(**params):
        return zipfile.ZipFile(io.BytesIO(site.client("ta1").get(f"{EXPORTS}/sources", params=params).content))

    assert len(archive().namelist()) == 32
    assert archive().read("samotnik/student1/żółć_1.py") == best
    assert archive(assignment="samotnik", lab_group="B").namelist() == ["samotnik/student2/_aux.py"]
    assert archive(lab_group="nobody").namelist() == []


def test_the_mail_merge_sheet_has_a_working_link_for_each_student_without_a_password(site):
    ta = site.client("ta1")
    assert ta.post(f"{EXPORTS}/links").status_code == 409
    site.add("007", name="Anna Nowak", email="anna@example.edu")
    site.add("shared", email="shared@example.edu")
    site.add("shared", course="other")
    reply = ta.post(f"{EXPORTS}/links")
    anna, shared = records(reply)
    assert reply.headers["cache-control"] == "no-store"
    assert (anna["Email"], link_owner(site.db, anna["Link"].rpartition("/")[2]).login) == ("anna@example.edu", "007")
    assert (shared["Email"], "ask an admin" in shared["Link"]) == (None, True)
    as_csv = ta.post(f"{EXPORTS}/links", params={"format": "csv", "everyone": True}).text.splitlines()
    assert [line.partition(",")[0] for line in as_csv[1:]] == ["007", "student1", "student2", "shared"]
