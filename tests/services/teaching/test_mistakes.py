from dataclasses import asdict

import pytest

from labjudge.db.tables.submissions import Submission
from labjudge.domain.errors import Forbidden, NotFound, Refusal
from labjudge.domain.messages import verbatim
from labjudge.domain.reports import Counterexample, Diagnosis, Evidence, Explanation, Report, TestResult
from labjudge.domain.text import excerpt
from labjudge.domain.verdicts import Verdict
from labjudge.domain.views import Feedback
from labjudge.services.access import OPERATOR
from labjudge.services.assignments.assignment_settings import update_settings
from labjudge.services.courses import people
from labjudge.services.submissions import runs
from labjudge.services.teaching.mistake_notes import delete_note, notes_on, set_note
from labjudge.services.teaching.mistakes import mistake_groups, mistake_keys
from tests.fixtures.databases import on_both_databases


def explained(code):
    example = Counterexample(Verdict.WRONG_ANSWER, Evidence(input=excerpt(b"secret board")), secret=True)
    return Explanation(Diagnosis(code, verbatim(f"You made {code}.")), example)


def fail(site, login, output, diagnosis=None, **options):
    tests = (TestResult("one", Verdict.ACCEPTED), TestResult("two", Verdict.WRONG_ANSWER, digest=output))
    report = Report("samotnik", "", "python", Verdict.WRONG_ANSWER, 40, 100, tests=tests)
    return site.graded(login, report=report, explanation=diagnosis and explained(diagnosis), **options)


def groups(site, **options):
    return mistake_groups(site.db, site.actor("ta1"), "lab", "samotnik", **options).items


def members(site, **options):
    return [[member.user for member in group.members] for group in groups(site, **options)]


def write_note(site, text="Look at the edges.", key=None, by="ta1"):
    return set_note(site.db, site.actor(by), "lab", "samotnik", key or groups(site)[0].key, text)


def notes(site, login, submission):
    with site.database.session() as db:
        return [note.text for note in notes_on(db, site.actor(login), submission)]


@on_both_databases
def test_students_are_grouped_by_diagnosis_or_else_by_outputs_largest_first(site):
    for login, output, diagnosis in ["a1x", "b2x", "c2x", ("d", "3", None), ("e", "3", None), ("f", "4", None)]:
        site.add(login, lab_group="late" if login in "cf" else None)
        fail(site, login, output, diagnosis)
    assert members(site) == [["a", "b", "c"], ["d", "e"], ["f"]]
    assert sorted(members(site, lab_group="late")) == [["c"], ["f"]]
    diagnosed, alike, _ = groups(site)
    assert (diagnosed.kind, diagnosed.title, diagnosed.counterexample.input) == (
        "diagnosis",
        "You made x.",
        "secret board",
    )
    assert diagnosed.example_submission_id == diagnosed.members[1].submission_id
    assert (alike.kind, alike.first_failure.name, alike.counterexample) == ("outputs", "two", None)


@on_both_databases
def test_only_an_active_students_latest_unsolved_mistake_is_grouped(site):
    site.add("gone")
    for login in ("student1", "student2", "gone", "ta1"):
        fail(site, login, "1", "old")
    people.update_person(site.db, OPERATOR, "lab", "gone", {"active": False})
    site.graded("student2", 100)
    fail(site, "student2", "2", "new")
    latest = fail(site, "student1", "2", "new")
    site.graded("student1", 0, "compile_error")
    fail(site, "student1", "3", "on trial", trial=True)
    site.submit("student1")
    assert [(group.diagnosis, [each.submission_id for each in group.members]) for group in groups(site)] == [
        ("new", [latest])
    ]


@on_both_databases
def test_a_note_reaches_its_group_and_whoever_makes_that_mistake_later(site):
    first = fail(site, "student1", "1", "x")
    assert write_note(site).author == "Ta1"
    later, other = fail(site, "student2", "2", "x"), fail(site, "student2", "3", "y")
    elsewhere = fail(site, "other_student", "1", "x", course="other")
    assert notes(site, "student1", first) == notes(site, "student2", later) == ["Look at the edges."]
    assert notes(site, "student2", other) == notes(site, "other_student", elsewhere) == []
    with pytest.raises(NotFound):
        notes(site, "student2", first)


@pytest.mark.parametrize("feedback", [Feedback.SCORE, Feedback.TESTS])
def test_a_note_is_withheld_like_a_diagnosis(site, feedback):
    submission = fail(site, "student1", "1", "x")
    write_note(site)
    update_settings(site.db, OPERATOR, "lab", "samotnik", {"feedback": feedback})
    assert notes(site, "student1", submission) == []
    assert notes(site, "ta1", submission) == ["Look at the edges."]
    assert not groups(site)[0].note_shown


def test_a_student_learns_nothing_of_the_group_but_the_note(site):
    submission = fail(site, "student1", "1", "x")
    write_note(site)
    (note,) = notes_on(site.db, site.actor("student1"), submission)
    assert asdict(note).keys() == {"text", "author", "written_at"}
    with pytest.raises(Forbidden):
        mistake_groups(site.db, site.actor("student1"), "lab", "samotnik")
    with pytest.raises(Forbidden):
        write_note(site, by="student1")


def test_a_note_written_before_the_diagnosis_came_is_not_lost(site):
    submission = fail(site, "student1", "1")
    write_note(site)
    with site.db.writing():
        runs.add_explanation(site.db, site.db.get_one(Submission, submission).run_id, explained("x"))
    assert notes(site, "student1", submission) == ["Look at the edges."]
    assert {group.kind: bool(group.note) for group in groups(site)} == {"diagnosis": False, "outputs": True}


@on_both_databases
def test_a_note_can_be_written_changed_and_deleted_after_everyone_has_moved_on(site):
    submission = fail(site, "student1", "1", "x")
    key = groups(site)[0].key
    site.graded("student1", 100)
    write_note(site, key=key)
    write_note(site, "Second thoughts.")
    assert [(group.size, group.title, group.note.text) for group in groups(site)] == [
        (0, "You made x.", "Second thoughts.")
    ]
    delete_note(site.db, site.actor("ta1"), "lab", "samotnik", key)
    assert groups(site) == notes(site, "student1", submission) == []


def test_an_empty_note_and_an_unknown_group_are_refused(site):
    fail(site, "student1", "1")
    with pytest.raises(Refusal, match="empty"):
        write_note(site, " \n")
    with pytest.raises(NotFound):
        write_note(site, key="outputs-\x00")


def test_the_keys_under_which_notes_are_stored_stay_the_same():
    assert mistake_keys("abc", "abc") == ["diagnosis-ba7816bf8f01cfea", "outputs-ba7816bf8f01cfea"]
