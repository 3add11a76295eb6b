"""Marking and appeals: by keyboard, on a phone, and from pages that have gone stale."""

import html
import re

import pytest
from playwright.sync_api import expect

from labjudge.services.access import OPERATOR
from labjudge.services.scores import marks, rubrics
from labjudge.services.scores.rubrics import NewCriterion
from labjudge.services.teaching.comments import list_comments
from tests.fixtures.browser import PHONE, fits_the_screen
from tests.web.pages.staff.reading import HOME, HOSTILE, fields, words

TASK = (OPERATOR, "lab", "samotnik")
MARKING = f"{HOME}/assignments/samotnik/marking"
FIRST = f"{MARKING}/students/student1"
RUBRIC = f"{HOME}/assignments/samotnik/rubric"
PROGRAM = b"n = int(input())\nm = n * 2\nprint(m)\n"


@pytest.fixture
def submissions(site):
    rubrics.set_rubric(site.db, *TASK, [NewCriterion("Style", 10), NewCriterion("Tests", 5)])
    return [site.graded(login, 40, content=PROGRAM) for login in ("student1", "student2")]


def given(site, login="student1"):
    return [each.points for each in marks.get_marks(site.db, *TASK, login).criteria]


def as_opened(reply, action):
    shown = html.unescape(re.search(r'name="shown" value="([^"]*)"', reply.text)[1])
    return fields(reply, action) | {"shown": shown}


def points_fields(form):
    return [name for name in form if name.startswith("points-")]


def test_a_ta_marks_and_comments_by_keyboard_and_the_student_reads_it_and_appeals(site, submissions, browse):
    rubrics.keep_marks_back(site.db, *TASK)
    page = browse("ta1")
    keys = page.keyboard
    page.goto(FIRST)
    expect(page.get_by_label("Style")).to_be_focused()
    keys.type(f"7,5sjc{HOSTILE}")
    keys.press("Control+Enter")
    expect(page.locator("li:focus .line-comment")).to_contain_text(HOSTILE)
    keys.type("m\n5\n")
    expect(page.get_by_role("heading", level=1)).to_have_text("Student2")
    expect(page.get_by_label("Style")).to_be_focused()
    keys.type("calert")
    for key in ("ArrowDown", "Enter", "Control+Enter"):
        keys.press(key)
    expect(page.locator("li:focus .line-comment")).to_contain_text(HOSTILE)
    keys.type("m2\n0\n")
    expect(page.get_by_text("Nobody is left to mark.")).to_be_visible()
    assert (given(site), given(site, "student2")) == ([7.5, 5], [2, 0])
    assert [each.line for key in submissions for each in list_comments(site.db, OPERATOR, key).items] == [2, 1]
    page.get_by_role("button", name="Release marks").click()
    expect(page.get_by_text("The marks are released.")).to_be_visible()

    student = browse("student1", **PHONE)
    with student.expect_response("**/news/seen"):
        student.goto("/courses/lab")
    expect(student.get_by_text("Your score is 52.5 of 115")).to_be_visible()
    student.get_by_text("1 new comment").click()
    expect(student.locator(".listing li").nth(1)).to_contain_text(HOSTILE)
    assert fits_the_screen(student)
    student.get_by_role("link", name="Ask about this submission").click()
    student.get_by_label("Your question").fill("What is wrong with line 2?")
    student.get_by_role("button", name="Send").click()
    expect(student.get_by_role("heading", level=1)).to_have_text("Appeal #1")

    page.goto(HOME)
    expect(page.get_by_text("1 appeal waits")).to_be_visible()
    page.goto(f"{HOME}/appeals")
    page.get_by_text("What is wrong with line 2?").click()
    page.get_by_label("Answer").fill("Its name.")
    page.get_by_role("button", name="Answer and close").click()
    expect(page.get_by_text("No appeal waits")).to_be_visible()
    student.goto("/courses/lab")
    student.get_by_text("Your appeal has an answer.").click()
    expect(student.get_by_text("Its name.")).to_be_visible()


def test_two_markers_keep_each_others_points_and_are_told_of_a_conflict(site, submissions, visit):
    ta = visit("ta1")
    form = as_opened(ta.get(FIRST), FIRST)
    style, tests = points_fields(form)
    rubrics.give_marks(site.db, *TASK, "student1", {"Style": 3})
    assert ta.post(FIRST, form | {tests: "4"}).status_code == 303
    assert ta.post(FIRST, form | {style: "9"}).status_code == 409
    assert given(site) == [3, 4]


def test_points_typed_against_one_worth_are_not_saved_against_another(site, submissions, visit):
    ta = visit("ta1")
    form = as_opened(ta.get(FIRST), FIRST)
    rubrics.set_rubric(site.db, *TASK, [NewCriterion("Style", 20), NewCriterion("Tests", 5)])
    assert ta.post(FIRST, form | {points_fields(form)[0]: "10"}).status_code == 409
    assert given(site) == [None, None]


def test_paging_past_a_student_does_not_vouch_for_their_newer_submission(site, submissions, visit):
    rubrics.give_marks(site.db, *TASK, "student1", {"Style": 3, "Tests": 3})
    newer, ta = site.graded("student1", 100), visit("ta1")
    for go, marked in (("next", submissions[0]), ("unmarked", newer)):
        ta.post(FIRST, as_opened(ta.get(FIRST), FIRST) | {"go": go})
        assert marks.get_marks(site.db, *TASK, "student1").marked_submission == marked


def test_a_change_of_worth_first_shows_whose_scores_move(site, submissions, visit):
    rubrics.give_marks(site.db, *TASK, "student1", {"Style": 5})
    ta = visit("ta1")
    form = as_opened(ta.get(RUBRIC), RUBRIC)
    question = ta.post(RUBRIC, form | {points_fields(form)[0]: "20", "name-new1": "Speed", "points-new1": "2,5"})
    assert "45 / 115 →changes to 50 / 127.5" in words(question)
    assert given(site) == [5, None]
    assert ta.post(RUBRIC, as_opened(question, RUBRIC)).status_code == 303
    assert given(site) == [10, None, None]
