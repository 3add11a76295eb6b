"""Each starter of `labjudge problem new --kind`, through the server."""

import pytest

from labjudge.problems.native.starting import kind_names
from labjudge.services.access import OPERATOR, staff_course
from labjudge.services.assignments import publishing, versions
from labjudge.worker.worker import Worker
from tests.fixtures.kinds import upload_of
from tests.fixtures.queue import done, until

PAGE = "/courses/lab/assignments/own"
API = "/api/v1" + PAGE
# A right solution in reference/accepted, and a change that spoils it.
SOLUTIONS = {
    "calls": ("solution.py", "return ", "return 1 or "),
    "files": ("solution.py", "sorted(words)", "words[1:]"),
    "flags": ("solution.c", "first + second", "first - second"),
    "function": ("digits.py", "sum(map", "max(map"),
    "interactive": ("solution.py", "(low + high) // 2", "low"),
    "junit": ("Account.java", "balance += amount", "balance -= amount"),
    "makefile": ("project", "first + second", "first - second"),
    "memory": ("reverse.c", "free(", "("),
    "program": ("solution.py", "first + second", "first - second"),
    "prompts": ("solution.py", "width * height", "width + height"),
    "rules": ("solution.py", "else first", "else second"),
    "unit-tests": ("account.py", "+= amount", "-= amount"),
}


def right_and_wrong(folder):
    name, right, wrong = SOLUTIONS[folder.name]
    path = folder / "reference/accepted" / name
    files = {file.name: file.read_text() for file in (path.iterdir() if path.is_dir() else [path])}
    return upload_of(files), upload_of({name: text.replace(right, wrong) for name, text in files.items()})


@pytest.mark.parametrize("name", kind_names())
def test_it_is_tried_graded_explained_shown_and_rejudged(site, visit, kind, name):
    folder = kind(name)
    digest = versions.store_version(site.db, folder, verified=True)  # tests/cli/commands/test_problem.py verifies it
    publishing.insert_assignment(site.db, OPERATOR, staff_course(site.db, OPERATOR, "lab"), "own", digest)
    student, ta = site.client("student1"), site.client("ta1")
    # The slowest step of an explanation has tests of its own.
    ta.patch(f"{API}/settings", json={"line_to_change": False}).raise_for_status()
    right, wrong = right_and_wrong(folder)

    def send(route, upload):
        return student.post(f"{API}/{route}", files={"file": upload}).raise_for_status().json()["id"]

    with Worker(site.database, slots=1):
        trial, accepted = done(site, send("trials", right)), done(site, send("submissions", right))
        rejudge = ta.post("/api/v1/courses/lab/rejudges", json={"assignment": "own"}).json()["id"]
        rejudged = until(lambda: (found := ta.get(f"/api/v1/rejudges/{rejudge}").json())["status"] == "done" and found)
        failed = done(site, send("submissions", wrong))  # last, as a rejudge would explain it once more

    assert (trial.verdict, trial.score, accepted.verdict, accepted.score) == ("accepted", None, "accepted", 100)
    assert failed.verdict == ("runtime_error" if name == "memory" else "wrong_answer")
    assert failed.score < 100
    assert failed.report.failure is None
    assert [rejudged[key] for key in ("finished", "changes", "errors")] == [1, 0, 0]
    for visitor in (visit("student1"), visit("ta1")):
        for page in (PAGE, *(f"/submissions/{each.id}" for each in (trial, accepted, failed))):
            assert visitor.get(page).status_code == 200, page
