"""Every route of the API: who may call it, and a request that succeeds for them."""

from typing import Any, NamedTuple

from tests.fixtures.confined_tas import CONFINED, confine
from tests.fixtures.lti import PASTED, link_on_paper
from tests.fixtures.similarity import pair_in_group_a
from tests.fixtures.site import PASSWORD

CALLERS = (None, "student1", "student2", "ta1", "other_ta", "admin", *CONFINED)

# What each caller who is turned away gets. Every object in a path is in `lab`, and is student1's.
ANYONE = {}
ANY_USER = {None: 401}
MEMBERS = ANY_USER | {"other_ta": 404}
AUTHOR_AND_STAFF = MEMBERS | {"student2": 404, "ta_of_b": 404}
THAT_STUDENT_AND_STAFF = MEMBERS | {"student2": 403}
STAFF = MEMBERS | {"student1": 403, "student2": 403}
STUDENTS = MEMBERS | dict.fromkeys(("ta1", "admin", *CONFINED), 403)
EVERY_TA = STAFF.copy()  # a change that the course does not keep for its leads
LEADS = STAFF | dict.fromkeys(CONFINED, 403)
STAFF_OF_A_SUBMISSION = STAFF | {"student2": 404, "ta_of_b": 404}
STAFF_OF_A_PAIR = STAFF | {"ta_of_b": 404}
STAFF_OF_ANY_COURSE = ANY_USER | {"student1": 403, "student2": 403}
ADMINS = STAFF_OF_ANY_COURSE | dict.fromkeys(("ta1", "other_ta", *CONFINED), 403)
OWNER_ALONE = AUTHOR_AND_STAFF | {"ta1": 404, "ta_of_a": 404, "admin": 404}


class Route(NamedTuple):
    refusals: dict[str | None, int]
    status: int = 200
    """For everyone else."""
    request: dict[str, Any] | None = None


def json(**body):
    return {"json": body}


PROGRAM = {"files": {"file": ("main.py", b"print(2)\n")}}
COURSE = "/api/v1/courses/{course}"
ASSIGNMENT = COURSE + "/assignments/{slug}"
STUDENT = ASSIGNMENT + "/students/{login}"
SUBMISSION = "/api/v1/submissions/{id}"
REJUDGE = "/api/v1/rejudges/{id}"
WHEN = "2025-01-01T12:00:00"

ROUTES = {
    "GET /healthz": Route(ANYONE),
    "GET /metrics": Route(ANYONE, 404),  # it is off until it has a token of its own
    "POST /api/v1/sign-in": Route(ANYONE, 201, json(login="student1", password=PASSWORD, name="CI", days=1)),
    "POST /api/v1/welcome": Route(ANYONE, 404, json(secret="none", password=PASSWORD)),
    "GET /api/v1/me": Route(ANY_USER),
    "PUT /api/v1/me/password": Route(ANY_USER, 204, json(current_password=PASSWORD, new_password=PASSWORD)),
    "GET /api/v1/me/tokens": Route(ANY_USER),
    "POST /api/v1/me/tokens": Route(ANY_USER, 201, json(name="CI", days=1)),
    "DELETE /api/v1/me/tokens/{id}": Route(OWNER_ALONE, 204),
    "POST /api/v1/me/data": Route(ANY_USER),
    "GET /api/v1/users": Route(ADMINS),
    "POST /api/v1/users/{login}/data": Route(ADMINS),
    "POST /api/v1/users/{login}/erase": Route(ADMINS, 200, json(confirm="student1")),
    "POST /api/v1/users/{login}/erase/dry-run": Route(ADMINS),
    "POST /api/v1/compaction": Route(ADMINS, 204),
    "POST /api/v1/users/{login}/link": Route(ADMINS, 201),
    "POST /api/v1/admins": Route(ADMINS, 201, json(login="new", name="New", email="new@example.org")),
    "DELETE /api/v1/admins/{login}": Route(ADMINS),
    "GET /api/v1/lti/platforms": Route(ADMINS),
    "POST /api/v1/lti/platforms": Route(ADMINS, 201, json(**PASTED)),
    "GET /api/v1/lti/platforms/{id}": Route(ADMINS),
    "PUT /api/v1/lti/platforms/{id}": Route(ADMINS, 200, json(**PASTED)),
    "DELETE /api/v1/lti/platforms/{id}": Route(ADMINS, 204),
    "POST /api/v1/lti/invitations": Route(ADMINS, 201, json(name="Moodle", addresses=["https://moodle.example"])),
    f"GET {COURSE}/lti": Route(STAFF),
    f"DELETE {COURSE}/lti": Route(LEADS, 204),
    f"GET {COURSE}/lti/grades": Route(STAFF),
    f"POST {COURSE}/lti/send-again": Route(LEADS, 204),
    f"POST {COURSE}/lti/roster": Route(LEADS, 422, json(digest="", corrected=[])),
    f"DELETE {COURSE}/lti/students/{{login}}": Route(LEADS, 204),
    "GET /api/v1/audit": Route(ADMINS),
    "GET /api/v1/operations": Route(STAFF_OF_ANY_COURSE),
    "GET /api/v1/courses": Route(ANY_USER),
    "POST /api/v1/courses": Route(ADMINS, 201, json(slug="new", title="New", time_zone="UTC")),
    f"GET {COURSE}": Route(MEMBERS),
    f"PATCH {COURSE}": Route(LEADS, 200, json(title="New", time_zone="UTC")),
    f"DELETE {COURSE}": Route(ADMINS, 200, {"params": {"confirm": "lab"}}),
    f"DELETE {COURSE}/dry-run": Route(ADMINS),
    f"POST {COURSE}/copies": Route(ADMINS, 201, json(slug="next", title="Next", shift_days=364)),
    f"PUT {COURSE}/archived": Route(LEADS),
    f"DELETE {COURSE}/archived": Route(LEADS),
    f"PUT {COURSE}/assignment-order": Route(LEADS, 200, json(slugs=["samotnik"])),
    f"GET {COURSE}/scores": Route(STAFF),
    f"GET {COURSE}/audit": Route(STAFF),
    f"GET {COURSE}/submissions": Route(STAFF),
    f"GET {COURSE}/people": Route(STAFF),
    f"POST {COURSE}/people": Route(LEADS, 201, json(login="new", name="N", email="n@x", lab_group="A", student_id="1")),
    f"GET {COURSE}/people/{{login}}": Route(STAFF),
    f"PATCH {COURSE}/people/{{login}}": Route(LEADS, 200, json(name="N", email="n@x", lab_group="B", student_id="1")),
    f"POST {COURSE}/people/{{login}}/dry-run": Route(LEADS, 200, json(lab_group="B")),
    f"POST {COURSE}/people/{{login}}/link": Route(STAFF, 201),
    f"DELETE {COURSE}/people/{{login}}": Route(LEADS, 200, {"params": {"confirm": "student1"}}),
    f"DELETE {COURSE}/people/{{login}}/dry-run": Route(LEADS),
    f"GET {COURSE}/lab-groups": Route(STAFF),
    f"POST {COURSE}/lab-groups": Route(LEADS, 201, json(name="C")),
    f"PATCH {COURSE}/lab-groups/{{id}}": Route(LEADS, 200, json(name="C")),
    f"DELETE {COURSE}/lab-groups/{{id}}": Route(LEADS, 409),  # it has a student
    f"POST {COURSE}/lab-groups/{{id}}/merge": Route(LEADS, 200, json(into=2)),
    f"POST {COURSE}/lab-groups/{{id}}/merge/dry-run": Route(LEADS, 200, json(into=2)),
    f"POST {COURSE}/links": Route(EVERY_TA, 201, json(lab_group="A", everyone=True)),
    f"POST {COURSE}/roster": Route(LEADS, 200, {"files": {"file": ("class.csv", b"login,name\nnew,New Student\n")}}),
    f"GET {COURSE}/exports/scores": Route(STAFF),
    f"GET {COURSE}/exports/gradebook": Route(STAFF),
    f"GET {COURSE}/exports/feedback": Route(STAFF),
    f"GET {COURSE}/exports/sources": Route(STAFF),
    f"POST {COURSE}/exports/links": Route(EVERY_TA, 200, {"params": {"everyone": True}}),
    f"GET {COURSE}/judge-errors": Route(STAFF),
    f"POST {COURSE}/judge-errors/retry": Route(EVERY_TA, 202),
    f"GET {COURSE}/rejudges": Route(STAFF),
    f"GET {COURSE}/outdated-submissions": Route(STAFF),
    f"POST {COURSE}/rejudges": Route(LEADS, 202, json(assignment="samotnik", user="student1")),
    f"GET {COURSE}/assignments": Route(MEMBERS),
    f"POST {COURSE}/assignments": Route(LEADS, 201, json(slug="new", problem="samotnik")),
    f"GET {ASSIGNMENT}": Route(MEMBERS),
    f"DELETE {ASSIGNMENT}": Route(LEADS, 200, {"params": {"confirm": "samotnik"}}),
    f"DELETE {ASSIGNMENT}/dry-run": Route(LEADS),
    f"PUT {ASSIGNMENT}/slug": Route(LEADS, 200, json(slug="pegs")),
    f"GET {ASSIGNMENT}/statement": Route(MEMBERS),
    f"GET {ASSIGNMENT}/statement/file": Route(MEMBERS),
    f"GET {ASSIGNMENT}/statement/pictures/{{name}}": Route(MEMBERS, 404),  # the name is a test's
    f"GET {ASSIGNMENT}/statement/downloads/{{name}}": Route(MEMBERS, 404),
    f"GET {ASSIGNMENT}/settings": Route(STAFF),
    f"PATCH {ASSIGNMENT}/settings": Route(LEADS, 200, json(title="T", deadline=WHEN, attempt_limit=9, late_penalty=5)),
    f"PATCH {ASSIGNMENT}/settings/dry-run": Route(LEADS, 200, json(deadline=WHEN)),
    f"GET {ASSIGNMENT}/release": Route(STAFF),
    f"POST {ASSIGNMENT}/release": Route(LEADS),
    f"PUT {ASSIGNMENT}/problem": Route(LEADS, 422, {"content": b"no zip"}),
    f"PUT {ASSIGNMENT}/problem/dry-run": Route(LEADS, 422, {"content": b"no zip"}),
    f"GET {ASSIGNMENT}/versions": Route(STAFF),
    f"POST {ASSIGNMENT}/versions": Route(LEADS, 422, {"content": b"no zip"}),
    f"POST {ASSIGNMENT}/versions/{{digest}}/publish": Route(LEADS),
    f"POST {ASSIGNMENT}/versions/{{digest}}/publish/dry-run": Route(LEADS),
    f"GET {ASSIGNMENT}/versions/{{digest}}/package": Route(STAFF),
    f"GET {ASSIGNMENT}/extensions": Route(STAFF),
    f"GET {ASSIGNMENT}/statistics": Route(STAFF),
    f"GET {ASSIGNMENT}/mistakes": Route(STAFF),
    f"PUT {ASSIGNMENT}/mistakes/{{key}}/note": Route(EVERY_TA, 200, json(text="Look again.")),
    f"DELETE {ASSIGNMENT}/mistakes/{{key}}/note": Route(EVERY_TA, 204),
    f"POST {ASSIGNMENT}/similarity": Route(EVERY_TA, 202),
    f"GET {ASSIGNMENT}/similarity": Route(STAFF),
    f"GET {ASSIGNMENT}/similarity/pairs": Route(STAFF),
    f"GET {ASSIGNMENT}/similarity/clusters": Route(STAFF),
    f"GET {ASSIGNMENT}/similarity/pairs/{{pair}}": Route(STAFF_OF_A_PAIR),
    f"PATCH {ASSIGNMENT}/similarity/pairs/{{pair}}": Route(STAFF_OF_A_PAIR, 200, json(dismissed=True, note="A team.")),
    f"GET {ASSIGNMENT}/submissions": Route(MEMBERS),
    f"POST {ASSIGNMENT}/submissions": Route(MEMBERS, 202, PROGRAM),
    f"POST {ASSIGNMENT}/trials": Route(MEMBERS, 202, PROGRAM),
    f"GET {STUDENT}": Route(THAT_STUDENT_AND_STAFF),
    f"GET {STUDENT}/submissions": Route(THAT_STUDENT_AND_STAFF),
    f"POST {STUDENT}/submissions": Route(STAFF, 202, PROGRAM | {"data": {"submitted_at": WHEN}}),
    f"PUT {STUDENT}/manual-points": Route(STAFF, 200, json(points=5, note="Style")),
    f"DELETE {STUDENT}/manual-points": Route(STAFF),
    f"PUT {STUDENT}/override": Route(STAFF, 200, json(score=5, reason="Oral defence")),
    f"DELETE {STUDENT}/override": Route(STAFF),
    f"PUT {STUDENT}/extension": Route(STAFF, 200, json(deadline=WHEN, extra_attempts=1, reason="Illness")),
    f"DELETE {STUDENT}/extension": Route(STAFF),
    f"PUT {STUDENT}/extension/dry-run": Route(STAFF, 200, json(deadline=WHEN, extra_attempts=1, reason="Illness")),
    f"DELETE {STUDENT}/extension/dry-run": Route(STAFF),
    f"GET {ASSIGNMENT}/rubric": Route(MEMBERS),
    f"PUT {ASSIGNMENT}/rubric": Route(LEADS, 200, json(criteria=[{"name": "Style", "points": 20}])),
    f"PUT {ASSIGNMENT}/rubric/dry-run": Route(LEADS, 200, json(criteria=[{"name": "Style", "points": 20}])),
    f"GET {ASSIGNMENT}/marking": Route(STAFF),
    f"POST {ASSIGNMENT}/marking/keep-back": Route(LEADS),
    f"POST {ASSIGNMENT}/marking/release": Route(LEADS),
    f"GET {ASSIGNMENT}/earlier-comments": Route(STAFF),
    f"PATCH {STUDENT}/rubric-marks": Route(STAFF, 200, json(points={}, note="Tidy.")),
    f"GET {COURSE}/news": Route(MEMBERS),
    f"POST {COURSE}/news/seen": Route(MEMBERS, 200, json(digest="none")),
    f"GET {COURSE}/appeals": Route(MEMBERS),
    f"POST {ASSIGNMENT}/appeals": Route(STUDENTS, 201, json(text="Why?")),
    "GET /api/v1/appeals/{id}": Route(AUTHOR_AND_STAFF),
    "POST /api/v1/appeals/{id}/messages": Route(AUTHOR_AND_STAFF, 201, json(text="Well?")),
    "POST /api/v1/appeals/{id}/close": Route(STAFF_OF_A_SUBMISSION, 200, json(text="Done.")),
    f"GET {SUBMISSION}": Route(AUTHOR_AND_STAFF),
    f"GET {SUBMISSION}/source": Route(AUTHOR_AND_STAFF),
    f"GET {SUBMISSION}/diff": Route(AUTHOR_AND_STAFF, 200, {"params": {"against": 1}}),
    f"GET {SUBMISSION}/notes": Route(AUTHOR_AND_STAFF),
    f"GET {SUBMISSION}/comments": Route(AUTHOR_AND_STAFF),
    f"POST {SUBMISSION}/comments": Route(STAFF_OF_A_SUBMISSION, 201, json(text="Good.")),
    "DELETE /api/v1/comments/{id}": Route(STAFF_OF_A_SUBMISSION, 204),
    f"GET {SUBMISSION}/review": Route(STAFF_OF_A_SUBMISSION),
    f"PUT {SUBMISSION}/review": Route(STAFF_OF_A_SUBMISSION),
    f"DELETE {SUBMISSION}/review": Route(STAFF_OF_A_SUBMISSION, 204),
    f"PUT {SUBMISSION}/withdrawal": Route(STAFF_OF_A_SUBMISSION, 200, json(reason="Wrong file")),
    f"DELETE {SUBMISSION}/withdrawal": Route(STAFF_OF_A_SUBMISSION),
    f"PUT {SUBMISSION}/withdrawal/dry-run": Route(STAFF_OF_A_SUBMISSION, 200, json(reason="Wrong file")),
    f"DELETE {SUBMISSION}/withdrawal/dry-run": Route(STAFF_OF_A_SUBMISSION),
    f"POST {SUBMISSION}/retry": Route(STAFF_OF_A_SUBMISSION, 409),  # it is no judge error
    f"GET {REJUDGE}": Route(LEADS),
    f"GET {REJUDGE}/submissions": Route(LEADS),
    f"POST {REJUDGE}/apply": Route(LEADS, 409),  # it has not ended
    f"POST {REJUDGE}/discard": Route(LEADS),
    f"POST {REJUDGE}/undo": Route(LEADS, 409),
}


def furnish(site):
    """Gives the site one of everything, and returns a function from a route to the values for its path."""
    confine(site)
    ta, assignment = site.client("ta1"), "/api/v1/courses/lab/assignments/samotnik"
    submission = site.graded("student1", 40)
    ids = {
        "submissions": submission,
        "lab-groups": ta.get("/api/v1/courses/lab/lab-groups").json()["items"][0]["id"],
        "comments": ta.post(f"/api/v1/submissions/{submission}/comments", json={"text": "Nearly."}).json()["id"],
        "appeals": site.client("student1").post(f"{assignment}/appeals", json={"text": "Why?"}).json()["id"],
        "rejudges": ta.post("/api/v1/courses/lab/rejudges", json={}).json()["id"],
        "platforms": link_on_paper(site),
        "tokens": site.client("student1").post("/api/v1/me/tokens", json={}).json()["id"],
    }
    values = {
        "course": "lab",
        "slug": "samotnik",
        "login": "student1",
        "name": "sample/1.in",
        "digest": ta.get(assignment).json()["version"],
        "key": ta.get(f"{assignment}/mistakes").json()["items"][0]["key"],
        "pair": pair_in_group_a(site),
    }

    def values_for(route):
        found = {name: value for name, value in values.items() if f"{{{name}}}" in route}
        found |= {"slug": "hanoi"} if "/similarity" in route else {}
        return found | ({"id": ids[route.split("/{id}")[0].rpartition("/")[2]]} if "{id}" in route else {})

    return values_for
