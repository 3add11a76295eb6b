from labjudge.services.access import OPERATOR
from labjudge.services.assignments.assignment_settings import update_settings
from labjudge.services.standings.previews import dry_run
from tests.fixtures.confined_tas import confine
from tests.fixtures.databases import on_both_databases
from tests.fixtures.kinds import upload_of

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


def test_a_problem_with_another_total_is_previewed_and_old_scores_then_keep_their_own_total(site, visit):
    site.graded("student1", 60)
    files = {
        "problem.toml": 'groups.all = { points = 10, tests = ["sample", "secret"] }',
        "secret/1.in": "1",
        "sample/1.in": "2",
    }
    _, problem = upload_of(files | {"reference/accepted/a.py": "print(input())"})
    ta = site.client("ta1")
    versions = ta.get(f"{ASSIGNMENT}/versions").json()

    (move,) = ta.put(f"{ASSIGNMENT}/problem/dry-run", content=problem).raise_for_status().json()["scores"]
    assert (move["user"], move["old_max_score"], move["new_max_score"]) == ("student1", 100, 10)
    assert ta.get(f"{ASSIGNMENT}/versions").json() == versions

    ta.put(f"{ASSIGNMENT}/problem", content=problem).raise_for_status()
    assert [row["out_of"] for row in ta.get(f"{COURSE}/scores").json()["items"]] == [{"samotnik": 100}, {}]
    assert "60&nbsp;/&nbsp;100" in visit("ta1").get("/courses/lab/staff/scores").text
    header, first, _ = ta.get(f"{COURSE}/exports/scores?format=csv").text.splitlines()
    assert header.endswith("samotnik: out of (graded on another version)")
    assert first.endswith(",60,100")


def test_a_confined_ta_is_shown_only_their_own_students_scores(site):
    for login in ("student1", "student2"):
        site.graded(login, 90, at="2026-01-10T10:00Z")
        site.graded(login, 40, at="2026-01-10T12:00Z")
    confine(site)

    def count_the_last():
        update_settings(site.db, OPERATOR, "lab", "samotnik", {"counting": "last"})

    for ta, shown in [("ta1", ["student1", "student2"]), ("ta_of_b", ["student2"])]:
        assert [move.user for move in dry_run(site.db, site.actor(ta), "lab", count_the_last).scores] == shown
