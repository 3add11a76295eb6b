"""Applying, discarding and undoing. Each is one transaction, and asking for it twice does no more than once."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import ColumnElement, delete, exists, select, update
from sqlalchemy.orm import InstrumentedAttribute, aliased

from labjudge.db import queue
from labjudge.db.database import Db
from labjudge.db.tables.base import MAX_ID, now
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.jobs import Job
from labjudge.db.tables.rejudges import Decision, Outcome, Rejudge, RejudgeItem
from labjudge.db.tables.submissions import Run, Submission
from labjudge.domain.errors import Conflict, NotFound
from labjudge.domain.messages import Message, say
from labjudge.services.access import Actor, lock_course, require_manager, require_whole_class
from labjudge.services.rejudges.effects import moved_scores
from labjudge.services.rejudges.starting import record

_PLAIN_SQL = {"synchronize_session": False}


def staff_rejudge(db: Db, actor: Actor, rejudge_id: int) -> Rejudge:
    found = db.get(Rejudge, rejudge_id, populate_existing=True) if 0 < rejudge_id <= MAX_ID else None
    if found is None or actor.role_in(found.course_id) is None:
        raise NotFound("rejudge.not_found", id=rejudge_id)
    require_whole_class(actor, found.course_id)
    return found


def apply_rejudge(db: Db, actor: Actor, rejudge_id: int) -> None:
    """Each new run comes to count, unless it is a judge error. Overrides and manual points are not touched."""
    with _deciding(db, actor, rejudge_id) as rejudge:
        if rejudge.decision is Decision.APPLIED:
            return
        if obstacle := obstacle_to_applying(db, rejudge):
            raise Conflict(obstacle)
        rejudge.moved_scores = moved_scores(db, rejudge)
        counting_now = select(Submission.run_id).where(Submission.id == RejudgeItem.submission_id).scalar_subquery()
        items = update(RejudgeItem).where(_scored(rejudge))
        db.execute(items.values(replaced_run_id=counting_now), execution_options=_PLAIN_SQL)
        moved = _point_at(db, rejudge, RejudgeItem.new_run_id)
        queue.enqueue_rejudged_explanations(db, rejudge.id)
        _decide(db, actor, rejudge, Decision.APPLIED, "rejudge.applied", submissions=moved)


def discard_rejudge(db: Db, actor: Actor, rejudge_id: int) -> None:
    """Also stops one that is still running."""
    with _deciding(db, actor, rejudge_id) as rejudge:
        if rejudge.decision is Decision.APPLIED:
            raise Conflict("rejudge.applied", id=rejudge.id)
        if rejudge.decision is not Decision.DISCARDED:
            db.execute(delete(Job).where(Job.rejudge_id == rejudge.id), execution_options=_PLAIN_SQL)
            _decide(db, actor, rejudge, Decision.DISCARDED, "rejudge.discarded")


def undo_rejudge(db: Db, actor: Actor, rejudge_id: int) -> None:
    """The runs that it replaced count again, except that a score never goes back to being a judge error."""
    with _deciding(db, actor, rejudge_id) as rejudge:
        if rejudge.decision is Decision.UNDONE:
            return
        if obstacle := obstacle_to_undoing(db, rejudge):
            raise Conflict(obstacle)
        moved = _point_at(db, rejudge, RejudgeItem.replaced_run_id)
        _decide(db, actor, rejudge, Decision.UNDONE, "rejudge.undone", submissions=moved)


def obstacle_to_applying(db: Db, rejudge: Rejudge) -> Message | None:
    if rejudge.decision is Decision.DISCARDED:
        return say("rejudge.discarded", id=rejudge.id)
    if db.scalar(select(exists().where(RejudgeItem.rejudge_id == rejudge.id, RejudgeItem.outcome.is_(None)))):
        return say("rejudge.unfinished", id=rejudge.id)
    return _other_version(db, rejudge) or _outdated_preview(db, rejudge)


def obstacle_to_undoing(db: Db, rejudge: Rejudge) -> Message | None:
    if rejudge.decision is not Decision.APPLIED:
        return say("rejudge.not_applied", id=rejudge.id)
    later = aliased(RejudgeItem)
    covers = select(later.submission_id).where(
        *(_scored(rejudge), later.rejudge_id == Rejudge.id, later.submission_id == RejudgeItem.submission_id),
        *(Submission.id == later.submission_id, Submission.run_id == later.new_run_id),
    )
    others = (Rejudge.course_id == rejudge.course_id, Rejudge.decision == Decision.APPLIED)
    since = select(Rejudge.id).where(*others, Rejudge.decided_at > rejudge.decided_at, covers.exists())
    covering = db.scalar(since.order_by(Rejudge.decided_at.desc()).limit(1))
    return say("rejudge.covered", id=rejudge.id, later=covering) if covering else None


@contextmanager
def _deciding(db: Db, actor: Actor, rejudge_id: int) -> Iterator[Rejudge]:
    """One transaction, with the rejudge as it stands once no other decision can be under way."""
    rejudge = staff_rejudge(db, actor, rejudge_id)
    require_manager(actor, rejudge.course_id)
    with db.writing():
        lock_course(db, rejudge.course_id)
        db.refresh(rejudge)
        yield rejudge


def _scored(rejudge: Rejudge) -> ColumnElement[bool]:
    return (RejudgeItem.rejudge_id == rejudge.id) & (RejudgeItem.outcome != Outcome.ERROR)


def _other_version(db: Db, rejudge: Rejudge) -> Message | None:
    """Or the class would be graded by one set of tests, and its next uploads by another."""
    used = (
        select(Submission.assignment_id, RejudgeItem.version_digest, RejudgeItem.problem_settings)
        .join_from(RejudgeItem, Submission, Submission.id == RejudgeItem.submission_id)
        .where(RejudgeItem.rejudge_id == rejudge.id)
        .distinct()
    )
    for assignment_id, version, settings in db.execute(used).all():
        assignment = db.get_one(Assignment, assignment_id, populate_existing=True)
        if version == rejudge.version_digest != assignment.version_digest:
            return say("rejudge.unpublished", assignment=assignment.slug, version=version[:12])
        if (version, settings) != (assignment.version_digest, assignment.problem_settings):
            return say("rejudge.problem_changed", assignment=assignment.slug)
    return None


def _outdated_preview(db: Db, rejudge: Rejudge) -> Message | None:
    """Applying may make only the changes that the preview showed."""
    shown = select(Run.id).where(
        Run.id.in_([RejudgeItem.old_run_id, RejudgeItem.new_run_id]),
        Run.verdict == Submission.verdict,
        Run.score.is_not_distinct_from(Submission.score),
    )
    moved = db.scalar(
        select(Submission.id)
        .join(RejudgeItem, Submission.id == RejudgeItem.submission_id)
        .where(_scored(rejudge), ~shown.exists())
        .limit(1)
    )
    return say("rejudge.outdated", submission=moved) if moved else None


def _point_at(db: Db, rejudge: Rejudge, run_id: InstrumentedAttribute[int | None]) -> int:
    """`Submission.count`, for a whole class in one statement."""
    pointing = (
        update(Submission)
        .where(_scored(rejudge), RejudgeItem.submission_id == Submission.id, Run.id == run_id, Run.score.is_not(None))
        .values(run_id=Run.id, verdict=Run.verdict, score=Run.score)
    )
    return db.connection().execute(pointing).rowcount


def _decide(db: Db, actor: Actor, rejudge: Rejudge, decision: Decision, action: str, **details: int) -> None:
    rejudge.decision, rejudge.decided_at = decision, now()
    record(db, actor, action, rejudge, **details)
    db.flush()
    db.expire_all()  # submissions were changed behind the session's back
