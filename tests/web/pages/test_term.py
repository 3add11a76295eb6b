"""A whole term in a real browser, with a real worker."""

import csv
import json
import zipfile

from playwright.sync_api import expect

from tests.fixtures.browser import PHONE, fits_the_screen
from tests.fixtures.problem_folders import ADDS
from tests.web.pages.staff.reading import HOME, problem_zip
from tests.web.pages.staff.test_tas_day import choose_file, download, follow, press, says

SUM = f"{HOME}/assignments/sum"


def test_a_term_goes_from_setting_an_assignment_to_next_years_copy(browse, grading):
    ta, student, admin = browse("ta1"), browse("student1", **PHONE), browse("admin")
    set_the_assignment(ta)
    grading()
    hand_in(student)
    mark(ta)
    release(ta, student)
    appeal(ta, student)
    export(ta, student)
    copy(admin)
    student.goto("/courses/lab/assignments/sum")
    says(student, "is archived")


def set_the_assignment(ta):
    ta.goto(HOME)
    follow(ta, "New assignment")
    ta.get_by_label("Short name").fill("sum")
    choose_file(ta, "sum.zip", problem_zip())
    press(ta, "Verify and add")
    follow(ta, "Settings")
    ta.get_by_label("Hide from students").uncheck()
    ta.get_by_label("Deadline", exact=True).fill("2100-01-15T23:59")
    ta.get_by_label("Withhold them until staff release them").check()
    press(ta, "Save the settings")
    says(ta, "Saved.")
    ta.goto(f"{SUM}/rubric")
    ta.locator("[name=name-new1]").fill("Style")
    ta.locator("[name=points-new1]").fill("10")
    ta.keyboard.press("Enter")
    says(ta, "Saved.")


def hand_in(student):
    student.goto("/courses/lab/assignments/sum")
    choose_file(student, "sum.py", ADDS.encode())
    press(student, "Submit")
    says(student, "sample/1")
    says(student, "Results are withheld")


def mark(ta):
    ta.goto(f"{SUM}/marking/students/student1")
    expect(ta.get_by_label("Style")).to_be_focused()
    ta.keyboard.type("7scName your variables.")
    ta.keyboard.press("Control+Enter")
    expect(ta.locator("li:focus .line-comment")).to_contain_text("Name your variables.")
    with ta.expect_navigation():
        ta.keyboard.type("m\n")


def release(ta, student):
    student.goto("/courses/lab")
    expect(student.get_by_role("main")).not_to_contain_text("107")
    ta.goto(SUM)
    press(ta, "Release the results now")
    says(ta, "This releases the results")
    ta.get_by_role("main").locator("button.primary").click()
    says(ta, "The results are released.")
    student.reload()
    says(student, "107")


def appeal(ta, student):
    student.goto("/submissions/1")
    says(student, "Name your variables.")
    follow(student, "Ask about this submission")
    student.get_by_label("Your question").fill("They are named as in the statement.")
    press(student, "Send")
    says(student, "Appeal #1")
    ta.goto(f"{SUM}/marking/students/student1")
    ta.get_by_label("Style").fill("9")
    with ta.expect_navigation():
        ta.keyboard.press("Enter")
    ta.goto(f"{HOME}/appeals")
    ta.get_by_text("They are named as in the statement.").click()
    ta.get_by_label("Answer").fill("So they are: two points more.")
    press(ta, "Answer and close")
    says(ta, "No appeal waits")
    student.reload()
    says(student, "two points more")


def export(ta, student):
    follow(ta, "Scores")
    with download(ta, lambda: follow(ta, "CSV")).open(encoding="utf-8-sig", newline="") as file:
        assert {row["Login"]: row["sum"] for row in csv.DictReader(file)} == {"student1": "109", "student2": ""}
    student.goto("/account")
    assert fits_the_screen(student)
    with zipfile.ZipFile(download(student, lambda: press(student, "Download my data"))) as data:
        assert data.read("lab/sum/1/sum.py") == ADDS.encode()
        assert json.loads(data.read("data.json"))["courses"][0]["marks"]["sum"]["standing"]["score"] == 109


def copy(admin):
    admin.goto(f"{HOME}/settings")
    press(admin, "Archive the course")
    says(admin, "is archived")
    admin.get_by_label("The copy's short name").fill("next")
    press(admin, "Copy the course")
    says(admin, "This is the copy.")
    admin.goto("/courses/next/staff/assignments/sum/settings")
    expect(admin.get_by_label("Deadline", exact=True)).to_have_value("2101-01-14T23:59")
    expect(admin.get_by_label("Withhold them until staff release them")).to_be_checked()
    admin.goto("/courses/next/staff/assignments/sum/rubric")
    expect(admin.locator("[name^=name-]").first).to_have_value("Style")
    follow(admin, "People")
    expect(admin.get_by_role("main")).not_to_contain_text("Student1")


def test_a_course_is_tidied_and_a_person_erased(site, browse):
    site.graded("student1")
    site.graded("student2", slug="hanoi")
    page = browse("admin", refusals={409})
    page.goto(f"{HOME}/settings")
    links = page.locator("#order").get_by_role("link")
    first, second, third = links.all_text_contents()
    press(page, f"Move up: {third}")
    expect(links).to_have_text([first, third, second])
    press(page, f"Move down: {first}")
    expect(links).to_have_text([third, first, second])

    follow(page, third)
    page.get_by_label("Short name").fill("pegs")
    press(page, "Rename")
    says(page, "Formerly: samotnik")
    follow(page, "Delete the assignment…")
    says(page, "1 submission")
    page.get_by_label("To confirm").fill("hanoi")
    press(page, "Delete the assignment")
    says(page, "Nothing was deleted.")
    page.get_by_label("To confirm").fill("pegs")
    press(page, "Delete the assignment")
    says(page, "The assignment is deleted.")

    page.goto(f"{HOME}/students/student1")
    follow(page, "Remove from the course…")
    press(page, "Remove from the course")
    says(page, "The person is removed")
    page.goto(f"{HOME}/students/student2")
    follow(page, "Personal data")
    page.get_by_label("To confirm").fill("student2")
    press(page, "Erase this person")
    says(page, "The person is erased.")
    expect(page.get_by_role("main")).not_to_contain_text("student2")

    page.goto(f"{HOME}/audit")
    for change in ("Assignments reordered", "Assignment renamed", "Assignment deleted", "Removed from", "was erased"):
        says(page, change)
    page.goto(f"{HOME}/settings")
    follow(page, "Delete the course…")
    page.get_by_label("To confirm").fill("lab")
    press(page, "Delete the course")
    says(page, "The course is deleted.")
