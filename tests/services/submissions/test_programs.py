"""A zip may hold several programs. The one that was taken at the upload is graded, compared and shown ever after."""

from labjudge.services.access import OPERATOR
from labjudge.services.assignments.assignment_settings import update_settings
from labjudge.services.rejudges.preview import read_rejudge
from labjudge.services.rejudges.starting import RejudgeFilter, start_rejudge
from labjudge.services.submissions.diffs import diff_submissions
from labjudge.worker.worker import Worker
from tests.fixtures.programs import zipped
from tests.fixtures.queue import done, until

SUM = '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d", a + b); }\n'


def allow(site, languages):
    update_settings(site.db, OPERATOR, "lab", "sums", {"languages": languages})


def upload(site, files):
    return site.submit("student1", zipped(files), "work.zip", slug="sums")


def test_the_program_that_the_upload_chose_is_the_one_that_is_graded(sums):
    files = {"main.c": SUM, "part.cpp": "int unused() { return 0; }\n", "generator.cpp": "int main() {}\n"}
    with Worker(sums.database, slots=1):
        assert done(sums, upload(sums, files)).verdict == "accepted"


def test_a_later_change_of_languages_changes_no_grade(sums):
    in_cpp = SUM.replace("int a, b;", "int c, b; int &a = c;")
    with Worker(sums.database, slots=1):
        assert done(sums, upload(sums, {"main.c": in_cpp})).verdict == "accepted"
        allow(sums, ["c"])
        rejudge = start_rejudge(sums.db, OPERATOR, "lab", RejudgeFilter())
        ended = until(lambda: (found := read_rejudge(sums.db, OPERATOR, rejudge)).status == "done" and found)
    assert (ended.finished, ended.changes, ended.errors) == (1, 0, 0)


def test_a_diff_is_of_the_programs_that_were_graded(sums):
    allow(sums, ["c"])
    old, new = (upload(sums, {"sum.c": text, "main.py": "print(1, 2)\n"}) for text in (SUM, SUM + "// done\n"))
    assert [(file.new_name, file.added) for file in diff_submissions(sums.db, OPERATOR, old, new).files] == [
        ("sum.c", 1)
    ]
