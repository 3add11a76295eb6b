"""In a real browser, with a real worker. `browse` fails a test on any script error or breach of the policy."""

import csv
import re
import zipfile

import openpyxl
from playwright.sync_api import expect

from labjudge.domain.messages import verbatim
from labjudge.domain.reports import Diagnosis, Explanation, Report, TestResult
from labjudge.domain.verdicts import Verdict
from labjudge.services.access import OPERATOR
from labjudge.services.assignments.assignment_settings import update_settings
from labjudge.services.courses import courses, people
from labjudge.services.rejudges.starting import RejudgeFilter, start_rejudge
from labjudge.services.scores import marks
from labjudge.services.submissions.mistake_keys import told_key
from labjudge.services.teaching import comments, mistake_notes
from tests.fixtures.browser import PHONE, fits_the_screen
from tests.fixtures.problem_folders import ADDS, ADDS_SMALL_NUMBERS
from tests.fixtures.site import PASSWORD
from tests.web.pages.staff.reading import HOME, HOSTILE, problem_zip

CLASS_LIST = "Imię;Nazwisko;Nr albumu;Grupa\nŻaneta;Próbna;001234;C\nJan;Zmyślony;001235;C\n".encode("cp1250")
NO_LARGE_NUMBERS = {"secret/large/1.in": "40 50\n"}


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def follow(scope, name):
    scope.get_by_role("link", name=name, exact=True).first.click()


def choose_file(scope, name, content):
    scope.locator("[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def download(page, click):
    with page.expect_download() as saved:
        click()
    return saved.value.path()


def says(page, text):
    expect(page.get_by_role("main")).to_contain_text(text)


def test_a_ta_goes_from_class_list_to_exported_grades(site, browse, grading):
    page = browse(refusals={422})
    page.goto(HOME)
    page.get_by_label("Login").fill("ta1")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")

    enrol_the_class(page)
    set_the_assignment(page)
    site.submit("001235", ADDS_SMALL_NUMBERS.encode(), slug="sum")
    upload_for_a_student(page)
    grading()
    page.goto("/submissions/3")
    says(page, "Accepted")
    teach(page)
    rejudge_on_a_new_version(page)
    export(page)

    follow(page, "Audit log")
    for change in ("Rejudge undone", "Version published", "Manual points given", "Settings changed", "Person added"):
        says(page, change)


def enrol_the_class(page):
    follow(page, "People")
    follow(page, "Import a class list")
    choose_file(page, "lista.csv", CLASS_LIST)
    press(page, "Show a preview")
    says(page, "Żaneta Próbna")
    press(page, "Import")
    says(page, "2 added")
    sheet = download(page, lambda: press(page, "CSV")).read_text(encoding="utf-8-sig")
    assert sheet.count("/welcome/") == 2


def set_the_assignment(page):
    follow(page, "Dashboard")
    follow(page, "New assignment")
    page.get_by_label("Short name").fill("sum")
    choose_file(page, "sum.zip", problem_zip())
    press(page, "Verify and add")
    says(page, "Passed verification")
    follow(page, "Settings")
    page.get_by_label("Hide from students").uncheck()
    page.get_by_label("Group C").fill("2026-01-10T12:00")
    page.get_by_label("Penalty, in percent").fill("ten")
    press(page, "Save the settings")
    expect(page.locator(":focus")).to_contain_text("“ten” is not a number")
    page.get_by_label("Penalty, in percent").fill("10")
    press(page, "Save the settings")
    says(page, "Saved.")


def open_cell(page):
    follow(page, "Scores")
    page.get_by_role("row", name="Żaneta").get_by_role("link").last.click()


def upload_for_a_student(page):
    open_cell(page)
    for number, program in ((2, ADDS_SMALL_NUMBERS), (3, ADDS)):
        form = page.get_by_role("form", name="Upload on the student's behalf")
        choose_file(form, "sum.py", program.encode())
        press(form, "Upload")
        says(page, f"Submission #{number} is in the queue.")
    press(page, "Compare the two chosen")
    expect(page.locator(".diff .removed")).to_contain_text("% 100")


def teach(page):
    page.get_by_role("textbox", name="Comment").fill("Short and clear.")
    press(page, "Reviewed, open the next")
    says(page, "1 submission is left to review")
    page.goto(f"{HOME}/assignments/sum")
    expect(page.get_by_role("img", name=re.compile("Spread of scores.*90–100: 1"))).to_be_visible()
    follow(page, "Mistakes")
    says(page, "Jan Zmyślony")
    page.get_by_label("Note to these students").fill("Try numbers above 99.")
    press(page, "Save the note")
    says(page, "Has a note")
    open_cell(page)
    page.get_by_role("textbox", name="Points", exact=True).fill("2,5")
    page.keyboard.press("Enter")
    says(page, "92.5 / 100")


def rejudge_on_a_new_version(page):
    page.goto(f"{HOME}/assignments/sum/problem")
    choose_file(page, "sum.zip", problem_zip(**NO_LARGE_NUMBERS))
    press(page, "Upload and verify")
    press(page, "Whom would it hurt?")
    says(page, "Awaits a decision")
    expect(page.get_by_role("region", name="Whose score differs")).to_contain_text("Jan Zmyślony")
    expect(page.get_by_role("region", name="Changed submissions")).to_contain_text("secret/large/1")
    preview = page.url
    follow(page, "Versions of the problem")
    press(page, "Publish")
    says(page, "is published")
    page.goto(preview)
    for button in ("Apply", "Undo", "Apply"):
        press(page, button)
    says(page, "The rejudge is applied.")
    follow(page, "Queue")
    expect(page.get_by_role("row", name="labjudge")).to_contain_text("Running")


def export(page):
    follow(page, "Scores")
    page.get_by_label("Lab group").select_option("C")
    says(page, "2 students")
    page.get_by_role("columnheader", name="Student").get_by_role("link").click()
    expect(page.get_by_role("rowheader").first).to_contain_text("Zmyślony")
    with download(page, lambda: follow(page, "CSV")).open(encoding="utf-8-sig", newline="") as file:
        assert {row["Name"]: row["sum"] for row in csv.DictReader(file)} == {
            "Żaneta Próbna": "92.5",
            "Jan Zmyślony": "90",
        }
    with download(page, lambda: follow(page, "Excel")).open("rb") as file:
        assert {"001234", 92.5} <= set(list(openpyxl.load_workbook(file).active.values)[1])
    with zipfile.ZipFile(download(page, lambda: follow(page, "Sources (zip)"))) as sources:
        assert sources.read("sum/001234/sum.py") == ADDS.encode()


def test_a_rejudges_page_follows_its_progress_without_being_reloaded(site, browse, grading):
    site.graded("student1", 100, content=b"def (\n")
    number = start_rejudge(site.db, OPERATOR, "lab", RejudgeFilter())
    page = browse("ta1")
    with page.expect_response("**/progress"):
        page.goto(f"{HOME}/rejudges/{number}")
    says(page, "0 / 1")
    grading()
    says(page, "−100")
    press(page, "Discard")
    says(page, "No score has changed.")


def test_on_a_phone_in_polish_every_page_fits_and_hostile_text_stays_text(site, browse):
    db, ta = site.db, site.actor("ta1")
    courses.update_course(db, ta, "lab", {"title": HOSTILE})
    update_settings(db, ta, "lab", "samotnik", {"title": HOSTILE})
    people.update_person(db, ta, "lab", "student1", dict.fromkeys(("name", "lab_group", "student_id"), HOSTILE))
    tests = (TestResult(HOSTILE, Verdict.WRONG_ANSWER, message=verbatim(HOSTILE)),)
    report = Report("samotnik", "", "python", Verdict.WRONG_ANSWER, 40, 100, tests=tests)
    explanation = Explanation(Diagnosis("slip", verbatim(HOSTILE)))
    site.graded("student1", report=report, explanation=explanation, content=f"# {HOSTILE}\n".encode())
    site.graded("student1", report=Report("", "", "python", Verdict.JUDGE_ERROR, None, 100, failure=verbatim(HOSTILE)))
    comments.add_comment(db, ta, 1, HOSTILE)
    mistake_notes.set_note(db, ta, "lab", "samotnik", told_key(explanation), HOSTILE)
    marks.set_override(db, ta, "lab", "samotnik", "student1", 1, HOSTILE)
    marks.set_extension(db, ta, "lab", "samotnik", "student1", None, 1, HOSTILE)
    start_rejudge(db, ta, "lab", RejudgeFilter(user="student2"))
    paths = """/ /scores /submissions /people /class-list /students/student1 /students/student1/samotnik /queue /audit
        /diff?old=1&new=2 /assignments/samotnik /assignments/samotnik/mistakes /assignments/samotnik/settings
        /assignments/samotnik/problem /new-assignment /rejudges /rejudges/1 /settings"""
    page = browse("admin", locale="pl", color_scheme="dark", **PHONE)
    for address in (*(HOME + path.rstrip("/") for path in paths.split()), "/submissions/1", "/admin/courses"):
        page.goto(address)
        assert HOSTILE in page.inner_text("body"), address
        assert page.locator("[src^=x]").count() == 0, address
        assert fits_the_screen(page), address
        unnamed = "main :is(input:not([type=hidden], [aria-label]), select, textarea)"
        assert page.eval_on_selector_all(unnamed, "all => all.every(field => field.labels.length)"), address
