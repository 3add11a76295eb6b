"""No score changes, or fails to, without a word. In a real browser."""

import csv
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from labjudge.services.access import OPERATOR
from labjudge.services.assignments import publishing
from labjudge.services.assignments.assignment_settings import update_settings
from labjudge.services.rejudges.starting import RejudgeFilter, start_rejudge
from labjudge.services.scores import marks
from labjudge.services.scores.scores import class_scores
from tests.fixtures.browser import PHONE, fits_the_screen
from tests.fixtures.queue import made_up, play
from tests.web.pages.staff.reading import HOME
from tests.web.pages.staff.test_tas_day import download, follow, press, says

SENT = datetime(2026, 1, 10, 12, tzinfo=UTC)
SETTINGS, WORK = f"{HOME}/assignments/samotnik/settings", f"{HOME}/students/student1/samotnik"


def configure(site, **changes):
    update_settings(site.db, OPERATOR, "lab", "samotnik", changes)


def score(site, login="student1"):
    with site.database.session() as db:
        return next(row.scores["samotnik"] for row in class_scores(db, OPERATOR, "lab").items if row.user == login)


def flashes(page, text):
    expect(page.locator("body")).to_contain_text(text)


@pytest.fixture
def worth_ten(site):
    """The digest of another version of `samotnik`, which is not published."""
    folder = site.settings.data_dir / "ten"
    (folder / "secret/all").mkdir(parents=True)
    (folder / "problem.toml").write_text("[groups.all]\npoints = 10\n")
    (folder / "secret/all/1.in").write_text("1\n")
    (folder / "secret/all/1.ans").write_text("2\n")
    return publishing.add_version(site.db, OPERATOR, "lab", "samotnik", folder, publish=False).digest


def test_a_deadline_that_moves_scores_says_whose_first_and_asks_again_if_they_are_others_by_then(site, browse):
    site.graded("student1", 80, at=SENT)
    page = browse("ta1", **PHONE)
    page.goto(SETTINGS)
    page.locator("[name=deadline]").fill("2026-01-09T12:00")
    page.get_by_label("Penalty, in percent").fill("25")
    press(page, "Save the settings")
    says(page, "It changes 1 score")
    expect(page.get_by_role("row", name="Student1")).to_contain_text("80 / 100 →changes to 60 / 100")
    assert (score(site), fits_the_screen(page)) == (80, True)

    site.graded("student2", 100, at=SENT)
    press(page, "Confirm and save")
    says(page, "this list is new")
    assert score(site) == 80
    configure(site, attempt_limit=7)
    press(page, "Confirm and save")
    expect(page.get_by_label("Attempt limit")).to_have_value("7")
    assert (score(site), score(site, "student2")) == (60, 75)


def test_what_is_saved_to_no_effect_or_looks_mistyped_is_remarked_on(site, browse):
    configure(site, deadline=SENT)
    site.graded("student1", 80, at=SENT + timedelta(hours=1))
    page = browse("ta1")
    page.goto(WORK)
    extension, override = (page.get_by_role("form", name=name) for name in ("Extension", "Override"))
    extension.get_by_label("New deadline").fill("2026-01-10T13:00")  # the deadline itself, in Warsaw
    extension.get_by_label("Extra attempts").fill("2")
    press(extension, "Save")
    flashes(page, "already has that much time. The extra attempts change nothing")
    extension.get_by_label("New deadline").fill("2026-01-11T13:00")
    press(extension, "Save")
    says(page, "0 / 100 →changes to 80 / 100")
    press(page, "Confirm and save")

    override.get_by_label("Final score").fill("850")
    override.get_by_label("Reason").fill("Defended")
    press(override, "Save")
    says(page, "850 is more than the whole assignment is worth (100)")
    follow(page, "Cancel")
    expect(override).to_be_visible()
    assert score(site) == 80

    page.goto(SETTINGS)
    page.get_by_label("Opens").fill("2026-01-01T08:00")
    page.get_by_label("Hide from students").check()
    press(page, "Save the settings")
    flashes(page, "it will not open at its opening time")


def test_a_version_with_another_total_is_asked_about_and_going_back_restores_the_settings(site, browse, worth_ten):
    site.graded("student1", 60)
    configure(site, problem_settings={"duplicates": "once"})
    page, student = browse("ta1"), browse("student1")
    page.goto(f"{HOME}/assignments/samotnik/problem")
    press(page, "Publish")
    says(page, "worth 10 points, not 100")
    says(page, "60 / 100 →changes to 60 / 10")
    press(page, "Confirm and save")
    flashes(page, f"Version {worth_ten[:12]} is published")
    for address in ("/courses/lab", "/courses/lab/assignments/samotnik"):
        student.goto(address)
        says(student, "60 / 100")
        assert "60 / 10 " not in " ".join(student.get_by_role("main").inner_text().split()) + " "
    says(student, "Graded on another version")

    press(page, "Publish")
    press(page, "Confirm and save")
    flashes(page, "is published")
    page.goto(SETTINGS)
    expect(page.get_by_label("Repeated states")).to_have_value("once")


def test_a_rejudge_is_announced_names_what_it_missed_and_keeps_its_record(site, browse):
    site.graded("student1", 100)
    missed = site.graded("student2", 100)
    configure(site, problem_settings={"duplicates": "once"})
    start_rejudge(site.db, OPERATOR, "lab", RejudgeFilter("samotnik", "student1"))
    play(site, replace(made_up(70), tests=()))
    page = browse("ta1")
    page.goto(HOME)
    says(page, "In samotnik, 2 submissions were graded on another version or setting")
    follow(page, "See what it would change")
    press(page, "Apply")
    flashes(page, "it did not cover every submission")
    says(page, f"#{missed} Student2")

    site.graded("student1", 100)
    page.reload()
    expect(page.get_by_role("region", name="Whose score differs")).to_contain_text("100 →changes to 70")
    press(page, "Undo")
    flashes(page, "New uploads are still graded on the new version or setting")
    press(page, "Rejudge samotnik")
    expect(page.get_by_role("heading", level=1)).to_have_text("Rejudge #2")


def test_the_page_and_the_export_agree_and_show_overrides_and_what_a_student_sees(site, browse):
    site.graded("student1", 100)
    marks.set_manual_points(site.db, OPERATOR, "lab", "samotnik", "student1", 0.125)
    marks.set_override(site.db, OPERATOR, "lab", "hanoi", "student1", 50, "Defended")
    update_settings(site.db, OPERATOR, "lab", "hanoi", {"hidden": True})
    page, student = browse("ta1"), browse("student1")
    page.goto(f"{HOME}/scores")
    says(page, "hanoi (hidden)")
    assert page.get_by_role("row", name="Student1").get_by_role("cell").all_inner_texts()[-2:] == ["150.125", "100.125"]
    student.goto("/courses/lab")
    expect(student.locator(".outcome-score")).to_contain_text("100.125")
    with download(page, lambda: follow(page, "CSV")).open(encoding="utf-8-sig") as file:
        row = next(csv.DictReader(file))
    wanted = {"Total": "150.125", "hanoi: override": "50", "Total that the student sees": "100.125"}
    assert {name: row[name] for name in wanted} == wanted


def test_a_withdrawn_submission_frees_its_attempt_and_can_be_reinstated(site, browse):
    site.graded("student1", 40)
    chatty = site.graded("student1", 70, "format_error")
    configure(site, attempt_limit=2)
    page, student = browse("ta1"), browse("student1")
    student.goto(f"/submissions/{chatty}")
    expect(student.get_by_role("main")).not_to_contain_text("used no attempt")
    page.goto(f"/submissions/{chatty}")
    page.get_by_text("Withdraw this submission").click()
    page.get_by_label("Reason").fill("Sent from the wrong account")
    press(page, "Withdraw")
    says(page, "70 / 100 →changes to 40 / 100")
    press(page, "Confirm and save")
    flashes(page, "The submission is withdrawn.")
    student.reload()
    says(student, "Sent from the wrong account")
    student.goto("/courses/lab")
    says(student, "1 of 2")

    press(page, "Reinstate this submission")
    press(page, "Confirm and save")
    flashes(page, "The submission is reinstated.")
    assert score(site) == 70
    page.goto(f"{HOME}/audit")
    for words in ("Submission withdrawn", "Sent from the wrong account", "Submission reinstated"):
        says(page, words)
