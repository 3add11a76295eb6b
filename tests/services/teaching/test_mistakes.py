import hashlib
import runpy
from dataclasses import asdict

import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy import text

from labjudge.db.tables.submissions import Submission
from labjudge.domain.errors import Forbidden, NotFound, Refusal
from labjudge.domain.messages import say, verbatim
from labjudge.domain.paths import bundled
from labjudge.domain.reports import Counterexample, Diagnosis, Evidence, Explanation, Finding, Report, TestResult
from labjudge.domain.text import excerpt
from labjudge.domain.verdicts import Verdict
from labjudge.domain.views import Feedback
from labjudge.services.access import OPERATOR
from labjudge.services.assignments.assignment_settings import update_settings
from labjudge.services.courses import people
from labjudge.services.rejudges.deciding import apply_rejudge, undo_rejudge
from labjudge.services.rejudges.preview import read_rejudge
from labjudge.services.rejudges.starting import RejudgeFilter, start_rejudge
from labjudge.services.submissions import runs
from labjudge.services.submissions.mistake_keys import outputs_key, told_key
from labjudge.services.teaching.mistake_notes import delete_note, notes_on, set_note
from labjudge.services.teaching.mistakes import mistake_groups
from tests.fixtures.databases import on_both_databases
from tests.fixtures.queue import made_up, play


def explained(code):
    example = Counterexample(Verdict.WRONG_ANSWER, Evidence(input=excerpt(b"secret board")), secret=True)
    return Explanation(Diagnosis(code, verbatim(f"You made {code}.")), example)


def printing(output):
    tests = (TestResult("one", Verdict.ACCEPTED), TestResult("two", Verdict.WRONG_ANSWER, digest=output))
    return Report("samotnik", "", "python", Verdict.WRONG_ANSWER, 40, 100, tests=tests)


def fail(site, login, output, diagnosis=None, **options):
    return site.graded(login, report=printing(output), explanation=diagnosis and explained(diagnosis), **options)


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
    assert [(group.kind, group.size, bool(group.note)) for group in groups(site)] == [("outputs", 1, True)]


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
    assert outputs_key("abc") == "outputs-ba7816bf8f01cfea"
    assert told_key(Explanation(Diagnosis("abc", say("puzzle.abc")))) == "diagnosis-ba7816bf8f01cfea"
    assert (told_key(explained("x")), told_key(raising("KeyError", 1))) == (
        "diagnosis-684bbea7997bc986",
        "finding-6053540d9da1aa6c",
    )


def raising(kind, line):
    found = Finding("exception", "a.py", line, verbatim(f"Line {line}."), say("exceptions.of_type", type=kind))
    return Explanation(findings=(found,))


def illegal(move):
    return Explanation(
        Diagnosis("illegal_move", say("hanoi.illegal_move", finding=say("hanoi.takes_nothing", number=move)))
    )


def test_groups_go_by_what_is_told_and_have_titles_of_their_own(site):
    told = {
        "a": Explanation(Diagnosis("wrong_depth", say("samotnik.too_deep"))),
        "b": Explanation(Diagnosis("wrong_depth", say("samotnik.too_shallow"))),
        "c": raising("KeyError", 1),
        "d": raising("KeyError", 2),
        "e": raising("NameError", 1),
        "f": illegal(3),
        "g": illegal(5),
        "h": None,
        "i": None,
    }
    for login, explanation in told.items():
        site.add(login)
        site.graded(login, report=printing(login), explanation=explanation)
    assert sorted(map("".join, members(site))) == ["a", "b", "cd", "e", "fg", "h", "i"]
    titles = {group.title for group in groups(site)}
    assert len(titles) == 7
    assert not any("Move 3" in title or "Line 1" in title for title in titles)


def rejudged(site, *reports):
    rejudge = start_rejudge(site.db, OPERATOR, "lab", RejudgeFilter())
    play(site, *reports)
    return rejudge


@on_both_databases
def test_a_note_on_outputs_outlasts_a_rejudge_that_changes_them_and_reaches_newcomers(site):
    first = fail(site, "student1", "old")
    write_note(site)
    rejudge = rejudged(site, printing("new"))
    apply_rejudge(site.db, OPERATOR, rejudge)
    later = fail(site, "student2", "new")
    assert notes(site, "student1", first) == notes(site, "student2", later) == ["Look at the edges."]
    assert [(group.size, group.note.text) for group in groups(site)] == [(2, "Look at the edges.")]
    undo_rejudge(site.db, OPERATOR, rejudge)
    assert notes(site, "student1", first) == ["Look at the edges."]
    delete_note(site.db, OPERATOR, "lab", "samotnik", next(group.key for group in groups(site) if group.note))
    assert notes(site, "student1", first) == []


@on_both_databases
def test_a_note_on_a_diagnosis_stays_until_the_program_is_accepted_and_the_preview_says_so(site, visit):
    kept, mended = fail(site, "student1", "1", "x"), fail(site, "student2", "1", "x")
    write_note(site)
    rejudge = rejudged(site, printing("other"), made_up(100))
    [lost] = read_rejudge(site.db, OPERATOR, rejudge).lost_notes
    assert (lost.user, lost.submission, lost.text) == ("student2", mended, "Look at the edges.")
    assert "Look at the edges." in visit("ta1").get(f"/courses/lab/staff/rejudges/{rejudge}").text
    apply_rejudge(site.db, OPERATOR, rejudge)
    assert (notes(site, "student1", kept), notes(site, "student2", mended)) == (["Look at the edges."], [])


@on_both_databases
def test_a_note_of_the_first_release_stays_with_each_group_that_its_own_falls_into(site):
    directions = {"student1": "from_left", "student2": "from_right"}
    told = {
        login: Explanation(
            Diagnosis("missing_direction", say("samotnik.missing_direction", directions=[say(f"samotnik.{side}")]))
        )
        for login, side in directions.items()
    }
    sent = {login: site.graded(login, report=printing(login), explanation=each) for login, each in told.items()}
    old_key = "diagnosis-" + hashlib.sha256(b"missing_direction").hexdigest()[:16]
    write_note(site)
    site.db.close()
    with site.database.engine.begin() as connection:
        connection.execute(text("UPDATE mistake_notes SET mistake_key = :key"), {"key": old_key})
        connection.execute(text("ALTER TABLE explanations DROP COLUMN mistake_key"))
        with Operations.context(MigrationContext.configure(connection)):
            runpy.run_path(next(bundled("migrations").glob("versions/*_mistake_keys.py")))["upgrade"]()
    assert [notes(site, login, submission) for login, submission in sent.items()] == [["Look at the edges."]] * 2
    assert {group.key for group in groups(site)} == set(map(told_key, told.values()))
