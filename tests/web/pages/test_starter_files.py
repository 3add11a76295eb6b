"""A problem with a teacher's main or a Makefile, on the server."""

from labjudge.services.access import OPERATOR, staff_course
from labjudge.services.assignments import publishing, versions
from labjudge.services.assignments.assignments import get_assignment
from labjudge.services.rejudges.deciding import apply_rejudge
from labjudge.services.rejudges.preview import read_rejudge
from labjudge.services.rejudges.starting import RejudgeFilter, start_rejudge
from labjudge.worker.worker import Worker
from tests.fixtures.kinds import upload_of
from tests.fixtures.queue import done, until

PAGE = "/courses/lab/assignments/own"
FUNCTION = "int digit_sum(int n) { return n ? n % 10 + digit_sum(n / 10) : 0; }"


def publish(site, folder):
    digest = versions.store_version(site.db, folder, verified=True)
    publishing.insert_assignment(site.db, OPERATOR, staff_course(site.db, OPERATOR, "lab"), "own", digest)


def submit(site, files):
    name, content = upload_of(files)
    return site.submit("student1", content, name, slug="own")


def test_only_the_public_files_can_be_downloaded(site, visit, kind):
    folder = kind("function")
    publish(site, folder)
    student = visit("student1")
    assert f'href="{PAGE}/downloads/c/digits.h"' in student.get(PAGE).text
    header = student.get(f"{PAGE}/downloads/c/digits.h")
    assert header.content == (folder / "harness/c/digits.h").read_bytes()
    assert header.headers["content-disposition"].endswith("''digits.h")
    for hidden in ("c/main.c", "harness/c/main.c", "c/%2e%2e/%2e%2e/secret/1.in"):
        assert student.get(f"{PAGE}/downloads/{hidden}").status_code == 404


def test_files_with_no_main_are_taken_and_graded_in_the_problems_languages(site, kind):
    publish(site, kind("function", {"problem.toml": '[build.c]\nfiles = "harness/c"\nstudent = "digits.c"'}))
    assert get_assignment(site.db, OPERATOR, "lab", "own").languages == ("c",)
    with Worker(site.database, slots=1):
        assert done(site, submit(site, {"digits.c": FUNCTION, "draft.c": "int draft;"})).verdict == "accepted"


def test_a_rejudge_under_a_makefile_finds_the_one_that_was_passed_over(site, visit, kind):
    publish(site, kind("program"))
    main = '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d", a PLUS b); }'
    with Worker(site.database, slots=1):
        sent = submit(site, {"main.c": main, "Makefile": "sum:\n\tcc -DPLUS=+ -o sum main.c\n"})
        assert done(site, sent).verdict == "compile_error"
        publishing.add_version(site.db, OPERATOR, "lab", "own", kind("makefile"), publish=True)
        rejudge = start_rejudge(site.db, OPERATOR, "lab", RejudgeFilter())
        ended = until(lambda: (found := read_rejudge(site.db, OPERATOR, rejudge)).status == "done" and found)
    assert (ended.finished, ended.changes, ended.errors) == (1, 1, 0)
    assert "-DPLUS" not in visit("student1").get(f"/submissions/{sent}").text
    apply_rejudge(site.db, OPERATOR, rejudge)
    assert "-DPLUS" in visit("student1").get(f"/submissions/{sent}").text


def test_a_statement_tells_only_of_the_allowances_of_the_problems_languages(site, visit, kind):
    publish(site, kind("calls"))
    statement = visit("student1").get(PAGE).text
    assert "<li>Python: 3 times the processor time." in statement
    assert statement.count("times the processor time") == 1
