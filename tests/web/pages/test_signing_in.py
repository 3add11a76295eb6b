from urllib.parse import parse_qs, urlsplit

import pytest

from labjudge.services.accounts import links, signing_in
from labjudge.web.pages.browser.cookies import Cookie
from tests.fixtures.site import PASSWORD

STUDENT = {"login": "student1", "password": PASSWORD}
NEW = {"password": "a new long password", "repeated": "a new long password"}
ELSEWHERE = [
    "https://example.invalid/",
    "//example.invalid",
    "/\\example.invalid",
    "/\t/example.invalid",
    "/\r\nSet-Cookie: a=b",
    "javascript:alert(1)",
    "example.invalid",
]


def session_cookie(reply):
    return next(line for line in reply.headers.get_list("set-cookie") if Cookie.SESSION in line)


def link_for(site, login):
    return urlsplit(links.create_link(site.db, site.actor("ta1"), "lab", login, "http://testserver").url).path


def test_signing_in_leads_back_to_the_page_that_was_asked_for(visit):
    visitor, wanted = visit(), "/courses/lab/assignments/samotnik/submissions?offset=50"
    (then,) = parse_qs(urlsplit(visitor.get(wanted).headers["location"]).query)["next"]
    assert visitor.post("/sign-in", STUDENT | {"next": then}).headers["location"] == wanted
    assert visitor.get(wanted).status_code == 200


def test_no_address_leads_off_the_site(visit):
    visitor = visit("student1")
    for address in ELSEWHERE:
        assert visitor.post("/sign-in", STUDENT | {"next": address}).headers["location"] == "/"
        assert visitor.get("/sign-in", params={"next": address}).headers["location"] == "/"
        assert visitor.post("/preferences", {"back": address}).headers["location"] == "/"


def test_over_plain_http_the_cookie_is_hidden_from_scripts_and_ends_with_the_browser(visit):
    _, *flags = session_cookie(visit().post("/sign-in", STUDENT)).split("; ")
    assert sorted(flags) == ["HttpOnly", "Path=/", "SameSite=lax"]


def test_over_tls_the_cookie_is_secure_and_bound_to_the_host(visit):
    visitor = visit(base_url="https://testserver")
    cookie = session_cookie(visitor.post("/sign-in", STUDENT))
    assert cookie.startswith("__Host-")
    assert "; Secure" in cookie
    assert visitor.get("/account").status_code == 200


def test_behind_a_tls_proxy_a_cookie_planted_by_a_neighbouring_host_is_ignored(visit):
    visitor = visit("student1")
    assert visitor.get("/account").status_code == 200
    assert visitor.get("/account", headers={"X-Forwarded-Proto": "https"}).status_code == 303
    assert "; Secure" in visitor.get("/sign-in", headers={"X-Forwarded-Proto": "https"}).headers["set-cookie"]


@pytest.mark.parametrize("leaving", [("/sign-out", {}), ("/sign-in", STUDENT | {"login": "student2"})])
def test_a_copy_of_the_cookie_is_worthless_after_signing_out_or_in_again(site, visit, leaving):
    visitor = visit("student1")
    copy = site.client(cookies={Cookie.SESSION: visitor.client.cookies[Cookie.SESSION]}, follow_redirects=False)
    assert copy.get("/account").status_code == 200
    visitor.post(*leaving)
    assert copy.get("/account").status_code == 303


def test_a_token_opens_no_page_and_a_session_no_route_of_the_api(site, visit):
    assert site.client("student1", follow_redirects=False).get("/account").status_code == 303
    assert visit("student1").get("/api/v1/courses").status_code == 401


def test_guessing_is_throttled_and_the_password_is_never_sent_back(visit):
    visitor = visit()
    for _ in range(100):
        reply = visitor.post("/sign-in", STUDENT | {"password": "a wrong guess"})
        assert "a wrong guess" not in reply.text
        if reply.status_code != 401:
            break
    assert reply.status_code == 429
    assert 'value="student1"' in reply.text


def test_a_link_survives_being_opened_and_a_slip_and_then_works_once(site, visit):
    visitor, link = visit(), link_for(site, "student1")
    assert "<p>Student1</p>" in visitor.get(link).text
    assert "not the same" in visitor.post(link, NEW | {"repeated": "another"}).text
    assert visitor.post(link, {"password": "short", "repeated": "short"}).status_code == 422
    assert visitor.post(link, NEW).status_code == 303
    assert "sign in as student1" in visitor.get("/account").text
    assert (visitor.get(link).status_code, visitor.post(link, NEW).status_code) == (404, 404)


def test_a_new_password_needs_the_old_one_and_signs_out_only_other_browsers(visit):
    here, there = visit("student1"), visit("student1")
    assert here.post("/account/password", NEW | {"current": "not the password"}).status_code == 422
    assert there.get("/account").status_code == 200
    assert here.post("/account/password", NEW | {"current": PASSWORD}).status_code == 303
    assert (here.get("/account").status_code, there.get("/account").status_code) == (200, 303)


def test_a_poll_from_an_ended_session_reloads_the_page_instead_of_showing_a_form_inside_it(site, visit):
    reply = visit().get(f"/submissions/{site.submit('student1')}/progress", headers={"HX-Request": "true"})
    assert (reply.headers["hx-refresh"], reply.text) == ("true", "")


def test_an_upload_from_an_ended_session_is_not_lost_in_silence(site, visit):
    visitor, page = visit("student1"), "/courses/lab/assignments/samotnik"
    signing_in.sign_out(site.db, visitor.client.cookies[Cookie.SESSION])
    sent = {"files": {"file": ("main.py", b"print(1)")}, "headers": {"Referer": f"http://testserver{page}"}}
    reply = visitor.post(page, follow_redirects=True, **sent)
    assert "what you sent was not saved" in reply.text
    assert f'name="next" value="{page}"' in reply.text
