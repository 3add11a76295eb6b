import json

import pytest
from joserfc import jwt
from joserfc.jwk import ECKey, OctKey

from labjudge.domain.errors import Refusal
from labjudge.domain.settings import Settings, read_settings
from labjudge.services.campus.oidc import provider
from labjudge.services.campus.oidc.checkup import examine_sign_on
from labjudge.services.campus.oidc.provider import CALLBACK
from tests.fixtures.sign_on import CLIENT_ID, CLIENT_SECRET, base64url, sign_on_settings, signed

ANN = {"email": "Ann@Uni.example", "email_verified": True}


@pytest.fixture
def site_settings(oidc_stand_in):
    return sign_on_settings(oidc_stand_in.issuer)


@pytest.fixture
def ann(site):
    site.add("ann", email="ann@uni.example")


def unsigned(claims):
    return ".".join(base64url(json.dumps(part).encode()) for part in ({"alg": "none"}, claims)) + "."


def test_no_flawed_token_signs_anyone_in(ann, sign_on):
    flaws = [
        ("not signed", {"sign": unsigned}),
        ("not signed", {"sign": lambda claims: signed(claims, ECKey.generate_key("P-256"))}),
        ("not signed", {"sign": lambda claims: jwt.encode({"alg": "HS256"}, claims, OctKey.import_key(CLIENT_SECRET))}),
        ("not signed", {"sign": lambda claims: "rubbish"}),
        ("another client", {"aud": "other"}),
        ("another client", {"aud": [CLIENT_ID, "other"], "azp": "other"}),
        ("another issuer", {"iss": "https://other.example"}),
        ("another sign-in", {"nonce": "other"}),
        ("another sign-in", {"nonce": None}),
        ("has expired", {"exp": 1_000_000_000}),
        ("names nobody", {"sub": ""}),
    ]
    for words, flaw in flaws:
        visitor = sign_on(**ANN, **flaw)
        assert (visitor.reply.status_code, visitor.login()) == (403, None)
        assert words in visitor.reply.text
    assert sign_on(**ANN).login() == "ann"


def test_an_answer_works_once_and_only_in_the_browser_that_asked(ann, visit, oidc_stand_in, sign_on):
    visitor = visit()
    answer = oidc_stand_in.authorize(visitor.get("/sign-in/oidc?next=/courses/lab").headers["location"], **ANN)
    assert visit().get(CALLBACK, params=answer).status_code == 403
    assert visitor.get(CALLBACK, params=answer).headers["location"] == "/courses/lab"
    assert visitor.get(CALLBACK, params=answer).status_code == 403
    _, used_token = oidc_stand_in.codes[answer["code"]]
    assert sign_on(sign=lambda claims: used_token).login() is None


def test_next_leads_nowhere_else(ann, sign_on):
    assert sign_on("/sign-in/oidc?next=//other.example", **ANN).reply.headers["location"] == "/"


@pytest.mark.parametrize("more", [{"error": "<b>access_denied"}, {"iss": "https://other.example"}, {"code": ""}])
def test_an_answer_with_an_error_or_from_elsewhere_gets_a_page(ann, visit, oidc_stand_in, more):
    visitor = visit()
    answer = oidc_stand_in.authorize(visitor.get("/sign-in/oidc").headers["location"], **ANN)
    reply = visitor.get(CALLBACK, params=answer | more)
    assert reply.status_code == 403 and "Try again" in reply.text and "<b>" not in reply.text


def test_a_new_key_is_fetched_and_the_old_one_then_refused(ann, sign_on, oidc_stand_in):
    assert sign_on(**ANN).login() == "ann"
    old, oidc_stand_in.key = oidc_stand_in.key, ECKey.generate_key("P-256")
    assert sign_on().login() == "ann"
    assert sign_on(sign=lambda claims: signed(claims, old)).login() is None


def test_a_provider_that_is_down_gets_a_page_and_ends_no_session(ann, visit, sign_on, oidc_stand_in, monkeypatch):
    earlier = sign_on(**ANN)
    oidc_stand_in.down = True
    assert sign_on(**ANN).reply.status_code == 502
    monkeypatch.setattr(provider, "DISCOVERY_SECONDS", -1)
    reply = visit().get("/sign-in/oidc")
    assert reply.status_code == 502 and "not answering" in reply.text
    assert earlier.login() == "ann"
    oidc_stand_in.down = False
    assert sign_on(**ANN).login() == "ann"


def test_the_log_has_the_cause_but_not_the_secret(visit, oidc_stand_in, caplog):
    visitor = visit()
    answer = oidc_stand_in.authorize(visitor.get("/sign-in/oidc").headers["location"])
    reply = visitor.get(CALLBACK, params=answer | {"code": "wrong"})
    assert "invalid_grant" in caplog.text
    assert CLIENT_SECRET not in caplog.text + reply.text


def test_the_secret_goes_in_the_form_where_only_that_is_taken(ann, sign_on, oidc_stand_in):
    oidc_stand_in.metadata["token_endpoint_auth_methods_supported"] = ["client_secret_post"]
    assert sign_on(**ANN).login() == "ann"


def test_user_info_counts_only_for_the_same_subject_and_address(ann, sign_on, oidc_stand_in):
    oidc_stand_in.user_info = ANN | {"sub": "other"}
    assert sign_on().login() is None
    oidc_stand_in.user_info = {"email": "eve@uni.example", "email_verified": True}
    assert sign_on(email="ann@uni.example").login() is None
    oidc_stand_in.user_info = {"email": "ann@uni.example"}
    assert sign_on(email_verified=True).login() is None
    oidc_stand_in.user_info = ANN
    assert sign_on().login() == "ann"


@pytest.mark.parametrize(
    ("settings", "metadata", "state", "words"),
    [
        ({"public_url": "https://lab.example/"}, {}, "ok", "https://lab.example/sign-in/oidc/callback"),
        ({}, {}, "gap", "LABJUDGE_PUBLIC_URL"),
        ({"oidc_client_secret": "wrong"}, {}, "broken", "does not accept"),
        ({"oidc_issuer": "http://sso.invalid"}, {}, "broken", "begins with https://"),
        ({}, {"issuer": "https://sso.invalid/{tenantid}"}, "broken", "calls itself"),
        ({}, {"authorization_endpoint": "javascript:1"}, "broken", "begins with https://"),
        ({}, {"jwks_uri": None}, "broken", "expected format"),
    ],
)
def test_doctor_names_what_is_wrong(site_settings, oidc_stand_in, settings, metadata, state, words):
    oidc_stand_in.metadata |= metadata
    (finding,) = examine_sign_on(Settings(**site_settings | settings))
    assert finding.state == state
    assert words in " ".join(message.render("en") for message in (finding.message, *finding.advice))


def test_half_a_set_up_is_refused_at_the_start(monkeypatch):
    monkeypatch.setenv("LABJUDGE_OIDC_ISSUER", "https://sso.invalid")
    with pytest.raises(Refusal, match="LABJUDGE_OIDC_CLIENT_ID must be set"):
        read_settings()
