from tests.fixtures.databases import on_both_databases

pytestmark = on_both_databases
COURSE = "/api/v1/courses/lab"
ASSIGNMENT = f"{COURSE}/assignments/samotnik"


def test_a_dry_run_changes_nothing_and_says_what_the_request_then_does(site):
    site.graded("student1", 90, at="2026-01-10T10:00Z")
    last = site.graded("student1", 40, at="2026-01-10T12:00Z")
    ta, extension = site.client("ta1"), f"{ASSIGNMENT}/students/student1/extension"

    def state():
        return ta.get(f"{COURSE}/scores").json()["items"][0]["scores"]["samotnik"], ta.get(f"{COURSE}/audit").json()

    for method, address, body, new in [
        ("PATCH", f"{ASSIGNMENT}/settings", {"counting": "last"}, 40),
        ("PUT", f"/api/v1/submissions/{last}/withdrawal", {"reason": "Wrong file"}, 90),
        ("DELETE", f"/api/v1/submissions/{last}/withdrawal", None, 40),
        ("PATCH", f"{ASSIGNMENT}/settings", {"deadline": "2026-01-09T00:00Z", "late_penalty": 50}, 45),
        ("PUT", extension, {"deadline": "2026-01-10T11:00Z"}, 90),
        ("DELETE", extension, None, 45),
    ]:
        before = state()
        (move,) = ta.request(method, f"{address}/dry-run", json=body).json()["scores"]
        assert (move["user"], move["old_score"], move["new_score"], state()) == ("student1", before[0], new, before)
        ta.request(method, address, json=body).raise_for_status()
        assert state()[0] == new
    assert ta.patch(f"{ASSIGNMENT}/settings/dry-run", json={"late_penalty": 101}).status_code == 422
