"""A teacher and a student, in a real browser that keeps no cookie in a frame."""

from playwright.sync_api import expect

from tests.fixtures.lti import Campus
from tests.fixtures.site import PASSWORD


def test_from_deep_linking_in_a_frame_to_a_grade(site, platform, visit, chromium, live_url):
    campus, platform.tool = Campus(site, platform, visit), live_url
    campus.register()
    with chromium.new_context(locale="en-GB") as teacher:
        page = teacher.new_page()
        page.goto(f"{platform.url}/course?user=teacher&hint=choose")
        frame = page.frame_locator("iframe")
        with teacher.expect_page() as opened:
            frame.get_by_role("link", name="Link it in a new window").click()
        window = opened.value
        window.locator("[name=login]").fill("ta1")
        window.locator("[name=password]").fill(PASSWORD)
        window.keyboard.press("Enter")
        window.get_by_label("Course in labjudge").select_option("lab")
        window.get_by_role("button", name="Link the course").click()
        expect(window.get_by_text("Linked to “Programming <1>”")).to_be_visible()
        frame.get_by_role("link", name="Continue").click()
        frame.locator("[value=samotnik]").check()
        frame.get_by_role("button", name="Add").click()
        expect(frame.get_by_text("Activity added")).to_be_visible()
        (activity,) = platform.chosen
        assert (activity["custom"], activity["lineItem"]["scoreMaximum"]) == ({"labjudge_assignment": "samotnik"}, 100)

        with chromium.new_context(locale="pl") as student:
            page = student.new_page()
            page.goto(f"{platform.url}/course?user=ann&hint=samotnik")
            with student.expect_page() as opened:
                page.frame_locator("iframe").get_by_role("link", name="Otwórz labjudge").click()
            expect(opened.value.locator(".masthead")).to_contain_text("Ann Nowak")
            assert opened.value.url == f"{live_url}/courses/lab/assignments/samotnik"

        window.get_by_role("button", name="Preview").click()
        window.locator("[name=confirm]").click()
        expect(window.get_by_text("Bob Lis")).to_be_visible()
        window.wait_for_url("**/people")
    site.graded("ann", 80)
    assert campus.send() == [("ann", 80)]


def test_only_pages_without_a_session_may_be_framed(campus, platform, visit):
    visitor = visit("ta1")
    in_frame = visitor.get(platform.login_address("ann", "samotnik"), headers={"Sec-Fetch-Dest": "iframe"})
    assert "frame-ancestors" not in in_frame.headers["content-security-policy"]
    assert "Ta1" not in in_frame.text
    for address in ("/courses/lab", "/lti/link/none", "/lti/enter/none"):
        assert "frame-ancestors 'none'" in visitor.get(address).headers["content-security-policy"]


def test_a_launch_that_no_browser_is_tied_to_signs_nobody_in(campus, platform, visit):
    address = platform.login_address("ann", "samotnik").replace("%2Flaunch", "%2Fchoose")
    platform.login_address = lambda *_: address
    assert "address for choosing" in campus.launch("ann").text
