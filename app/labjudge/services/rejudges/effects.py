"""Whom a rejudge would hurt or help. A submission that changes need not be, or stay, the one that counts."""

from dataclasses import dataclass

from sqlalchemy import select

from labjudge.db.database import Db
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.people import Membership, User
from labjudge.db.tables.rejudges import Decision, MovedScore, Outcome, Rejudge, RejudgeItem
from labjudge.db.tables.submissions import Run, Submission
from labjudge.services.standings.counting import Rules, Sent
from labjudge.services.standings.standings import standings
from labjudge.services.standings.tallies import histories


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
    """What an applied one did at the time, and what any other would do now. The largest loss is first."""
    recorded = rejudge.moved_scores if rejudge.decision is Decision.APPLIED else None
    moved = moved_scores(db, rejudge) if recorded is None else recorded
    slugs = dict(db.execute(select(Assignment.id, Assignment.slug).filter_by(course_id=rejudge.course_id)).all())
    members = select(User).join_from(Membership, User).where(Membership.course_id == rejudge.course_id)
    users = {user.id: user for user in db.scalars(members)}
    changes = [
        ScoreChange(slugs[each.assignment_id], user.login, user.name, each.old_score, each.new_score, each.overridden)
        for each in moved
        if each.assignment_id in slugs and (user := users.get(each.user_id))
    ]
    return sorted(changes, key=lambda each: ((each.new_score or 0) - (each.old_score or 0), each.user, each.assignment))


def moved_scores(db: Db, rejudge: Rejudge) -> list[MovedScore]:
    changed = (RejudgeItem.rejudge_id == rejudge.id) & (RejudgeItem.outcome == Outcome.CHANGED)
    whose = select(Submission.assignment_id, Submission.user_id).join_from(RejudgeItem, Submission).where(changed)
    touched = db.execute(whose.distinct()).all()
    chosen = select(Assignment).where(Assignment.id.in_({each.assignment_id for each in touched}))
    assignments = list(db.scalars(chosen))
    rules, stood = {each.id: Rules.of(each) for each in assignments}, standings(db, assignments)
    sent = histories(db, rules, {each.user_id for each in touched})
    old_runs, new_runs = (
        {run.submission_id: run for run in db.scalars(select(Run).join(RejudgeItem, Run.id == run_id).where(changed))}
        for run_id in (RejudgeItem.old_run_id, RejudgeItem.new_run_id)
    )
    moved = []
    for assignment_id, user_id in touched:
        if standing := stood.get((assignment_id, user_id)):  # staff and those who left have none
            history, choose = sent[assignment_id, user_id], rules[assignment_id].choose
            before, after = (choose(_with_runs(history, runs), standing.deadline) for runs in (old_runs, new_runs))
            old, new = before.points if before else None, after.points if after else None
            if old != new:
                moved.append(MovedScore(assignment_id, user_id, old, new, overridden=standing.override is not None))
    return moved


def _with_runs(history: list[Sent], runs: dict[int, Run]) -> list[Sent]:
    return [
        each._replace(verdict=run.verdict, score=run.score) if (run := runs.get(each.id)) else each for each in history
    ]
