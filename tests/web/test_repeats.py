from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import select, update

from labjudge.db.repeats import KEPT_FOR, AlreadyDone, Once
from labjudge.db.tables.base import now
from labjudge.db.tables.people import Credential
from labjudge.db.tables.repeats import DoneRequest
from labjudge.services.accounts import tokens
from labjudge.services.scores.marks import get_marks
from labjudge.services.teaching.comments import add_comment, list_comments
from tests.fixtures.databases import on_both_databases

KEY = {"Idempotency-Key": "one"}
TOKENS = "/api/v1/me/tokens"


@pytest.fixture
def comments(site):
    return f"/api/v1/submissions/{site.submit('student1')}/comments"


@on_both_databases
def test_a_repeat_gets_the_first_reply_and_another_request_may_not_use_its_key(site, comments):
    ta = site.client("ta1")
    first, second = (ta.post(comments, json={"text": "Good"}, headers=KEY) for _ in range(2))
    assert (second.status_code, second.json()) == (201, first.json())
    assert ta.post(comments, json={"text": "Bad"}, headers=KEY).json()["code"] == "repeats.key_reused"
    assert site.client("admin").post(comments, json={"text": "Good"}, headers=KEY).status_code == 201
    assert ta.get(comments).json()["total"] == 2


def test_a_refused_request_leaves_its_key_free(site, comments):
    ta = site.client("ta1")
    assert [ta.post(comments, json={"text": text}, headers=KEY).status_code for text in ("", "Good")] == [422, 201]


def test_a_secret_is_neither_kept_nor_made_again(site):
    ta = site.client("ta1")
    token = ta.post(TOKENS, json={"name": "laptop"}, headers=KEY).json()["token"]
    assert ta.post(TOKENS, json={"name": "laptop"}, headers=KEY).json()["code"] == "repeats.no_reply"
    assert len(site.db.scalars(select(Credential).filter_by(name="laptop")).all()) == 1
    assert token not in site.db.scalars(select(DoneRequest.reply)).one()


def test_a_revoked_token_is_not_told_the_first_reply(site, comments):
    ta, actor = site.client("ta1"), site.actor("ta1")
    ta.post(comments, json={"text": "Good"}, headers=KEY)
    tokens.revoke_token(site.db, actor, tokens.list_tokens(site.db, actor).items[0].id)
    assert ta.post(comments, json={"text": "Good"}, headers=KEY).status_code == 401


@on_both_databases
def test_of_two_that_both_found_no_key_the_second_is_rolled_back(site):
    number, ta = site.submit("student1"), site.actor("ta1")
    with site.database.session() as one, site.database.session() as other:
        for db in (one, other):
            Once(db, "key", "content").begin()
        add_comment(one, ta, number, "Good")
        with pytest.raises(AlreadyDone):
            add_comment(other, ta, number, "Good")
    assert list_comments(site.db, ta, number).total == 1


@on_both_databases
def test_a_form_sent_many_times_at_once_is_done_once(site, visit):
    number, ta = site.submit("student1"), visit("ta1")
    address, form = f"/submissions/{number}/staff/comments", {"text": "Good", "form_id": "one"}
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: ta.post(address, form).status_code, range(4))) == {303}
    assert list_comments(site.db, site.actor("ta1"), number).total == 1


@on_both_databases
def test_only_the_last_change_made_by_a_form_counts_as_repeated(site, visit):
    ta, address = visit("ta1"), "/courses/lab/staff/students/student1/samotnik/override"
    for score in (50, 60, 50, 50):
        ta.post(address, {"score": score, "reason": "Defence", "form_id": "one"})
        assert get_marks(site.db, site.actor("ta1"), "lab", "samotnik", "student1").standing.score == score


def test_old_keys_are_dropped(site, comments):
    ta = site.client("ta1")
    ta.post(comments, json={"text": "Good"}, headers=KEY)
    with site.db.writing():
        site.db.execute(update(DoneRequest).values(created_at=now() - KEPT_FOR - timedelta(seconds=1)))
    ta.post(comments, json={"text": "Better"}, headers={"Idempotency-Key": "two"})
    assert "Better" in site.db.scalars(select(DoneRequest.reply)).one()
