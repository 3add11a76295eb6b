"""Every route of the pages with every role, and every form with a forged token."""

import re
import sqlite3
from contextlib import closing

import pytest
from fastapi.routing import iter_route_contexts

from labjudge.domain.messages import verbatim
from labjudge.domain.reports import Diagnosis, Explanation
from labjudge.services.accounts import links, tokens
from labjudge.services.assignments import assignments
from labjudge.services.rejudges.starting import RejudgeFilter, start_rejudge
from labjudge.services.teaching import appeals, comments, mistakes
from labjudge.web.bodies import MAX_BODY_BYTES
from labjudge.web.pages.browser import csrf
from labjudge.web.pages.rendering import FORM_ID
from labjudge.web.pages.staff.shown import SHOWN
from tests.fixtures.confined_tas import confine, names_student1, refusal_of, unmarked_changes
from tests.fixtures.lti import link_on_paper
from tests.fixtures.similarity import pair_in_group_a
from tests.web.pages.route_table import ROLES, SIGN_IN, STAFF, TABLE
from tests.web.pages.small_problems import PNG, add_problem

# After these the browser has another session, in which the same form is out of date.
SESSIONS = {"POST /sign-in", "POST /sign-out", "POST /welcome/{secret}"}


@pytest.fixture
def address(route, site, tmp_path):
    """Of the route, with a real object for each of its parameters."""
    confine(site)
    db, ta, path = site.db, site.actor("ta1"), route.split()[1].replace(":path", "")
    first = site.graded("student1", 0, explanation=Explanation(Diagnosis("slip", verbatim("A slip."))))
    second = site.graded("student1", verdict="judge_error", content=b"print(2)\n")
    slug = "samotnik"
    if "/pictures/" in path or path.endswith(".pdf"):
        files = (
            {"statement.pdf": b"%PDF-1.4\n"} if path.endswith(".pdf") else {"statement.md": "![](a.png)", "a.png": PNG}
        )
        add_problem(site, tmp_path, slug := "squares", files)
    if "/similarity" in path:
        slug, pair = "hanoi", pair_in_group_a(site)
    if "/downloads/" in path:
        offered = {"problem.toml": '[build.python]\nfiles = "own"\npublic = "a.png"', "own/a.png": PNG}
        add_problem(site, tmp_path, slug := "squares", offered)
    # Also so that the lists of appeals have something to give away.
    appeal = appeals.open_appeal(db, site.actor("student1"), "lab", "samotnik", "Why?")
    if "/lti" in path:
        link_on_paper(site)
    makers = {
        "appeal_id": lambda: appeal.id,
        "submission_id": lambda: second if path.endswith("/retry") else first,
        "secret": lambda: links.create_link(db, ta, "lab", "student1", "").url.rpartition("/")[2],
        "pair": lambda: pair,
        "group_id": lambda: 1,
        "into": lambda: 2,
        "platform_id": lambda: 1,
        "ticket": lambda: "none",
        "token_id": lambda: tokens.create_token(db, site.actor("student1")).id,
        "comment_id": lambda: comments.add_comment(db, ta, first, "A comment").id,
        "key": lambda: mistakes.mistake_groups(db, ta, "lab", slug, "en").items[0].key,
        "digest": lambda: assignments.get_assignment(db, ta, "lab", slug).version,
        "rejudge_id": lambda: start_rejudge(db, ta, "lab", RejudgeFilter()),
    }
    made = {name: make() for name, make in makers.items() if f"{{{name}}}" in path}
    query = f"?old={first}&new={second}" if path.endswith("/diff") else ""
    query = "?merged=1&into=2" if path.endswith("/merge") else query
    name = "python/a.png" if "/downloads/" in path else "a.png"
    return path.format(course="lab", slug=slug, login="student1", name=name, decision="discard", **made) + query


class Stored:
    """Tells whether the database was written to, and puts it back."""

    def __init__(self, connection, copy):
        self.connection, self.copy = connection, copy
        connection.backup(copy)
        self.version = self._version()

    def changed(self):
        return self._version() != self.version

    def put_back(self):
        if self.changed():
            self.copy.backup(self.connection)
            self.version = self._version()

    def _version(self):
        return self.connection.execute("PRAGMA data_version").fetchone()


@pytest.fixture
def watch(site):
    with (
        closing(sqlite3.connect(site.database.engine.url.database)) as live,
        closing(sqlite3.connect(":memory:")) as copy,
    ):
        yield lambda: Stored(live, copy)


def send(visitor, route, address, token=None, **options):
    row = TABLE[route]
    if row.form is None:
        return visitor.get(address)
    form = row.form | {FORM_ID: "one", csrf.FIELD: visitor.token if token is None else token}
    return visitor.client.post(address, data=form, files=row.file and {"file": row.file}, **options)


def outcome(reply):
    to_sign_in = reply.headers.get("location", "").startswith("/sign-in") and reply.request.url.path != "/sign-out"
    return SIGN_IN if to_sign_in else reply.status_code


def endpoint_of(site, form):
    action = re.match(r'<form[^>]* action="([^"?#]*)', form)
    for route in iter_route_contexts(site.app.routes):
        if action and "POST" in (route.methods or ()) and route.path_regex.match(action[1]):
            return route.endpoint
    return None


def test_the_table_has_every_route_and_no_other(site):
    served = {
        f"{method} {route.path}"
        for route in iter_route_contexts(site.app.routes)
        for method in route.methods or ()
        if route.endpoint.__module__.startswith("labjudge.web.pages.")
    }
    assert served == set(TABLE)


def test_every_change_by_staff_says_whether_it_is_for_leads():
    assert unmarked_changes({route: row.refused for route, row in TABLE.items()}, STAFF) == []


@pytest.mark.parametrize("route", TABLE)
def test_a_route_serves_those_it_is_for_and_no_forged_form(site, route, address, visit, watch):
    row, visitors = TABLE[route], {role: visit(role) for role in ROLES}
    allowed, stored = [role for role in ROLES if not refusal_of(route, row.refused, role)], watch()
    forged_as = {allowed[0], "admin"}
    for role, visitor in visitors.items():
        refusal = refusal_of(route, row.refused, role)
        if row.form is not None and not refusal and role in forged_as:
            forged = [send(visitor, route, address, token) for token in ("", visitors["other_ta"].token)]
            forged.append(send(visitor, route, address, headers={"Sec-Fetch-Site": "same-site"}))
            assert [(each.status_code, "out of date" in each.text) for each in forged] == [(403, True)] * 3, role
            assert not stored.changed(), role
        reply = send(visitor, route, address)
        assert outcome(reply) in ((refusal,) if refusal else row.answers), role
        if role == "ta_of_b" and not refusal and "{secret}" not in route:
            assert not names_student1(reply)
        assert "out of date or came from" not in reply.text, role
        for form in re.findall(r'<form[^>]*method="post".*?</form>', reply.text, re.DOTALL):
            assert visitor.token in form, role
            assert f'name="{FORM_ID}"' in form, role
            if f'name="{SHOWN}"' in form:
                assert hasattr(endpoint_of(site, form), "edits"), "it shows stored values, so its route needs @edits"
            elif hasattr(endpoint_of(site, form), "edits"):
                assert row.form is not None, "only a confirmation may lack the values that were shown"
        if refusal or row.form is None:
            assert not stored.changed(), role
        else:
            stored.put_back()


@pytest.mark.parametrize(
    "route", [route for route, row in TABLE.items() if row.form is not None and route not in SESSIONS]
)
def test_a_form_that_is_sent_again_changes_nothing_more(route, address, visit, watch):
    row = TABLE[route]
    visitor = visit(next(role for role in ("ta1", "student1", "admin") if not row.refused.get(role)))
    first = send(visitor, route, address)
    stored = watch()
    second = send(visitor, route, address)
    assert not stored.changed()
    assert first.status_code != 303 or second.headers["location"] == first.headers["location"]


@pytest.mark.parametrize("route", [route for route in TABLE if "{rejudge_id}" in route or route.endswith("/diff")])
def test_an_object_is_not_reached_through_another_courses_address(route, address, visit, watch):
    visitor, stored = visit("other_ta"), watch()
    assert send(visitor, route, address.replace("/lab/", "/other/")).status_code == 404
    assert not stored.changed()


@pytest.mark.parametrize("route", ["POST /submissions/{submission_id}/staff/comments/{comment_id}/delete"])
def test_a_comment_is_not_reached_through_another_submissions_address(site, route, address, visit):
    own = site.submit("other_student", course="other")
    assert send(visit("other_ta"), route, address.replace("/submissions/1/", f"/submissions/{own}/")).status_code == 404


def test_a_large_body_is_not_read_before_its_sender_is_known_to_be_staff(visit):
    # Were it read, its missing token would be the answer.
    files = {"file": ("new.zip", b"x" * 2 * MAX_BODY_BYTES)}
    for role in (None, "other_ta"):
        assert outcome(visit(role).client.post("/courses/lab/staff/new-assignment", files=files)) == STAFF[role]
    assert "out of date" in visit("ta1").client.post("/courses/lab/staff/new-assignment", files=files).text


def test_a_form_with_no_cookie_at_all_is_refused_whatever_its_token(site):
    assert site.client().post("/preferences", data={csrf.FIELD: csrf.token_for("")}).status_code == 403
