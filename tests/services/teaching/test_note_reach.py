"""Notes across rejudges that really grade and explain."""

from labjudge.db.tables.submissions import Run, Submission
from labjudge.domain.paths import bundled
from labjudge.judge.explaining import explain
from labjudge.judge.grading import grade
from labjudge.languages.uploads import read_upload
from labjudge.problems.loading import open_problem
from labjudge.services.access import OPERATOR
from labjudge.services.assignments import publishing
from labjudge.services.assignments.assignment_settings import update_settings
from labjudge.services.rejudges.deciding import apply_rejudge
from labjudge.services.rejudges.preview import read_rejudge
from labjudge.services.rejudges.starting import RejudgeFilter, start_rejudge
from labjudge.services.teaching.mistake_notes import notes_on, set_note
from labjudge.services.teaching.mistakes import mistake_groups
from tests.fixtures.problem_folders import write_files
from tests.fixtures.queue import WRONG, play

NOTE = "Come and see me."


def judged(problem, name, content):
    source = read_upload(name, content)
    report = grade(problem, source)
    return report, explain(problem, source, report)


def groups(site, slug):
    return mistake_groups(site.db, OPERATOR, "lab", slug).items


def outputs(site, submission):
    with site.database.session() as db:
        return db.get_one(Run, db.get_one(Submission, submission).run_id).outputs_digest


def noted_submission(site, slug, name, content, problem):
    submission = site.submit("student1", content, name, slug=slug)
    play(site, *judged(problem, name, content))
    set_note(site.db, site.actor("ta1"), "lab", slug, groups(site, slug)[0].key, NOTE)
    return submission


def assert_note_outlasts_rejudge(site, slug, submission, report, explanation):
    def notes():
        with site.database.session() as db:
            return [note.text for note in notes_on(db, site.actor("student1"), submission)]

    before = outputs(site, submission)
    rejudge = start_rejudge(site.db, OPERATOR, "lab", RejudgeFilter())
    play(site, report)
    assert not read_rejudge(site.db, OPERATOR, rejudge).lost_notes
    apply_rejudge(site.db, OPERATOR, rejudge)
    assert notes() == [NOTE]
    play(site, explanation)
    assert outputs(site, submission) != before
    assert notes() == [NOTE]


def test_a_note_outlasts_an_added_test(sums):
    folder = sums.settings.data_dir / "sums2/sums"
    submission = noted_submission(sums, "sums", "a.py", WRONG, open_problem(folder))
    write_files(folder, {"secret/g1/0.in": "1 -1\n", "secret/g1/0.ans": "0\n"})
    publishing.add_version(sums.db, OPERATOR, "lab", "sums", folder, publish=True)
    assert_note_outlasts_rejudge(sums, "sums", submission, *judged(open_problem(folder), "a.py", WRONG))
    assert [group.note.text for group in groups(sums, "sums")] == [NOTE]


def test_a_note_outlasts_a_change_of_duplicates(site):
    program = (bundled("reference") / "samotnik/wrong_answer/space-is-a-hole.c").read_bytes()
    submission = noted_submission(site, "samotnik", "a.c", program, open_problem("samotnik"))
    once = {"duplicates": "once"}
    update_settings(site.db, OPERATOR, "lab", "samotnik", {"problem_settings": once})
    assert_note_outlasts_rejudge(site, "samotnik", submission, *judged(open_problem("samotnik", once), "a.c", program))
