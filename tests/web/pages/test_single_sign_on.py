"""In Chromium, against a provider that was not written here."""

from playwright.sync_api import expect

from labjudge.domain.settings import Settings
from labjudge.services.campus.oidc.checkup import examine_sign_on
from labjudge.services.campus.oidc.provider import CALLBACK
from labjudge.web.pages.browser.cookies import Cookie
from tests.fixtures.browser import PATIENCE_MS
from tests.fixtures.sign_on import real_provider, sign_on_settings


def test_a_stranger_is_turned_away_and_a_student_reaches_the_page_that_they_wanted(site, live_url, chromium):
    site.add("ann", name="Ann Nowak", email="ann@uni.example")
    site.add("bob", name="Bob Lis", email="bob@uni.example")
    with real_provider(live_url + CALLBACK) as issuer, chromium.new_context(locale="en-GB") as context:
        chosen = site.settings.model_dump() | sign_on_settings(issuer) | {"public_url": live_url}
        site.database.settings = Settings(**chosen)
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()

        def sign_in(name):
            page.get_by_role("link", name="Sign in with your university account").click()
            page.locator("[name=name]").fill(name)
            page.get_by_role("button", name="Go").click()

        page.goto(live_url)
        sign_in("eve")
        expect(page.get_by_role("alert")).to_contain_text("eve@uni.example, which is on no class list")

        context.clear_cookies()
        page.goto(f"{live_url}/courses/lab/assignments/hanoi")
        sign_in("ann")
        expect(page).to_have_url(f"{live_url}/courses/lab/assignments/hanoi")
        expect(page.locator("body")).to_contain_text("Ann Nowak")

        # The provider remembers Ann, yet the next person at this computer is asked who they are.
        context.clear_cookies(name=Cookie.SESSION)
        page.goto(live_url)
        sign_in("bob")
        expect(page.locator("body")).to_contain_text("Bob Lis")

        for secret, state in ((chosen["oidc_client_secret"], "ok"), ("wrong", "broken")):
            (finding,) = examine_sign_on(Settings(**chosen | {"oidc_client_secret": secret}))
            assert finding.state == state
