import asyncio

import pytest

from labjudge.web.bodies import MAX_BODY_BYTES

UPLOAD = "/api/v1/courses/lab/assignments/samotnik/submissions"
JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize(
    ("method", "path", "options", "status", "words"),
    [
        ("GET", "/api/v1/me", {"headers": {"Authorization": "Basic abc"}}, 401, "Bearer TOKEN"),
        ("GET", "/api/v1/me", {"headers": {"Authorization": "Bearer abc"}}, 401, "unknown"),
        ("GET", "/api/v1/nothing", {}, 404, "/api/v1/nothing"),
        ("GET", "/api/v1/submissions/abc", {}, 404, "abc"),
        ("GET", f"/api/v1/submissions/{2**63}", {}, 404, str(2**63)),
        ("GET", "/api/v1/courses/lab/assignments/chess", {}, 404, "chess"),
        (
            "GET",
            "/api/v1/courses/x",
            {"headers": {"Accept-Language": "de, en;q=0.5, pl-PL;q=0.8"}},
            404,
            "Nie ma kursu",
        ),
        ("DELETE", "/api/v1/courses", {}, 405, "DELETE"),
        ("GET", "/api/v1/courses?limit=5001", {}, 422, "limit"),
        ("POST", UPLOAD, {}, 422, "file"),
        ("POST", UPLOAD, {"data": {"file": "text"}}, 422, "file"),
        ("POST", UPLOAD, {"content": b"x", "headers": {"Content-Type": "multipart/form-data"}}, 400, "cannot be read"),
        ("POST", "/api/v1/me/tokens", {"content": b"{", "headers": JSON}, 422, "not valid JSON"),
        ("POST", "/api/v1/me/tokens", {"content": b'{"\\ud800": 1}', "headers": JSON}, 422, "wrong value"),
        ("POST", "/api/v1/me/tokens", {"content": b" " * (MAX_BODY_BYTES + 1), "headers": JSON}, 413, "4 MiB"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_every_error_is_problem_details_with_one_sentence(site, method, path, options, status, words):
    reply = site.client("student1").request(method, path, **options)
    details = reply.json()
    assert reply.headers["content-type"] == "application/problem+json"
    assert set(details) == {"type", "title", "status", "detail", "code", "errors"}
    assert (reply.status_code, details["status"], words in details["detail"]) == (status, status, True)


def test_a_method_that_is_not_allowed_is_told_all_that_are(site):
    assert set(site.client().delete("/api/v1/courses").headers["allow"].split(", ")) == {"GET", "POST"}


def test_a_fault_of_the_server_gives_away_nothing(site, monkeypatch):
    def fail(*_):
        raise RuntimeError("an inner detail")

    monkeypatch.setattr("labjudge.services.courses.courses.list_courses", fail)
    reply = site.client("student1", raise_server_exceptions=False).get("/api/v1/courses")
    assert (reply.status_code, reply.json()["code"], "inner detail" in reply.text) == (500, "api.server_fault", False)


def test_the_largest_body_is_read(site):
    assert (
        site.client("student1").post("/api/v1/me/tokens", content=b"{}".ljust(MAX_BODY_BYTES), headers=JSON).is_success
    )


def endless(site, login, method, path, *headers):
    """The status, and how many bytes the application took of a body that goes on for a hundred times its limit."""
    start = b'--cut\r\nContent-Disposition: form-data; name="file"; filename="a.py"\r\n\r\n'
    taken, statuses = [], []

    async def receive():
        taken.append(b"x" * 65536 if taken else start)
        return {"type": "http.request", "body": taken[-1], "more_body": len(taken) < 100 * MAX_BODY_BYTES / 65536}

    async def send(message):
        statuses.append(message.get("status"))

    headers = [
        ("content-type", "multipart/form-data; boundary=cut"),
        ("authorization", f"Bearer {site.tokens[login]}"),
        *headers,
    ]
    scope = {"type": "http", "scheme": "http", "method": method, "path": path, "query_string": b""}
    asyncio.run(
        site.app(scope | {"headers": [(name.encode(), value.encode()) for name, value in headers]}, receive, send)
    )
    return statuses[0], sum(map(len, taken))


def test_an_endless_body_is_refused_while_it_streams(site):
    status, taken = endless(site, "student1", "POST", UPLOAD)
    assert (status, taken <= MAX_BODY_BYTES + 65536) == (413, True)


@pytest.mark.parametrize("path", [UPLOAD, UPLOAD.replace("submissions", "versions")])
def test_a_body_that_is_declared_too_large_is_not_read(site, path):
    assert endless(site, "ta1", "POST", path, ("content-length", str(2**40))) == (413, 0)


def test_a_problems_zip_is_not_read_from_someone_who_may_not_send_one(site):
    assert endless(site, "student1", "PUT", "/api/v1/courses/lab/assignments/new/problem") == (403, 0)
