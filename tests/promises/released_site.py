"""Small sites of made-up people, each as one release stored it, with what that release's API answered.

`python -m tests.promises.released_site` records one with this version. Do that for each release that changes what is
stored, and never change one that was recorded.
"""

import json
import sqlite3
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

from starlette.testclient import TestClient

from labjudge import __version__
from labjudge.db.tables.people import Role
from labjudge.domain.paths import bundled
from labjudge.domain.settings import Settings
from labjudge.problems.native.starting import start_problem
from labjudge.services.access import OPERATOR
from labjudge.services.accounts import tokens
from labjudge.services.assignments import publishing
from labjudge.services.courses import people
from labjudge.services.site.site import open_site
from labjudge.web.app import create_app
from labjudge.worker.worker import Worker

RELEASED = Path(__file__).with_name("released")
COURSE = "courses/lab"
SAMOTNIK = f"{COURSE}/assignments/samotnik"
UPLOADS = [
    ("student1", "samotnik/compile_error/missing-semicolon.pas", "2026-10-01T09:00"),
    ("student1", "samotnik/accepted/beginner.pas", "2026-10-01T10:00"),
    ("student2", "samotnik/wrong_answer/never-from-the-left.pas", "2026-10-01T11:00"),
    ("student3", "samotnik/accepted/beginner.c", "2026-10-03T11:00"),
    ("student2", "hanoi/wrong_answer/spare-peg-mixed-up.c", "2026-10-04T11:00"),
    ("student3", "jigsaw/wrong_answer/counts-the-monsters.c", "2026-10-05T11:00"),
]
# The catalogues' wording may improve.
WORDING = {"message", "caption", "remarks"}


@contextmanager
def as_its_ta(database):
    """Gives a function that calls the API, while a worker runs."""
    with database.session() as db:
        token = tokens.create_token(db, OPERATOR, login="ta").token
    client = TestClient(create_app(database), headers={"Authorization": f"Bearer {token}"})

    def call(path, method="GET", **options):
        reply = client.request(method, f"/api/v1/{path}", **options)
        assert reply.is_success, reply.text
        return reply.json() if "json" in reply.headers["content-type"] else reply.content.hex()

    with Worker(database, slots=2):
        yield call


def when_done(call, path):
    while (found := call(path))["status"] != "done":
        time.sleep(0.1)
    return found


def lost(then, now, place):
    """What a release answered and this one does not. New fields are no loss."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then:
            if key not in now or (key in WORDING and bool(then[key]) != bool(now[key])):
                yield f"{place}.{key} has gone"
            elif key not in WORDING:
                yield from lost(then[key], now[key], f"{place}.{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for at, pair in enumerate(zip(then, now, strict=True)):
            yield from lost(*pair, f"{place}[{at}]")
    elif then != now:
        yield f"{place} was {then!r} and is {now!r}"


def losses(release, call):
    answers = json.loads((RELEASED / release / "answers.json").read_text(encoding="utf-8"))
    return [loss for path, then in answers.items() for loss in lost(then, call(path), path)]


def _teach(call, own_solution):
    """Returns the paths whose answers are to be kept."""
    late = {"deadline": "2026-10-02T23:59", "late_penalty": 25, "late_penalty_per": "day"}
    call(f"{SAMOTNIK}/settings", "PATCH", json=late)
    uploads = [(login, name.partition("/")[0], bundled("reference") / name, at) for login, name, at in UPLOADS]
    paths = []
    for login, slug, file, at in [*uploads, ("student1", "sum", own_solution, "2026-10-06T11:00")]:
        form = {"files": {"file": (file.name, file.read_bytes())}, "data": {"submitted_at": at}}
        sent = call(f"{COURSE}/assignments/{slug}/students/{login}/submissions", "POST", **form)
        when_done(call, f"submissions/{sent['id']}")
        paths += [f"submissions/{sent['id']}{part}" for part in ("", "/source")]
    call(f"{SAMOTNIK}/students/student1/manual-points", "PUT", json={"points": 2.5, "note": "Czytelny kod"})
    call(f"{SAMOTNIK}/students/student2/extension", "PUT", json={"deadline": "2026-10-09T12:00", "reason": "Ill"})
    call(f"{COURSE}/assignments/hanoi/students/student2/override", "PUT", json={"score": 30, "reason": "Defence"})
    call("submissions/3/comments", "POST", json={"text": "Count the directions."})
    key = call(f"{SAMOTNIK}/mistakes")["items"][0]["key"]
    call(f"{SAMOTNIK}/mistakes/{key}/note", "PUT", json={"text": "There are four."})
    rejudge = call(f"{COURSE}/rejudges", "POST", json={"assignment": "sum"})["id"]
    when_done(call, f"rejudges/{rejudge}")
    call(f"rejudges/{rejudge}/apply", "POST")
    paths += [f"{COURSE}/{part}" for part in ("scores", "people", "audit")]
    paths += [f"{SAMOTNIK}/{part}" for part in ("settings", "versions", "extensions")]
    return [*paths, "submissions/3/comments", "submissions/3/notes", f"rejudges/{rejudge}"]


def record(target):
    with tempfile.TemporaryDirectory() as folder, open_site(Settings(data_dir=Path(folder, "data"))) as database:
        start_problem(Path(folder, "sum"), None, "en")
        with database.session() as db:
            people.add_person(db, OPERATOR, "lab", "ta", Role.TA, name="Made-up TA")
            for number in "123":
                details = {"name": f"Made-up Student {number}", "student_id": f"00{number}", "lab_group": "A"}
                people.add_person(db, OPERATOR, "lab", f"student{number}", Role.STUDENT, **details)
            publishing.add_assignment(db, OPERATOR, "lab", "sum", Path(folder, "sum"))
        with as_its_ta(database) as call:
            paths = _teach(call, Path(folder, "sum/reference/accepted/solution.py"))
            answers = {path: call(path) for path in paths}
        (target / "data").mkdir(parents=True)
        with closing(sqlite3.connect(Path(folder, "data/labjudge.db"), isolation_level=None)) as live:
            live.execute("DELETE FROM credentials")
            live.execute("UPDATE runs SET worker = 'made-up'")
            live.execute("VACUUM INTO ?", [str(target / "data/labjudge.db")])
    lines = (f"{json.dumps(path)}: {json.dumps(answer, ensure_ascii=False)}" for path, answer in answers.items())
    (target / "answers.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    record(RELEASED / __version__)
