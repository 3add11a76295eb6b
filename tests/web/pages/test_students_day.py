"""A student's whole day in Chromium, with real grading."""

import re
from pathlib import Path

from playwright.sync_api import expect
from sqlalchemy import delete

from labjudge.db.tables.jobs import Job
from labjudge.languages.uploads import MAX_UPLOAD_BYTES
from labjudge.services.accounts import links
from labjudge.services.assignments.assignment_settings import update_settings
from labjudge.services.teaching import comments
from tests.fixtures.browser import PHONE, fits_the_screen
from tests.fixtures.site import PASSWORD

SOLUTIONS = Path(__file__).parents[3] / "reference" / "samotnik"
RIGHT = SOLUTIONS / "accepted" / "beginner.c"
WRONG = SOLUTIONS / "wrong_answer" / "never-from-the-left.pas"
ASSIGNMENT = "/courses/lab/assignments/samotnik"

DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def test_a_student_goes_from_a_one_time_link_through_a_mistake_to_full_marks(site, live_url, browse, grading):
    ta = site.actor("ta1")
    site.add("zosia", name="Zofia Żółć")
    update_settings(site.db, ta, "lab", "samotnik", {"attempt_limit": 3})
    page = browse(refusals={401, 422})

    page.goto(links.create_link(site.db, ta, "lab", "zosia", live_url).url)
    page.get_by_label("New password", exact=True).fill("pierwsze hasło")
    page.get_by_label("New password again").fill("pierwsze hasło")
    press(page, "Save and sign in")
    expect(page.get_by_role("status")).to_contain_text("sign in as zosia")
    follow(page, "Peg solitaire")
    expect(page.get_by_role("article")).to_contain_text("Print one board for each sequence of moves.")

    page.evaluate(DROP, ["notes.docx", "not a program"])
    press(page, "Submit")
    expect(page.get_by_role("alert")).to_contain_text("notes.docx")

    page.evaluate(DROP, ["samotnik.pas", WRONG.read_text()])
    expect(page.locator(".drop")).to_contain_text("samotnik.pas")
    press(page, "Trial run")
    expect(page.locator("#progress")).to_contain_text("Waiting")
    grading()
    expect(page.locator(".outcome")).to_contain_text("It is not a submission")

    press(page, "Submit this file")
    expect(page.get_by_role("region", name="What went wrong")).to_contain_text("left")
    expect(page.get_by_role("region", name="smallest failing case").locator("svg .disc").first).to_be_visible()
    expect(page.locator(".listing .k").first).to_be_visible()
    with page.expect_download() as download:
        page.locator("a[download]").click()
    assert download.value.suggested_filename == "samotnik.pas"
    assert download.value.path().read_bytes() == WRONG.read_bytes()
    comments.add_comment(site.db, ta, int(page.url.rpartition("/")[2]), "Count the directions.")
    page.reload()
    expect(page.get_by_role("region", name="From the staff")).to_contain_text("Count the directions.")

    follow(page, "Upload a new version")
    page.get_by_text("Or paste the code").click()
    page.get_by_label("Source code").fill(RIGHT.read_text())
    page.get_by_label("Language").select_option("c")
    press(page, "Submit")
    expect(page.locator(".outcome")).to_contain_text(re.compile(r"Accepted.*100 / 100", re.DOTALL))
    history = page.get_by_role("region", name="Your submissions").get_by_role("listitem")
    expect(history).to_have_count(3)
    expect(history.filter(has_text="Counts")).to_contain_text("solution.c")

    follow(page, "Assignments")
    expect(page.locator(".assignment", has_text="Peg solitaire")).to_contain_text(re.compile("2 of 3.*100 / 100", re.S))

    follow(page, "Zofia Żółć")
    page.get_by_label("Name", exact=True).fill("laptop")
    press(page, "Make a token")
    bearer = {"Authorization": f"Bearer {page.locator('#new-token').inner_text()}"}
    assert site.client().get("/api/v1/courses", headers=bearer).status_code == 200
    press(page, "Revoke laptop")
    expect(page.get_by_role("status")).to_contain_text("revoked")
    assert site.client().get("/api/v1/courses", headers=bearer).status_code == 401
    page.get_by_label("Current password").fill("pierwsze hasło")
    page.get_by_label("New password", exact=True).fill("drugie hasło")
    page.get_by_label("New password again").fill("drugie hasło")
    press(page, "Change password")
    expect(page.get_by_role("status")).to_contain_text("changed")

    press(page, "Polski")
    press(page, "Ciemne")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    press(page, "Wyloguj")
    expect(page.get_by_role("status")).to_contain_text("Wylogowano")
    page.goto(ASSIGNMENT)
    page.get_by_label("Login").fill("Zosia")
    page.get_by_label("Hasło").fill("pierwsze hasło")
    press(page, "Zaloguj się")
    expect(page.get_by_role("alert")).to_be_visible()
    page.get_by_label("Hasło").fill("drugie hasło")
    press(page, "Zaloguj się")
    expect(page).to_have_url(ASSIGNMENT)

    phone = browse("zosia", locale="pl", **PHONE)
    for address in ("/", ASSIGNMENT, f"{ASSIGNMENT}/submissions", "/submissions/1", "/submissions/2", "/account"):
        phone.goto(address)
        assert fits_the_screen(phone), address


def test_a_student_needs_neither_scripts_nor_a_mouse(browse, grading):
    page = browse(java_script_enabled=False)
    page.goto(ASSIGNMENT)
    expect(page.get_by_label("Login")).to_be_focused()
    page.keyboard.type("student1")
    page.keyboard.press("Tab")
    page.keyboard.type(f"{PASSWORD}\n")
    expect(page).to_have_url(ASSIGNMENT)
    page.wait_for_load_state()
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the content")).to_be_focused()

    page.locator("input[type=file]").set_input_files(SOLUTIONS / "compile_error" / "missing-semicolon.pas")
    page.get_by_role("button", name="Submit").press("Enter")
    expect(page.locator("#progress")).to_be_visible()
    grading()
    expect(page.get_by_role("region", name="Compile log")).to_contain_text("missing-semicolon.pas")
    expect(page.locator(".outcome")).to_contain_text("This used no attempt.")


def test_a_waiting_page_follows_the_queue_and_asks_more_often_near_its_head(site, browse):
    ahead = [site.submit(login) for login in ("student2", "ta1")]
    page = browse("student1")
    page.goto(f"/submissions/{site.submit('student1')}")
    progress, pauses = page.locator("#progress"), []
    for words in ("behind 2 programs", "behind 1 program…", "Waiting to be graded"):
        expect(progress).to_contain_text(words)
        pauses.append(int(re.search(r"\d+", progress.get_attribute("hx-trigger"))[0]))
        with site.db.writing():
            site.db.execute(delete(Job).where(Job.submission_id.in_(ahead[: len(pauses)])))
    assert pauses[0] > pauses[1] > pauses[2]


def test_a_file_that_is_too_large_is_stopped_before_it_is_sent(browse):
    page = browse("student1")
    page.goto(ASSIGNMENT)
    chooser = page.locator("input[type=file]")
    for size, said in ((MAX_UPLOAD_BYTES + 1, "1 MiB"), (MAX_UPLOAD_BYTES, "^$")):
        page.evaluate(DROP, ["main.py", "#" * size])
        assert re.search(said, chooser.evaluate("input => input.validationMessage"))


def test_the_browser_blocks_inline_scripts_and_styles_and_these_tests_notice(browse):
    page = browse("student1")
    page.goto("/account")
    with page.expect_console_message():
        page.evaluate("""document.body.append(Object.assign(document.createElement("script"), {text: "ran = 1"}))""")
    with page.expect_console_message():
        page.evaluate("""document.body.setAttribute("style", "display: none")""")
    assert page.evaluate("window.ran") is None
    expect(page.locator("body")).to_be_visible()
    assert ["Content Security Policy" in fault for fault in browse.faults] == [True, True]
    browse.faults.clear()
