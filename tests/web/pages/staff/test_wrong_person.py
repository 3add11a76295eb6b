"""In a browser: one person is never taken for another without a question."""

from playwright.sync_api import expect

from labjudge.services.access import OPERATOR
from labjudge.services.accounts.links import create_link, redeem_link
from labjudge.services.courses.people import get_person, list_people
from tests.fixtures.browser import PHONE, fits_the_screen
from tests.fixtures.site import PASSWORD
from tests.web.pages.staff.reading import HOME


def link_for(site, login):
    return create_link(site.db, site.actor("other_ta"), "other", login, "").url.rpartition("/")[2]


def preview(page, text):
    page.goto(f"{HOME}/class-list")
    page.locator("#file").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": text.encode()})
    page.get_by_role("button", name="Show a preview").click()


def test_a_taken_login_is_asked_about_and_a_tick_confirms_only_what_was_shown(site, browse):
    site.add("anna", course="other", name="Anna Nowak")
    redeem_link(site.db, link_for(site, "anna"), PASSWORD)
    page = browse("admin", refusals=[409])
    page.goto(f"{HOME}/people")
    form = page.get_by_role("form", name="Add a person")

    def send(login, tick):
        form.get_by_label("Login").fill(login)
        if tick:
            form.get_by_label("I have read this").check()
        form.get_by_role("button", name="Add").click()

    form.get_by_label("Name").fill("Anna Kos")
    form.get_by_label("Role").select_option("ta")
    send("other_student", tick=False)
    expect(form.get_by_role("alert")).to_contain_text("Other Student")
    send("anna", tick=True)
    expect(form.get_by_role("alert")).to_contain_text("anna (Anna Nowak)")
    expect(form.get_by_role("alert")).to_contain_text("will lose their password")
    assert get_person(site.db, OPERATOR, "other", "anna").has_password
    send("anna", tick=True)
    expect(page.get_by_text("Anna Nowak is now in the course.")).to_be_visible()


def test_an_import_hides_other_courses_names_and_warns_of_a_link_that_then_says_why_it_stopped(site, browse):
    site.add("anna", course="other", name="Anna Nowak", email="nowak@example.edu")
    stopped, used = link_for(site, "anna"), link_for(site, "other_student")
    page, student = browse("ta1"), browse(refusals=[404])
    preview(page, "login\nanna\n")
    expect(page.get_by_text("anna has an unused one-time link")).to_be_visible()
    assert "nowak" not in page.content().lower()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("The list is imported")).to_be_visible()
    student.goto(f"/welcome/{stopped}")
    expect(student.get_by_role("alert")).to_contain_text("join another course")
    redeem_link(site.db, used, PASSWORD)
    student.goto(f"/welcome/{used}")
    expect(student.get_by_role("alert")).to_contain_text("Sign in with that password")
    student.get_by_role("main").get_by_role("link", name="Sign in").click()
    expect(student.get_by_label("Password")).to_be_visible()


def test_a_corrected_number_is_asked_about_and_makes_no_second_student(site, browse):
    site.add("anna", name="Anna Nowak", student_id="001234")
    page = browse("ta1")
    preview(page, "name,album\nAnna Nowak,001243\n")
    expect(page.locator("input[type=radio]:invalid")).to_have_count(2)
    page.get_by_label("correct the number").check()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("0 added, 1 updated")).to_be_visible()
    annas = [each for each in list_people(site.db, OPERATOR, "lab").items if each.name == "Anna Nowak"]
    assert [(each.login, each.student_id) for each in annas] == [("anna", "001243")]


def test_namesakes_are_told_apart_on_a_phone(site, browse):
    for login, number in (("anowak", "11"), ("anowak2", "22")):
        site.add(login, name="Anna Nowak", student_id=number)
    page = browse("ta1", **PHONE)
    page.goto(f"{HOME}/scores")
    for shown in ("Anna Nowak (anowak)", "Anna Nowak (anowak2)", "Student1"):
        expect(page.get_by_role("link", name=shown, exact=True)).to_be_visible()
    assert fits_the_screen(page)
    page.goto(f"{HOME}/students/anowak2/samotnik")
    expect(page.get_by_text("anowak2 · 22")).to_be_visible()
