"""What a platform sends is taken up to each limit, and beyond it is refused with the limit's number."""

import socket

import pytest

from labjudge.services.campus import remote
from labjudge.services.campus.lti import calls
from labjudge.services.campus.lti.vocabulary import CLAIM
from tests.fixtures.lti import PASTED


def preview(site):
    return site.client("ta1").post("/api/v1/courses/lab/lti/roster?dry_run=true", json={})


def test_an_address(site):
    def register(length):
        values = PASTED | {"keys_url": PASTED["keys_url"].ljust(length, "s")}
        return site.client("admin").post("/api/v1/lti/platforms", json=values)

    assert "more than 2000 characters" in register(2001).text
    assert register(2000).status_code == 201


def test_an_identifier(site, campus, platform):
    longest, too_long = "a" * 255, "b" * 256
    platform.people[longest] = platform.people.pop("ann")
    assert len(preview(site).json()["roster"]["students"]) == 2
    assert campus.launch(longest).status_code == 303
    platform.people[too_long] = platform.people.pop("bob")
    assert "more than 255 characters" in preview(site).text
    assert "more than 255 characters" in campus.launch(too_long).text
    platform.extra_claims = {CLAIM + "context": {"id": too_long}}
    assert "more than 255 characters" in campus.launch(longest).text


def test_the_pages_and_size_of_a_list(site, campus, platform, monkeypatch):
    monkeypatch.setattr(calls, "MAX_PAGES", 3)
    assert preview(site).status_code == 200
    monkeypatch.setattr(calls, "MAX_PAGES", 2)
    assert "more than 2 pages" in preview(site).text

    platform.people["teacher"] = ("T" * 3000, None, "Instructor")
    monkeypatch.setattr(remote, "MAX_REPLY_BYTES", 2048)
    assert "more than 2 KiB" in preview(site).text


def test_the_time_of_a_call(monkeypatch):
    monkeypatch.setattr(remote, "TIMEOUT_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(remote.RemoteFailure, match=r"within 0\.05 s"):
        remote.call("GET", f"http://127.0.0.1:{silent.getsockname()[1]}/")
