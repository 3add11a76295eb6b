"""One note on a mistake, for everyone who has made it or makes it later."""

from contextlib import suppress
from typing import Any

from sqlalchemy import ColumnElement, func, select

from labjudge.db.database import Db
from labjudge.db.tables.base import now
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.submissions import Run, RunExplanation, Submission
from labjudge.db.tables.teaching import MistakeNote
from labjudge.domain.errors import NotFound, Refusal
from labjudge.domain.views import Feedback
from labjudge.services import audit
from labjudge.services.access import Actor, lock_assignment, readable_submission, staff_assignment
from labjudge.services.names import clean_note, lookup_key, shown
from labjudge.services.standings.withholding import withheld_from
from labjudge.services.submissions.mistake_keys import outputs_key
from labjudge.services.teaching.mistakes import NoteView, note_view
from labjudge.services.teaching.note_reach import Failed, Reach, notes_by_key


def notes_on(db: Db, actor: Actor, submission_id: int) -> list[NoteView]:
    """A student is told the words alone: neither who else made the mistake, nor the group's example."""
    submission = readable_submission(db, actor, submission_id)
    assignment = submission.assignment
    told_why = actor.is_staff(assignment.course_id) or assignment.feedback is Feedback.FULL
    if submission.run_id is None or not told_why or withheld_from(actor, assignment):
        return []
    if not (notes := notes_by_key(db, assignment.id)):
        return []
    told, outputs = db.execute(
        select(RunExplanation.mistake_key, Run.outputs_digest)
        .select_from(Run)
        .outerjoin(RunExplanation, RunExplanation.run_id == Run.id)
        .where(Run.id == submission.run_id)
    ).one()
    reach = Reach(db, assignment.id, notes, Run.outputs_digest == outputs)
    return [note_view(notes[key]) for key in reach.notes_of(Failed(submission.id, told, outputs))]


def get_note(db: Db, actor: Actor, course: str, slug: str, key: str) -> NoteView | None:
    note = db.get(MistakeNote, (staff_assignment(db, actor, course, slug).id, lookup_key(key)))
    return note_view(note) if note else None


def set_note(db: Db, actor: Actor, course: str, slug: str, key: str, text: str) -> NoteView:
    with db.writing():
        assignment, note = _locked_note(db, actor, course, slug, key)
        if not (text := clean_note(text, "note")):
            raise Refusal("teaching.empty_note")
        if note is None:
            key = lookup_key(key)
            note = MistakeNote(
                assignment_id=assignment.id, mistake_key=key, example_run_id=_example(db, assignment, key)
            )
        if changed := audit.change(note, text=text):
            note.author_id, note.written_at = actor.id, now()
            db.add(note)
            details = {"mistake": note.mistake_key, **changed}
            audit.record(db, actor, "note.set", assignment.course_id, assignment_id=assignment.id, **details)
            db.flush()
            db.refresh(note)
        return note_view(note)


def delete_note(db: Db, actor: Actor, course: str, slug: str, key: str) -> None:
    with db.writing():
        assignment, note = _locked_note(db, actor, course, slug, key)
        if note is not None:
            db.delete(note)
            details: dict[str, Any] = {"mistake": note.mistake_key, "text": note.text}
            audit.record(db, actor, "note.deleted", assignment.course_id, assignment_id=assignment.id, **details)


def replace_examples(db: Db, user_id: int, course_id: int | None = None) -> None:
    """Before a person's runs are deleted. A note goes with them only if nobody else has made its mistake."""
    theirs = (
        select(MistakeNote, Assignment).join_from(MistakeNote, Run).join(Submission, Submission.id == Run.submission_id)
    )
    theirs = theirs.join(Assignment, Assignment.id == MistakeNote.assignment_id).where(Submission.user_id == user_id)
    for note, assignment in db.execute(theirs).all():
        if course_id in (None, assignment.course_id):
            with suppress(NotFound):
                note.example_run_id = _example(db, assignment, note.mistake_key, Submission.user_id != user_id)


def _locked_note(db: Db, actor: Actor, course: str, slug: str, key: str) -> tuple[Assignment, MistakeNote | None]:
    assignment = staff_assignment(db, actor, course, slug)
    lock_assignment(db, assignment.id)
    return assignment, db.get(MistakeNote, (assignment.id, lookup_key(key)))


def _example(db: Db, assignment: Assignment, key: str, *among: ColumnElement[bool]) -> int:
    """Any run will do, as the group's last member may have mended the mistake while the note was being typed."""
    runs = db.execute(
        select(func.min(Run.id), RunExplanation.mistake_key, Run.outputs_digest)
        .join(Submission, Submission.id == Run.submission_id)
        .outerjoin(RunExplanation, RunExplanation.run_id == Run.id)
        .where(Submission.assignment_id == assignment.id, ~Submission.trial, *among)
        .group_by(RunExplanation.mistake_key, Run.outputs_digest)
    )
    fitting: list[int] = [run_id for run_id, told, outputs in runs if key in (told, outputs_key(outputs))]
    if not fitting:
        raise NotFound("teaching.no_mistake", key=shown(key))
    return min(fitting)
