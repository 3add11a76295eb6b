from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import select, update

from labjudge.db.tables.base import now
from labjudge.db.tables.people import Credential, SignInAttempt, User
from labjudge.domain.errors import Conflict, Refusal, Throttled, Unauthenticated
from labjudge.services.accounts import passwords, throttling, tokens
from labjudge.services.accounts.credentials import session_actor, token_actor
from labjudge.services.accounts.links import create_link
from labjudge.services.accounts.signing_in import change_password, sign_in, sign_out
from labjudge.services.site.site import add_first_admin, open_site
from tests.fixtures.databases import on_both_databases
from tests.fixtures.site import PASSWORD

# Addresses that are reserved for documentation. They are only ever text here.
HERE, THERE = "192.0.2.1", "192.0.2.2"


def guess(site, login="student1", address=HERE, password="wrong"):
    with site.database.session() as db, pytest.raises(Refusal) as refused:
        sign_in(db, login, password, address)
    return refused.type


def test_a_session_lasts_until_signing_out_or_its_end(site):
    first, second = (sign_in(site.db, " Student1 ", PASSWORD, HERE) for _ in range(2))
    sign_out(site.db, first)
    assert session_actor(site.db, second).login == "student1"
    with site.db.writing():
        site.db.execute(update(Credential).values(expires_at=now()))
    for session in (first, second):
        with pytest.raises(Unauthenticated):
            session_actor(site.db, session)


def test_one_kind_of_secret_does_not_pass_for_another_and_none_is_stored(site):
    session, token = sign_in(site.db, "student1", PASSWORD, HERE), site.tokens["student1"]
    link = create_link(site.db, site.actor("ta1"), "lab", "student1", "").url.rpartition("/")[2]
    guess(site, login="typed my password here")
    for check, secret in [(token_actor, session), (token_actor, link), (session_actor, token), (session_actor, link)]:
        with pytest.raises(Unauthenticated):
            check(site.db, secret)
    on_disk = b"".join(file.read_bytes() for file in site.settings.data_dir.iterdir())
    assert [
        secret for secret in (session, token, link, PASSWORD, "typed my password") if secret.encode() in on_disk
    ] == []
    assert site.db.scalar(select(User.password_hash)).startswith("$argon2id$")


@on_both_databases
def test_an_unknown_login_and_an_account_without_a_password_are_refused_alike(site):
    site.add("newcomer")
    assert {guess(site, login, password="") for login in ("nobody", "newcomer", "student1", "a\0b")} == {
        Unauthenticated
    }


@on_both_databases
def test_guesses_sent_together_are_throttled_and_the_owner_elsewhere_is_not(site):
    limit = throttling.TRIES_PER_LOGIN_AND_ADDRESS
    with ThreadPoolExecutor(6) as threads:
        refusals = list(threads.map(lambda _: guess(site), range(limit + 6)))
    while (refusal := guess(site)) is Unauthenticated:
        refusals.append(refusal)
    assert refusals.count(Unauthenticated) == limit
    assert guess(site, password=PASSWORD) is Throttled
    sign_in(site.db, "student1", PASSWORD, THERE)
    sign_in(site.db, "student2", PASSWORD, HERE)
    with site.db.writing():
        site.db.execute(update(SignInAttempt).values(created_at=now() - throttling.WINDOW))
    sign_in(site.db, "student1", PASSWORD, HERE)


@pytest.mark.parametrize(
    ("limit", "tries"),
    [
        ("TRIES_PER_LOGIN", [("student1", f"192.0.2.{number}") for number in range(3)]),
        ("TRIES_PER_ADDRESS", [(f"user{number}", HERE) for number in range(3)]),
        ("TRIES_PER_LOGIN_AND_ADDRESS", [("student1", f"2001:db8::{number}") for number in range(3)]),
    ],
)
def test_changing_the_address_or_the_login_does_not_escape_the_throttle(site, monkeypatch, limit, tries):
    monkeypatch.setattr(throttling, limit, 2)
    assert [guess(site, *each) for each in tries] == [Unauthenticated, Unauthenticated, Throttled]


@pytest.mark.parametrize(("peer", "third"), [("127.0.0.1", 401), (THERE, 429)], ids=["proxy", "stranger"])
def test_the_forwarded_address_is_believed_from_a_trusted_proxy_alone(site, monkeypatch, peer, third):
    monkeypatch.setattr(throttling, "TRIES_PER_LOGIN_AND_ADDRESS", 1)
    client = site.client(client=(peer, 1000))

    def status(forwarded):
        wrong = {"login": "student1", "password": "wrong"}
        return client.post("/api/v1/sign-in", json=wrong, headers={"X-Forwarded-For": forwarded}).status_code

    # A proxy appends the address that it sees to whatever the client claimed.
    assert [status(HERE), status(f"192.0.2.99, {HERE}"), status("192.0.2.3")] == [401, 429, third]


def test_changing_a_password_needs_the_old_one_and_ends_the_other_sessions(site):
    kept, other = (sign_in(site.db, "student1", PASSWORD, HERE) for _ in range(2))
    with pytest.raises(Refusal, match="current password"):
        change_password(site.db, site.actor("student1"), "wrong", "zażółć gęślą", HERE)
    change_password(site.db, site.actor("student1"), PASSWORD, "zażółć gęślą", HERE, kept)
    session_actor(site.db, kept)
    with pytest.raises(Unauthenticated):
        session_actor(site.db, other)
    assert guess(site, password=PASSWORD) is Unauthenticated
    sign_in(site.db, "student1", "zażo\u0301łć gęślą", HERE)


def test_a_password_has_a_least_and_a_greatest_length():
    for length in (passwords.MIN_PASSWORD, passwords.MAX_PASSWORD):
        stored = passwords.hash_password("x" * length)
        assert passwords.matches(stored, "x" * length)
        assert not passwords.matches(stored, "x" * (length + 1))
    for length in (passwords.MIN_PASSWORD - 1, 10**6):
        with pytest.raises(Refusal, match="characters"):
            passwords.hash_password("x" * length)


def test_a_user_makes_and_revokes_their_own_tokens_alone(site):
    client = site.client()
    made = client.post(
        "/api/v1/sign-in", json={"login": "student1", "password": PASSWORD, "name": "CI", "days": 2}
    ).json()
    client.headers["Authorization"] = f"Bearer {made['token']}"
    assert [token["name"] for token in client.get("/api/v1/me/tokens").json()["items"]] == ["tests", "CI"]
    assert tokens.list_tokens(site.db, site.actor("student1")).items[1].expires_at - now() > timedelta(days=1)
    assert site.client("ta1").delete(f"/api/v1/me/tokens/{made['id']}").status_code == 404
    assert client.delete(f"/api/v1/me/tokens/{made['id']}").status_code == 204
    assert client.get("/api/v1/me").status_code == 401


def test_a_user_cannot_pile_up_tokens(site):
    actor = site.actor("student1")
    with site.db.writing():
        for _ in range(tokens.MAX_TOKENS - 1):
            tokens.create_token(site.db, actor)
    with pytest.raises(Conflict):
        tokens.create_token(site.db, actor)


def test_the_first_admin_is_made_once_and_never_out_of_another_account(settings, site):
    with open_site(settings) as database, database.session() as db:
        admin = add_first_admin(db)
        assert token_actor(db, admin.token).admin
        assert session_actor(db, sign_in(db, admin.login, admin.password, HERE)).admin
        assert add_first_admin(db) is None
    with site.db.writing():
        site.db.execute(update(User).values(admin=False))
    assert add_first_admin(site.db) is None
    assert not site.actor("admin").admin
