"""The assignment's switch, from the setting to what a student reads."""

import shutil

from sqlalchemy import select

from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.submissions import RunExplanation
from labjudge.domain.settings import Settings
from labjudge.services.access import OPERATOR, staff_course
from labjudge.services.assignments import publishing, versions
from labjudge.services.site.site import open_site
from labjudge.worker.worker import Worker
from tests.fixtures.queue import done
from tests.promises.released_site import RELEASED

SUBTRACTS = b"a, b = map(int, input().split())\nprint(a - b)\n"
SETTINGS = "/api/v1/courses/lab/assignments/sum/settings"


def test_it_is_on_for_a_new_assignment_and_switching_it_off_holds_at_once(site, write_problem):
    reference = '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }'
    folder = write_problem(files={"reference/accepted/adds.py": None, "reference/accepted/adds.c": reference})
    digest = versions.store_version(site.db, folder, verified=True)
    publishing.insert_assignment(site.db, OPERATOR, staff_course(site.db, OPERATOR, "lab"), "sum", digest)

    def report(submission):
        return site.client("student1").get(f"/api/v1/submissions/{submission}").json()["report"]

    with Worker(site.database, slots=1):
        first = done(site, site.submit("student1", SUBTRACTS, slug="sum"))
        assert [(each["code"], each["line"]) for each in report(first.id)["findings"]] == [("one_change", 2)]
        assert "a + b" not in str(report(first.id))
        assert "a + b" in first.report.findings[0].message
        assert site.client("ta1").patch(SETTINGS, json={"line_to_change": False}).json()["line_to_change"] is False
        assert report(first.id)["findings"] == []
        second = done(site, site.submit("student1", SUBTRACTS + b"\n", slug="sum"))
    assert second.score == first.score == 0
    searched, not_searched = site.db.scalars(select(RunExplanation).order_by(RunExplanation.run_id))
    assert searched.explanation.findings
    assert not not_searched.explanation.findings
    assert searched.mistake_key == not_searched.mistake_key


def test_it_is_off_for_assignments_from_before_it_existed(tmp_path):
    shutil.copytree(RELEASED / "1.0.0" / "data", tmp_path / "data")
    with open_site(Settings(data_dir=tmp_path / "data")) as database, database.session() as db:
        assert set(db.scalars(select(Assignment.line_to_change))) == {False}
