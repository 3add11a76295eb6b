"""In a real browser: two people at once, Back and reload, typing that must not be lost, and words that must be true."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect
from sqlalchemy import delete, func, select, update

from labjudge.db.tables.jobs import Job
from labjudge.db.tables.people import Credential, CredentialKind, Role
from labjudge.db.tables.submissions import Submission
from labjudge.db.tables.teaching import Comment
from labjudge.domain.messages import verbatim
from labjudge.domain.reports import Diagnosis, Explanation
from labjudge.domain.verdicts import Verdict
from labjudge.services.access import OPERATOR
from labjudge.services.accounts import tokens
from labjudge.services.assignments.assignment_settings import get_settings, update_settings
from labjudge.services.courses.people import get_person, update_person
from labjudge.services.scores import marks
from labjudge.services.teaching.reviews import review_of, set_reviewed
from labjudge.web.pages.browser.cookies import Cookie
from tests.fixtures.browser import session_of
from tests.fixtures.site import PASSWORD
from tests.web.pages.staff.reading import HOME

TASK = "/courses/lab/assignments/samotnik"
SETTINGS = f"{HOME}/assignments/samotnik/settings"
WORK = f"{HOME}/students/student1/samotnik"
PYTHON = "n = int(input())\nprint(n)\n"
FILE = {"name": "main.py", "mimeType": "text/plain", "buffer": b"print(1)\n"}


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def says(page, text):
    expect(page.get_by_role("main")).to_contain_text(text)


def count(site, table, *conditions):
    return site.db.scalar(select(func.count()).select_from(table).where(*conditions))


def set_up(site, slug="samotnik", **changes):
    update_settings(site.db, OPERATOR, "lab", slug, changes)


def paste(page, code=PYTHON):
    page.goto(TASK)
    page.get_by_text("Or paste the code").click()
    page.get_by_label("Source code").fill(code)


def test_settings_opened_earlier_save_only_what_was_changed_and_name_a_conflict(site, browse):
    page, due = browse("ta1", refusals={409}), datetime(2040, 1, 1, tzinfo=UTC)
    page.goto(SETTINGS)
    set_up(site, group_deadlines={"A": due}, attempt_limit=5, languages=["c", "java", "python"], hidden=True)
    page.locator("[name=late_penalty]").fill("7")
    page.locator("[name=attempt_limit]").fill("3")
    page.get_by_label("Java").uncheck()
    page.locator(".save-bar button").click()
    expect(page.get_by_role("alert").get_by_role("listitem")).to_have_text(["Attempt limit"])
    says(page, "Someone else has saved: 5")
    assert get_settings(site.db, OPERATOR, "lab", "samotnik").late_penalty != 7
    page.locator(".save-bar button").click()
    says(page, "Saved")
    site.db.expire_all()
    saved = get_settings(site.db, OPERATOR, "lab", "samotnik")
    assert (saved.group_deadlines, saved.hidden, saved.languages) == ({"A": due}, True, ("c", "python"))
    assert (saved.late_penalty, saved.attempt_limit) == (7, 3)


def test_a_change_made_while_a_confirmation_is_read_is_kept_too(site, browse):
    site.graded("student1")
    set_up(site, group_deadlines={"B": datetime(2020, 1, 1, tzinfo=UTC)}, accept_late=True, late_penalty=50)
    page = browse("ta1")
    page.goto(f"{HOME}/students/student1")
    page.locator("[name=lab_group]").select_option("B")
    press(page, "Save")
    expect(page.locator("[name=scores_seen]")).to_be_attached()
    update_person(site.db, OPERATOR, "lab", "student1", {"student_id": "007"})
    page.locator("main form button").first.click()
    says(page, "Saved")
    expect(page.locator("[name=student_id]")).to_have_value("007")
    expect(page.locator("[name=lab_group]")).to_have_value("B")
    expect(page.locator(".draft")).to_have_count(0)


def test_a_persons_page_opened_earlier_keeps_a_newer_change(site, browse):
    page = browse("ta1")
    page.goto(f"{HOME}/students/student1")
    update_person(site.db, OPERATOR, "lab", "student1", {"student_id": "007"})
    page.locator("[name=name]").fill("New Name")
    press(page, "Save")
    says(page, "Saved")
    site.db.expire_all()
    person = get_person(site.db, OPERATOR, "lab", "student1")
    assert (person.name, person.student_id) == ("New Name", "007")


def test_saving_one_note_keeps_another_that_is_typed_and_still_sees_its_conflict(site, browse):
    for login, code in (("student1", "one"), ("student2", "two")):
        site.graded(login, 0, explanation=Explanation(Diagnosis(code, verbatim(code))))
    mine, theirs = browse("ta1", refusals={409}), browse("admin")
    for page in (mine, theirs):
        page.goto(f"{HOME}/assignments/samotnik/mistakes")
    first, second = (mine.locator(".mistake form").nth(place) for place in (0, 1))
    first.locator("textarea").fill("First\nnote")
    second.locator("textarea").fill("Mine")
    theirs.locator(".mistake textarea").last.fill("Theirs")
    theirs.locator(".mistake .primary").last.click()
    says(theirs, "note is saved")
    first.locator(".primary").click()
    expect(second).to_contain_text("not saved yet")
    expect(first).not_to_contain_text("not saved yet")
    expect(second.locator("textarea")).to_have_value("Mine")
    second.locator(".primary").click()
    says(mine, "Someone else has saved: Theirs")
    expect(mine.locator("textarea")).to_have_value("Mine")


def test_a_draft_can_be_discarded_and_a_stale_remove_spares_newer_points(site, browse):
    marks.set_manual_points(site.db, OPERATOR, "lab", "samotnik", "student1", 5, "")
    page = browse("ta1", refusals={409})
    page.goto(WORK)
    page.locator("[name=score]").fill("50")
    marks.set_manual_points(site.db, OPERATOR, "lab", "samotnik", "student1", 8, "")
    press(page, "Remove")
    says(page, "Someone else has saved: 8")
    expect(page.locator("[name=score]")).to_have_value("50")
    page.get_by_role("form", name="Override").get_by_role("button", name="Discard").click()
    page.goto(WORK)
    expect(page.locator("[name=score]")).to_have_value("")


def test_the_next_to_review_is_of_the_same_lab_group_and_one_can_be_skipped(site, browse):
    for login in ("a2", "a3"):
        site.add(login, lab_group="A")
    oldest, middle, of_b, newest = (site.graded(login) for login in ("student1", "a2", "student2", "a3"))
    page = browse("ta1")
    page.goto(f"/submissions/{newest}")
    page.get_by_label("Comment", exact=True).fill("Half a thought")
    press(page, "Skip, open the next")
    says(page, f"Submission {middle}")
    set_reviewed(site.db, site.actor("admin"), middle, True)
    press(page, "Reviewed, open the next")
    says(page, "admin reviewed it too")
    says(page, f"Submission {oldest}")
    press(page, "Reviewed, open the next")
    says(page, "1 submission is left to review in lab group A")
    expect(page.get_by_label("Comment", exact=True)).to_have_value("Half a thought")
    assert not review_of(site.db, OPERATOR, newest).reviewed
    page.get_by_label("Take the next from").select_option("")
    press(page, "Reviewed, open the next")
    says(page, f"Submission {of_b}")
    expect(page.get_by_label("Take the next from")).to_have_value("")


@pytest.mark.parametrize(
    ("address", "button", "kind"),
    [("/account", "Make a token", CredentialKind.TOKEN), (f"{HOME}/students/student1", "link", CredentialKind.LINK)],
)
def test_a_reload_makes_no_second_token_or_link(site, browse, address, button, kind):
    page = browse("ta1")
    page.goto(address)
    page.locator("[name=name]").fill("laptop")
    page.get_by_role("button", name=button).click()
    expect(page.locator(".secret")).to_be_visible()
    made = select(Credential.secret_hash).filter_by(kind=kind)
    before = set(site.db.scalars(made))
    page.reload()
    says(page, "nothing was done a second time")
    assert set(site.db.scalars(made)) == before


def test_back_does_not_offer_a_comment_or_an_upload_for_sending_again(site, browse):
    page = browse("ta1")
    page.goto(f"/submissions/{site.graded('student1')}")
    page.get_by_label("Comment", exact=True).fill("Well done")
    press(page, "Add the comment")
    says(page, "The comment is added.")
    page.go_back()
    expect(page.get_by_role("textbox", name="Comment")).to_have_value("")
    page.goto(WORK)
    page.locator("[type=file]").set_input_files(FILE)
    page.locator("[aria-labelledby=upload] .primary").click()
    says(page, "#2")
    page.go_back()
    expect(page.locator("[type=file]")).to_have_value("")
    assert (count(site, Comment), count(site, Submission)) == (1, 2)


def test_a_trials_page_warns_counts_attempts_and_hands_in_once(site, browse):
    set_up(site, deadline=datetime.now(UTC) - timedelta(hours=1), accept_late=True, late_penalty=20, attempt_limit=3)
    page = browse("student1")
    page.goto(f"/submissions/{site.graded('student1', trial=True)}")
    says(page, "loses 20% of its points")
    says(page, "You have 3 attempts left")
    assert "Accepted" not in page.title() + page.get_by_role("main").inner_text()
    press(page, "Submit this file")
    says(page, "Submission 2")
    page.go_back()
    says(page, "Submitted as 2")
    expect(page.get_by_role("button", name="Submit this file")).to_have_count(0)


def test_pasted_code_outlives_colours_language_a_stale_form_and_an_ended_session(site, browse, live_url):
    page = browse("student1", refusals={403})
    code = page.locator("[name=code]")
    paste(page)
    press(page, "Dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    press(page, "Polski")
    says(page, "Przywrócono")
    press(page, "English")
    says(page, "not saved yet")
    page.context.add_cookies([{"name": Cookie.SESSION, "value": session_of(site, "student1"), "url": live_url}])
    press(page, "Submit")
    page.get_by_role("link", name="Go back").click()
    expect(code).to_have_value(PYTHON)
    with site.db.writing():
        site.db.execute(delete(Credential).filter_by(kind=CredentialKind.SESSION))
    press(page, "Submit")
    page.get_by_label("Login").fill("student1")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    expect(code).to_be_visible()
    press(page, "Submit")
    says(page, "solution.py")
    page.go_back()
    says(page, "The code below is what you last submitted or tried.")
    expect(code).to_be_visible()
    expect(code).to_have_value(PYTHON)
    page.goto("/account")
    page.goto(TASK)
    expect(code).to_have_value("")


def test_a_draft_is_not_left_for_the_computers_next_user(site, browse, live_url):
    page = browse("student1")
    paste(page)
    page.context.add_cookies([{"name": Cookie.SESSION, "value": session_of(site, "student2"), "url": live_url}])
    page.goto(TASK)
    expect(page.locator("[name=code]")).to_have_value("")
    paste(page)
    press(page, "Sign out")
    says(page, "You have signed out.")
    assert "input" not in page.evaluate("JSON.stringify(sessionStorage)")


def test_without_scripts_code_that_back_restores_is_not_hidden(browse):
    page = browse("student1", java_script_enabled=False)
    paste(page)
    page.get_by_role("link", name="Assignments").click()
    page.go_back()
    expect(page.locator("[name=code]")).to_have_value(PYTHON)
    assert page.locator("#upload details").bounding_box()["height"] > 100


def test_python_that_is_pasted_as_pascal_is_pointed_out_once(site, browse):
    page = browse("student1", refusals={422})
    paste(page)
    page.get_by_label("Language").select_option("pascal")
    press(page, "Submit")
    says(page, "This code looks like Python")
    assert count(site, Submission) == 0
    press(page, "Submit")
    says(page, "solution.pas")


def test_signing_out_in_a_stale_tab_ends_the_session(site, browse, live_url):
    page = browse("student1")
    page.goto(TASK)
    page.context.add_cookies([{"name": Cookie.SESSION, "value": session_of(site, "student2"), "url": live_url}])
    press(page, "Sign out")
    says(page, "You have signed out.")
    assert count(site, Credential, Credential.kind == CredentialKind.SESSION) == 1


def test_a_sign_out_that_is_refused_says_who_is_still_signed_in(visit):
    assert "You are still signed in, as student1." in visit("student1").client.post("/sign-out").text


def test_a_held_attempt_is_spoken_of_only_while_there_is_one(site, browse):
    set_up(site, attempt_limit=1)
    site.graded("student1", 0)
    site.submit("student2")
    for login, ending in (("student1", "(the limit is 1)."), ("student2", "still being graded holds one.")):
        page = browse(login)
        page.goto(TASK)
        says(page, ending)


def test_the_dashboard_tells_hidden_from_scheduled_and_shows_groups_deadlines(site, browse):
    opens, first, second = (datetime(2040, 1, day, tzinfo=UTC) for day in (1, 8, 9))
    set_up(site, opens_at=opens, group_deadlines={"A": first, "B": second})
    set_up(site, "hanoi", hidden=True)
    page = browse("ta1")
    page.goto(HOME)
    scheduled, hidden = (page.locator(f".summary:has(h2 a[href$={slug}])") for slug in ("samotnik", "hanoi"))
    expect(hidden).to_contain_text("Hidden from students No deadline")
    expect(scheduled).to_contain_text("Opens")
    expect(scheduled).to_contain_text("Deadlines of 2 lab groups")
    assert not any(words in scheduled.inner_text() for words in ("Hidden", "No deadline"))


def test_a_judge_error_leaves_the_list_once_its_retry_is_graded(site, browse):
    site.graded("student1", verdict="judge_error")
    page = browse("ta1")
    page.goto(f"{HOME}/queue")
    page.locator("#errors button").click()
    expect(page.locator("#errors")).to_contain_text("In the queue")
    with site.db.writing():
        site.db.execute(delete(Job))
        site.db.execute(update(Submission).values(verdict=Verdict.ACCEPTED))
    expect(page.locator("#errors .empty")).to_be_visible()


def test_a_student_reads_their_own_report_while_the_assignment_is_hidden(site, browse):
    number = site.graded("student1", trial=True)
    set_up(site, hidden=True)
    page = browse("student1")
    page.goto(f"/submissions/{number}")
    says(page, "This assignment is hidden for now.")
    expect(page.locator(f"a[href^='{TASK}'], main form")).to_have_count(0)


def test_an_expired_token_is_marked(site, browse):
    made = tokens.create_token(site.db, site.actor("student1"), "old", days=1)
    with site.db.writing():
        site.db.execute(update(Credential).filter_by(id=made.id).values(expires_at=datetime.now(UTC)))
    page = browse("student1")
    page.goto("/account")
    expect(page.get_by_role("row").filter(has_text="Expired").get_by_role("rowheader")).to_have_text(["old"])


def test_a_long_login_pushes_no_column_out_of_view(site, browse):
    site.add("m" * 64, Role.STUDENT, lab_group="A")
    page = browse("ta1")
    page.goto(f"{HOME}/people")
    for width in (1280, 1100, 360):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.locator(".table-wrap").first.evaluate("table => table.scrollWidth <= table.clientWidth"), width
