"""What holds for every page: language, flashes, headers and errors."""

import re
import sqlite3
from urllib.parse import quote

import pytest
from sqlalchemy.exc import OperationalError

from labjudge.domain.errors import JudgeFailure
from labjudge.domain.messages import catalogue, verbatim
from labjudge.web.bodies import MAX_BODY_BYTES
from labjudge.web.pages import courses
from labjudge.web.pages.browser.cookies import Cookie
from labjudge.web.pages.rendering import STATIC, TEMPLATES
from tests.fixtures.site import PASSWORD

SOURCES = {path: path.read_text() for path in TEMPLATES.rglob("*.html")}


def test_the_browsers_language_is_used_until_another_is_chosen(visit):
    visitor = visit()
    visitor.client.headers["Accept-Language"] = "de, pl;q=0.9, en;q=0.8"
    assert "Zaloguj się" in visitor.get("/sign-in").text
    visitor.post("/preferences", {"language": "en"})
    assert '<html lang="en"' in visitor.get("/sign-in").text


def test_a_flash_is_shown_once_and_only_to_the_browser_that_earned_it(visit):
    visitor, other = visit("student1"), visit("student2")
    visitor.post("/account/password", {"current": PASSWORD, "password": PASSWORD, "repeated": PASSWORD})
    other.client.cookies.set(Cookie.FLASH, visitor.client.cookies[Cookie.FLASH])
    assert "is changed" not in other.get("/account").text
    assert "is changed" in visitor.get("/account").text
    assert "is changed" not in visitor.get("/account").text


def test_damaged_cookies_are_ignored(site):
    cookies = "; ".join(f'{name}=ok.\xff"><b>.zz' for name in Cookie)
    reply = site.client().get("/sign-in", headers={"Cookie": cookies.encode("latin-1")})
    assert reply.status_code == 200
    assert "<b>" not in reply.text


def test_pages_are_never_cached_framed_or_allowed_inline_code(visit):
    for address in ("/account", "/no-such-page"):
        headers = visit("student1").get(address).headers
        assert (headers["cache-control"], headers["x-content-type-options"]) == ("no-store", "nosniff")
        assert "frame-ancestors 'none'" in headers["content-security-policy"]
        assert not re.search(r"unsafe|\*|http", headers["content-security-policy"])


def test_a_wrong_address_gets_a_page_but_in_the_api_gets_json(site):
    for address in ("/no-such-page", "/static/no-such-file", "/submissions/abc", f"/submissions/{10**30}"):
        reply = site.client().get(address)
        assert reply.headers["content-type"].startswith("text/html")
    assert site.client().get("/api/v1/no-such-route").json()["status"] == 404


@pytest.mark.parametrize(
    ("error", "status"),
    [
        (RuntimeError("hidden-detail"), 500),
        (JudgeFailure(verbatim("hidden-detail")), 503),
        (OperationalError("", {}, sqlite3.OperationalError("hidden-detail")), 503),
    ],
)
def test_a_fault_of_the_server_is_a_page_that_gives_nothing_away(visit, monkeypatch, error, status):
    def fail(*_):
        raise error

    monkeypatch.setattr(courses, "list_courses", fail)
    reply = visit("student1", raise_server_exceptions=False).get("/")
    assert reply.status_code == status
    assert "not your fault" in reply.text
    assert "hidden-detail" not in reply.text
    assert "content-security-policy" in reply.headers


def test_an_oversized_form_is_refused_with_the_limit(visit):
    reply = visit().post("/sign-in", {"login": "x" * 2 * MAX_BODY_BYTES})
    assert reply.status_code == 413
    assert "4 MiB" in reply.text


def test_every_message_that_a_template_names_exists():
    codes = {code for text in SOURCES.values() for code in re.findall(r"""\bt\(["'](\w+\.\w+)["']\s*[,)]""", text)}
    assert "pages.sign_out" in codes
    assert [code for code in codes if code.partition(".")[2] not in catalogue(code.partition(".")[0])] == []


def test_no_template_has_inline_code_or_turns_escaping_off():
    forbidden = re.compile(r"\s(style|on[a-z]+|hx-on\S*)=[\"']|<style|<script(?![^>]* src=)|\|\s*safe\b|autoescape")
    # The report of `labjudge similar` is a single file that the site never serves, so it carries its stylesheet.
    standalone = TEMPLATES / "similarity/report.html"
    sources = SOURCES | {standalone: SOURCES[standalone].replace("<style>{{ styles }}</style>", "")}
    assert [path.name for path, text in sources.items() if forbidden.search(text)] == []


def test_each_vendored_file_has_its_licence():
    names = [path.name for path in (STATIC / "vendor").iterdir()]
    assert {re.split("[-.]", name)[0] + ".LICENSE.txt" for name in names} <= set(names)


@pytest.mark.parametrize("odd", ["\x00", "\r\n", "%ff%00", "\u202e\U0001f600", "9" * 5000, "../..", "-1"], ids=range(7))
def test_odd_text_in_any_field_or_address_is_no_fault_of_the_server(site, visit, odd):
    visitor, task, number = visit("student1"), "/courses/lab/assignments/samotnik", site.graded("student1")
    part = quote(odd, safe="%")
    addresses = [f"/courses/{part}", f"/courses/lab/assignments/{part}", f"{task}/pictures/{part}", f"/welcome/{part}"]
    addresses += [
        f"{task}/submissions?offset={part}",
        f"/submissions/{part}",
        f"/sign-in?next=/{part}",
        f"/static/{part}",
    ]
    assert [address for address in addresses if visitor.get(address).status_code >= 500] == []
    fields = ("login", "password", "repeated", "current", "next", "back", "name", "code", "language", "form_id", "file")
    for address in (
        "/sign-in",
        "/preferences",
        "/account/password",
        "/account/tokens",
        task,
        f"/submissions/{number}/submit",
    ):
        assert visitor.post(address, dict.fromkeys(fields, odd)).status_code < 500, address
        assert visitor.post(address, files=dict.fromkeys(fields, (odd, b"\xff"))).status_code < 500, address
    assert visitor.post(task, {"form_id": odd}, files={"file": (f"{odd}.py", b"1")}).status_code < 500
