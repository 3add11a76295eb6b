import json
import os
from urllib.parse import quote

import hypothesis
import pytest
import schemathesis
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks
from sqlalchemy import update

from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.people import CredentialKind, Role
from labjudge.services.access import OPERATOR
from labjudge.services.accounts import credentials, tokens
from labjudge.services.courses import people
from tests.web.api.routes import ROUTES, furnish

# Each is something that one of the databases, or a header, cannot hold.
AWKWARD_TEXT = ("a\0b", "a\ud800\r\nb", "9" * 30)
AWKWARD_NUMBERS = (2**63, -(10**400))
AWKWARD_TIMES = ("0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59")
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
FUZZERS = ("student1", "ta1", "admin")
EXAMPLES = 60 if os.environ.get("HYPOTHESIS_PROFILE") == "long" else 2

schemathesis.serializer.alias("application/zip", "application/octet-stream")


@pytest.fixture
def database_kind():
    """The stricter of the two."""
    return os.environ.get("FUZZED_DATABASE", "postgresql")


def escaped(text):
    return quote(str(text), safe="", errors="surrogatepass")


def awkward_requests(name, values, operation):
    """The route's good request, with one value at a time replaced."""
    good = ROUTES[name].request or {}
    path = name.split()[1]
    for key in values:
        for text in AWKWARD_TEXT:
            yield path.format(**values | {key: escaped(text)}), good
    path = path.format(**values)
    for parameter in operation.get("parameters", ()):
        if parameter["in"] == "query" and parameter["name"] not in ("lang", "limit", "offset"):
            for text in AWKWARD_TEXT:
                yield f"{path}?{parameter['name']}={escaped(text)}", good | {"params": None}
    for key, value in good.get("json", {}).items():
        for other in (
            AWKWARD_NUMBERS if isinstance(value, int) else AWKWARD_TIMES if key == "deadline" else AWKWARD_TEXT
        ):
            yield (
                path,
                {"content": json.dumps(good["json"] | {key: other}), "headers": {"Content-Type": "application/json"}},
            )
    if "files" in good:
        head = b'--cut\r\nContent-Disposition: form-data; name="file"; filename="a\0\xff.py"\r\n\r\n'
        headers = {"Content-Type": "multipart/form-data; boundary=cut", "Idempotency-Key": b"\xff\x85"}
        yield path, {"content": head + b"print(1)\r\n--cut--\r\n", "headers": headers}


def test_no_value_that_a_database_cannot_hold_makes_the_server_fail(site):
    values_for, paths = furnish(site), site.app.openapi()["paths"]
    failed = []
    with site.client("admin", raise_server_exceptions=False) as client:
        for name in ROUTES:
            method, template = name.split()
            for path, request in awkward_requests(name, values_for(name), paths[template][method.lower()]):
                if client.request(method, path, **request).status_code >= 500:
                    failed.append((method, path, request))
    assert failed == []


def let_back_in(site):
    """A generated request may revoke a token, deactivate the student or hide the assignment, and so blind the rest."""
    with site.db.writing():
        for login in FUZZERS:
            credentials.revoke(site.db, site.actor(login).id, CredentialKind.TOKEN)
            site.tokens[login] = tokens.create_token(site.db, OPERATOR, login=login).token
        people.update_person(site.db, OPERATOR, "lab", "student1", {"active": True, "role": Role.STUDENT})
        site.db.execute(update(Assignment).values(hidden=False, opens_at=None))


def test_generated_requests_in_each_role_get_no_500_and_a_reply_that_matches_the_schema(site):
    values_for = furnish(site)
    schema = schemathesis.openapi.from_asgi("/openapi.json", site.app)
    for name in ROUTES:
        method, template = name.split()
        operation = schema[template][method]
        # With real objects in the path, a request gets past the 404 to the code behind it.
        cases = operation.as_strategy(path_parameters=values_for(name))
        if EXAMPLES > 2:
            cases |= operation.as_strategy() | operation.as_strategy(
                GenerationMode.NEGATIVE, path_parameters=values_for(name)
            )

        @hypothesis.settings(max_examples=EXAMPLES, suppress_health_check=list(hypothesis.HealthCheck))
        @hypothesis.given(cases)
        def answers_well(case):
            for login in FUZZERS:
                case.call_and_validate(headers={"Authorization": f"Bearer {site.tokens[login]}"}, checks=CHECKS)

        answers_well()
        if method != "GET":
            let_back_in(site)
