"""Whom a rejudge would take a note from: a program that no longer fails has no mistake for a note to be on."""

from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import aliased

from labjudge.db.database import Db
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.people import User
from labjudge.db.tables.rejudges import Outcome, Rejudge, RejudgeItem
from labjudge.db.tables.submissions import Run, RunExplanation, Submission
from labjudge.services.teaching.note_reach import Failed, Reach, notes_by_key


@dataclass(frozen=True, slots=True)
class LostNote:
    assignment: str
    user: str
    name: str
    submission: int
    text: str


def lost_notes(db: Db, rejudge: Rejudge) -> list[LostNote]:
    new = aliased(Run)
    rows = db.execute(
        select(Assignment.id, Assignment.slug, User.login, User.name)
        .add_columns(Submission.id, RunExplanation.mistake_key, Run.outputs_digest)
        .join_from(RejudgeItem, Submission, Submission.id == RejudgeItem.submission_id)
        .join(Submission.assignment)
        .join(Submission.user)
        .join(Run, Run.id == Submission.run_id)
        .outerjoin(RunExplanation, RunExplanation.run_id == Run.id)
        .join(new, new.id == RejudgeItem.new_run_id)
        .where(RejudgeItem.rejudge_id == rejudge.id, RejudgeItem.outcome == Outcome.CHANGED)
        .where(Run.outputs_digest.is_not(None), new.outputs_digest.is_(None))
        .order_by(User.login, Submission.id)
    ).all()
    notes = {assignment_id: notes_by_key(db, assignment_id) for assignment_id in {row[0] for row in rows}}
    reach = {assignment_id: Reach(db, assignment_id, noted) for assignment_id, noted in notes.items()}
    return [
        LostNote(slug, login, name, submission_id, notes[assignment_id][key].text)
        for assignment_id, slug, login, name, submission_id, told, digest in rows
        for key in reach[assignment_id].notes_of(Failed(submission_id, told, digest))
    ]
