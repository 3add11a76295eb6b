"""In a browser: lab groups are chosen, renamed and merged, and no score moves unannounced."""

from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from labjudge.services.access import OPERATOR
from labjudge.services.assignments.assignment_settings import update_settings
from labjudge.services.scores.scores import class_scores
from tests.fixtures.browser import PHONE, fits_the_screen
from tests.web.pages.staff.reading import HOME
from tests.web.pages.staff.test_wrong_person import preview

EARLY, LATE = datetime(2025, 1, 1, tzinfo=UTC), datetime(2025, 3, 1, tzinfo=UTC)


@pytest.fixture
def place(site):
    """Tells student1's group and score, which is 100 only by the deadline of the group A."""
    update_settings(site.db, OPERATOR, "lab", "samotnik", {"deadline": EARLY, "group_deadlines": {"A": LATE}})
    site.graded("student1", at="2025-02-01T00:00:00Z")

    def now():
        with site.database.session() as db:
            row = class_scores(db, OPERATOR, "lab").items[0]
        return row.lab_group, row.scores["samotnik"]

    return now


def agree_to_the_loss(page, place):
    expect(page.get_by_role("row", name="Student1")).to_contain_text("−100")
    assert place()[1] == 100
    page.get_by_role("main").get_by_role("button").click()


def test_a_group_is_added_and_chosen_and_the_move_is_announced(browse, place):
    page = browse("ta1")
    page.goto(f"{HOME}/people")
    page.get_by_role("link", name="Lab groups").click()
    adding = page.get_by_role("form", name="Add a lab group")
    adding.get_by_label("Name").fill("Śr 10:15/2")
    adding.get_by_role("button").click()
    expect(page.get_by_text("is added")).to_be_visible()
    page.goto(f"{HOME}/students/student1")
    page.get_by_label("Lab group").select_option("Śr 10:15/2")
    page.get_by_role("button", name="Save").click()
    agree_to_the_loss(page, place)
    expect(page.get_by_text("Saved.")).to_be_visible()
    assert place() == ("Śr 10:15/2", 0)


def test_a_list_that_respells_a_group_changes_nothing_and_one_that_moves_a_student_asks(browse, place):
    page = browse("ta1")
    preview(page, "login,group\nstudent1,a\n")
    expect(page.get_by_text("This list changes nothing.")).to_be_visible()
    preview(page, "login,group\nstudent1,Z\n")
    expect(page.get_by_text("loses their group's deadline in: samotnik")).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).click()
    agree_to_the_loss(page, place)
    expect(page.get_by_text("1 updated")).to_be_visible()
    assert place() == ("Z", 0)


def test_a_group_is_renamed_and_merged_on_a_phone(site, browse, place):
    update_settings(site.db, OPERATOR, "lab", "samotnik", {"group_deadlines": {"B": EARLY}})
    page = browse("ta1", **PHONE)
    page.goto(f"{HOME}/lab-groups")
    renaming = page.get_by_role("form", name="A", exact=True)
    renaming.get_by_label("Name").fill("Monday")
    renaming.get_by_role("button", name="Rename").click()
    expect(page.get_by_text("formerly A")).to_be_visible()
    assert (place(), fits_the_screen(page)) == (("Monday", 100), True)
    page.get_by_label("The group that goes").select_option(label="Monday")
    page.get_by_label("The group that stays").select_option(label="B")
    page.get_by_role("button", name="Show a preview").click()
    expect(page.get_by_text("1 person moves from Monday to B")).to_be_visible()
    assert fits_the_screen(page)
    page.get_by_role("button", name="Merge").click()
    agree_to_the_loss(page, place)
    expect(page.get_by_text("Monday is merged into B.")).to_be_visible()
    assert place() == ("B", 0)
