"""Whom a rejudge would hurt or help. A submission that changes need not be, or stay, the one that counts."""

from collections import defaultdict
from dataclasses import dataclass

from sqlalchemy import select, tuple_
from sqlalchemy.orm import aliased

from labjudge.db.database import Db
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.people import User
from labjudge.db.tables.rejudges import Outcome, Rejudge, RejudgeItem
from labjudge.db.tables.submissions import Run, Submission
from labjudge.services.standings.counting import Graded, Rules
from labjudge.services.standings.standings import standings


@dataclass(frozen=True, slots=True)
class ScoreChange:
    """Of the automatic score, after any late penalty."""

    assignment: str
    user: str
    name: str
    old_score: float | None
    new_score: float | None
    overridden: bool
    """The student has an override, so their final score stays as it is."""


def score_changes(db: Db, rejudge: Rejudge) -> list[ScoreChange]:
    before, after = _graded(db, rejudge)
    chosen = select(Assignment).where(Assignment.id.in_({assignment_id for assignment_id, *_ in after}))
    assignments = {assignment.id: assignment for assignment in db.scalars(chosen)}
    stood = standings(db, list(assignments.values()))
    changes = []
    for key in after:
        assignment_id, user_id, login, name = key
        if standing := stood.get((assignment_id, user_id)):  # staff and those who left have none
            assignment = assignments[assignment_id]
            counted = [Rules.of(assignment).choose(graded[key], standing.deadline) for graded in (before, after)]
            old, new = (each.points if each else None for each in counted)
            if old != new:
                changes.append(ScoreChange(assignment.slug, login, name, old, new, standing.override is not None))
    return sorted(changes, key=lambda each: ((each.new_score or 0) - (each.old_score or 0), each.user, each.assignment))


_ByStudent = dict[tuple[int, int, str, str], list[Graded]]


def _graded(db: Db, rejudge: Rejudge) -> tuple[_ByStudent, _ByStudent]:
    """All scored submissions of whoever has one that changes: without the rejudge, and with it."""
    changed = (RejudgeItem.rejudge_id == rejudge.id) & (RejudgeItem.outcome == Outcome.CHANGED)
    student = (Submission.assignment_id, Submission.user_id)
    touched = select(*student).join(RejudgeItem, RejudgeItem.submission_id == Submission.id).where(changed)
    old, new = aliased(Run), aliased(Run)
    rows = db.execute(
        select(*student, User.login, User.name, Submission.created_at, Submission.id)
        .add_columns(Submission.verdict, Submission.score, old.verdict, old.score, new.verdict, new.score)
        .join(Submission.user)
        .outerjoin(RejudgeItem, changed & (RejudgeItem.submission_id == Submission.id))
        .outerjoin(old, old.id == RejudgeItem.old_run_id)
        .outerjoin(new, new.id == RejudgeItem.new_run_id)
        .where(~Submission.trial, tuple_(*student).in_(touched.correlate(None)))
    )
    before: _ByStudent = defaultdict(list)
    after: _ByStudent = defaultdict(list)
    for assignment_id, user_id, login, name, sent, submission_id, *results in rows:
        present, was, will_be = results[0:2], results[2:4], results[4:6]
        for side, (verdict, score) in ((before, was if was[0] else present), (after, will_be if was[0] else present)):
            if score is not None:
                side[assignment_id, user_id, login, name].append(Graded(sent, submission_id, verdict, score))
    return before, after
