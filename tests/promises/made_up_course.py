"""What is done on a site before it is recorded. Each step returns the questions whose answers are to be kept.

No such answer may depend on the clock.
"""

from pathlib import Path

from labjudge.db.tables.base import now
from labjudge.db.tables.campus import IdentityKind
from labjudge.db.tables.lti import CourseLink, Grade, GradeState, LineItem, Platform, ToolKey
from labjudge.db.tables.people import Role
from labjudge.domain.paths import bundled
from labjudge.problems.native.starting import start_problem
from labjudge.services.access import OPERATOR, find_user, staff_assignment
from labjudge.services.accounts import users
from labjudge.services.assignments import publishing
from labjudge.services.campus import handshakes
from labjudge.services.campus.identities import Issuer
from labjudge.services.campus.lti import platforms, sending
from labjudge.services.courses import people
from tests.fixtures.lti import PASTED
from tests.promises.calling import COURSE, when_done

WARMEST = Path(__file__).parents[2] / "examples/warmest"
SAMOTNIK, SUM, EXAM = (f"{COURSE}/assignments/{slug}" for slug in ("samotnik", "sum", "exam"))


def set_up(db, folder):
    users.add_admin(db, OPERATOR, "admin")
    for login in ("ta", "ta2"):
        people.add_person(db, OPERATOR, "lab", login, Role.TA, name="Made-up TA")
    for number, group in zip("123", "AAB", strict=True):
        details = {"name": f"Made-up Student {number}", "student_id": f"00{number}", "lab_group": group}
        people.add_person(db, OPERATOR, "lab", f"student{number}", Role.STUDENT, **details)
    publishing.add_assignment(db, OPERATOR, "lab", "warmest", WARMEST)
    for slug, kind in (("sum", "program"), ("test", "calls"), ("reverse", "memory")):
        start_problem(folder / slug, None, "en", kind)
        publishing.add_assignment(db, OPERATOR, "lab", slug, folder / slug)


def teach(call, db):
    steps = (_organise, _hand_in, _mark, _appeal, _compare, _withhold, _rejudge, _keep_a_copy)
    return [*(question for step in steps for question in step(call)), *_join_a_campus(db)]


def _organise(call):
    for slug in ("hanoi", "jigsaw"):
        call(f"{COURSE}/assignments/{slug}", "DELETE", params={"confirm": slug})
    call(f"{COURSE}/assignments/test/slug", "PUT", json={"slug": "exam"})
    second = call(f"{COURSE}/lab-groups")["items"][1]["id"]
    call(f"{COURSE}/lab-groups/{second}", "PATCH", json={"name": "Środa"})
    call(f"{COURSE}/people/ta2", "PATCH", json={"lead": False, "taught_groups": ["Środa"]})
    late = {"deadline": "2026-10-02T23:59", "late_penalty": 25, "late_penalty_per": "day"}
    call(f"{SAMOTNIK}/settings", "PATCH", json=late | {"group_deadlines": {"Środa": "2026-10-03T23:59"}})
    paths = [f"{COURSE}/{part}" for part in ("scores", "people", "lab-groups", "audit", "assignments/test/settings")]
    return [COURSE, *paths, f"{SAMOTNIK}/settings", f"{SAMOTNIK}/versions"]


def _hand_in(call):
    puzzles, kinds = bundled("reference"), bundled("kinds")
    uploads = [
        ("student1", "samotnik", puzzles / "samotnik/compile_error/missing-semicolon.pas"),
        ("student1", "samotnik", puzzles / "samotnik/accepted/beginner.c"),
        ("student2", "samotnik", puzzles / "samotnik/wrong_answer/never-from-the-left.pas"),
        ("student3", "samotnik", puzzles / "samotnik/accepted/beginner.c"),
        ("student2", "warmest", WARMEST / "reference/wrong_answer/student.c"),
        ("student3", "exam", kinds / "calls/reference/wrong_answer/keeps_repeats.py"),
        ("student1", "sum", kinds / "program/reference/accepted/solution.py"),
        ("student2", "sum", kinds / "program/reference/accepted/solution.py"),
        ("student1", "reverse", kinds / "memory/reference/runtime_error/leaks.c"),
    ]
    for day, (login, slug, file) in enumerate(uploads, 1):
        form = {"files": {"file": (file.name, file.read_bytes())}, "data": {"submitted_at": f"2026-10-0{day}T09:00"}}
        sent = call(f"{COURSE}/assignments/{slug}/students/{login}/submissions", "POST", **form)
        when_done(call, f"submissions/{sent['id']}")
    call("submissions/1/withdrawal", "PUT", json={"reason": "The wrong file"})
    reports = [f"submissions/{number}" for number in (1, 3, 5, 6, 7, 9)]
    return [*reports, *(f"{each}/source" for each in reports), "submissions/5 as student2", f"{COURSE}/submissions"]


def _mark(call):
    call(f"{SAMOTNIK}/students/student1/manual-points", "PUT", json={"points": 2.5, "note": "Czytelny kod"})
    call(f"{SAMOTNIK}/students/student2/extension", "PUT", json={"deadline": "2026-10-09T12:00", "reason": "Ill"})
    call(f"{COURSE}/assignments/warmest/students/student2/override", "PUT", json={"score": 30, "reason": "Defence"})
    call(f"{SAMOTNIK}/rubric", "PUT", json={"criteria": [{"name": "Style", "points": 5}]})
    call(f"{SAMOTNIK}/students/student2/rubric-marks", "PATCH", json={"points": {"Style": 3.5}, "note": "Long lines"})
    call("submissions/3/comments", "POST", json={"text": "Count the directions."}, headers={"Idempotency-Key": "1"})
    call("submissions/3/comments", "POST", json={"text": "Name it.", "file": "never-from-the-left.pas", "line": 4})
    call("submissions/3/review", "PUT")
    key = call(f"{SAMOTNIK}/mistakes")["items"][0]["key"]
    call(f"{SAMOTNIK}/mistakes/{key}/note", "PUT", json={"text": "There are four."})
    paths = [f"{SAMOTNIK}/{part}" for part in ("extensions", "rubric", "marking", "students/student2", "mistakes")]
    return [*paths, *(f"submissions/3/{part}" for part in ("comments", "notes", "review"))]


def _appeal(call):
    appeal = call(f"{SAMOTNIK}/appeals as student2", "POST", json={"text": "Dlaczego 3,5?", "submission": 3})["id"]
    call(f"appeals/{appeal}/messages", "POST", json={"text": "See the comment on line 4."})
    news = call(f"{COURSE}/news as student2")
    call(f"{COURSE}/news/seen as student2", "POST", json={"digest": news["digest"]})
    return [f"appeals/{appeal}", f"{COURSE}/appeals"]


def _compare(call):
    call(f"{SAMOTNIK}/similarity", "POST")
    when_done(call, f"{SAMOTNIK}/similarity")
    pair = f"{SAMOTNIK}/similarity/pairs/{call(f'{SAMOTNIK}/similarity/pairs')['items'][0]['key']}"
    call(pair, "PATCH", json={"dismissed": True, "note": "Both follow the lecture."})
    return [f"{SAMOTNIK}/similarity", f"{SAMOTNIK}/similarity/pairs"]


def _withhold(call):
    call(f"{EXAM}/settings", "PATCH", json={"results_on_hold": True})
    return [f"{EXAM}/settings", "submissions/6 as student3", f"{EXAM}/submissions as student3"]


def _rejudge(call):
    rejudge = f"rejudges/{call(f'{COURSE}/rejudges', 'POST', json={'assignment': 'sum'})['id']}"
    when_done(call, rejudge)
    call(f"{rejudge}/apply", "POST")
    return [rejudge]


def _keep_a_copy(call):
    call(f"{COURSE}/copies as admin", "POST", json={"slug": "copy", "title": "A copy", "shift_days": 364})
    call("courses/copy/archived as admin", "PUT")
    return ["courses/copy as admin", "courses/copy/assignments/samotnik/settings as admin"]


def _join_a_campus(db):
    """On paper, with no key to sign a call with. student1's grade has arrived, and the platform knows nobody else."""
    values = platforms.PlatformValues(**PASTED, deployments=("7",), other_origins=())
    with db.writing():
        db.add(ToolKey(id=1, private_pem="made up"))
        db.flush()
        platform = db.get_one(Platform, platforms.save_platform(db, OPERATOR, values).id)
        assignment, student = staff_assignment(db, OPERATOR, "lab", "sum"), find_user(db, "student1").id
        db.add(CourseLink(course_id=assignment.course_id, platform=platform, context_id="1", title="Made-up course"))
        db.flush()
        db.add(column := LineItem(course_id=assignment.course_id, assignment_id=assignment.id, url=platform.issuer))
        db.flush()
        sent = {"subject": "1", "score": 100, "out_of": 100, "state": GradeState.SENT, "due_at": now()}
        db.add(Grade(line_item_id=column.id, user_id=student, **sent))
        platforms.issuer_of(platform).connect(db, OPERATOR, student, "1")
        Issuer(IdentityKind.OIDC, "https://sign-on.example").connect(db, OPERATOR, student, "made-up")
    handshakes.begin(db, "made-up", {"next": "/"}, minutes=0)  # expired, and its secret is dropped
    sending.send_grades(db)
    return ["lti/platforms as admin", f"{COURSE}/lti/grades", "users as admin"]
