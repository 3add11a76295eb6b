"""In a browser: a TA is tied to a lab group, and then confined to it."""

from playwright.sync_api import expect

from tests.fixtures.browser import PHONE, fits_the_screen
from tests.web.pages.staff.reading import HOME


def save(form):
    with form.page.expect_navigation():
        form.get_by_role("button", name="Save").click()


def test_a_tas_lists_open_on_their_group_and_a_lead_can_confine_them_to_it(site, browse):
    site.add("ta2", "ta")
    others_work = [site.graded(login) for login in ("student1", "student2")][1]
    lead, ta = browse("ta1", refusals=[409], **PHONE), browse("ta2", refusals=[404])
    lead.goto(f"{HOME}/people")
    lead.get_by_role("link", name="TAs", exact=True).click()
    assert fits_the_screen(lead)
    lead.get_by_role("form", name="ta2").get_by_label("A", exact=True).check()
    save(lead.get_by_role("form", name="ta2"))

    for path in ("", "/people", "/submissions", "/scores"):
        ta.goto(HOME + path)
        expect(ta.get_by_role("main")).to_contain_text("Student1")
        expect(ta.get_by_role("main")).not_to_contain_text("Student2")
    with ta.expect_navigation():
        ta.get_by_label("Lab group").select_option(label="All groups")
    with ta.expect_navigation():
        ta.get_by_role("link", name="Total").click()
    expect(ta.get_by_role("main")).to_contain_text("Student2")

    limits = lead.get_by_role("form", name="Limits")
    limits.get_by_role("combobox").select_option("own_groups")
    save(limits)
    expect(limits.get_by_role("alert")).to_contain_text("make yourself a lead first")
    lead.get_by_role("form", name="ta1").get_by_label("Leads the course").check()
    save(lead.get_by_role("form", name="ta1"))
    limits.get_by_role("combobox").select_option("own_groups")
    save(limits)

    ta.reload()
    expect(ta.get_by_role("main")).not_to_contain_text("Student2")
    assert ta.goto(f"/submissions/{others_work}").status == 404
    ta.goto(f"{HOME}/assignments/samotnik/settings")
    expect(ta.get_by_text("Only the course's leads can change this.").first).to_be_visible()
    expect(ta.get_by_role("button", name="Save")).to_be_disabled()
    lead.goto(f"{HOME}/audit")
    expect(lead.get_by_role("main")).to_contain_text("work with their own groups")
