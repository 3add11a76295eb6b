import pytest
from playwright.sync_api import expect

from labjudge.services.access import OPERATOR
from labjudge.services.assignments.assignment_settings import update_settings
from labjudge.services.scores.rubrics import keep_marks_back
from tests.fixtures.browser import PHONE, fits_the_screen
from tests.fixtures.queue import WRONG


def test_an_exam_is_withheld_handed_in_and_released(sums, browse, grading):
    grading()
    ta, student = browse("ta1"), browse("student1", **PHONE)
    ta.goto("/courses/lab/staff/assignments/sums/settings")
    ta.get_by_label("Release the results at").fill("2099-01-01T12:00")
    ta.get_by_role("button", name="Save the settings").click()
    expect(ta.get_by_text("Results are withheld until")).to_be_visible()

    student.goto("/courses/lab/assignments/sums")
    student.locator("input[type=file]").set_input_files({"name": "a.py", "mimeType": "text/plain", "buffer": WRONG})
    student.get_by_role("button", name="Submit", exact=True).click()
    expect(student.get_by_role("heading", name="The samples pass")).to_be_visible()
    expect(student.locator(".test-name")).to_have_text(["sample/1"])
    assert fits_the_screen(student)

    ta.get_by_role("button", name="Release the results now").click()
    expect(ta.get_by_text("This releases the results")).to_be_visible()
    ta.get_by_role("main").get_by_role("button").click()
    expect(ta.get_by_text("The results are released.")).to_be_visible()
    ta.goto("/courses/lab/staff/audit")
    expect(ta.get_by_text("Results released")).to_be_visible()
    student.reload()
    expect(student.locator(".outcome-score")).to_have_text("50 / 100")


@pytest.mark.parametrize(
    ("hold", "words"),
    [
        (lambda *_: None, "students get them as you save them"),
        (keep_marks_back, "kept back until they are released"),
        (lambda *which: update_settings(*which, {"results_on_hold": True}), "when the withheld results are released"),
    ],
)
def test_each_form_for_a_mark_or_a_comment_says_when_the_student_gets_it(site, visit, hold, words):
    page, ta = f"/submissions/{site.graded('student1')}", visit("ta1")
    hold(site.db, OPERATOR, "lab", "samotnik")
    refused = ta.post(f"{page}/staff/comments", {"text": " "})
    for reply in (ta.get(page), refused, ta.get("/courses/lab/staff/students/student1/samotnik")):
        assert words in reply.text
