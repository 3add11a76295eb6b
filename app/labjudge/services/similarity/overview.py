"""Asking for an assignment's programs to be compared, and the state of that."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlalchemy import func, select

from labjudge.db import queue
from labjudge.db.database import Db
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.jobs import Job
from labjudge.db.tables.similarity import SimilarityCheck
from labjudge.db.tables.submissions import HANDED_IN, Submission
from labjudge.domain.messages import Lang
from labjudge.services import audit
from labjudge.services.access import Actor, lock_course, looked_after, staff_assignment
from labjudge.similarity.spread import Spread


class CheckStatus(StrEnum):
    NONE = "none"
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class SimilarityView:
    """While a check is under way, and after one that failed, the results are those of the check before."""

    status: CheckStatus
    steps_done: int
    steps: int
    """Of a running check."""
    failure: str | None = None
    read_at: datetime | None = None
    programs: int = 0
    earlier_programs: int = 0
    spread: Spread | None = None
    """Of the whole class, also for a TA who sees only some groups."""
    uploads_since: int = 0
    incomplete: tuple[int, ...] = ()
    """Submissions that could not be read, or not to their end."""


def start_check(db: Db, actor: Actor, course: str, slug: str, lang: Lang = "en") -> SimilarityView:
    """Any TA may: it changes nothing of anyone's. While one is under way, asking again adds no second."""
    with db.writing():
        assignment = staff_assignment(db, actor, course, slug)
        lock_course(db, assignment.course_id)
        if db.scalar(select(Job.id).where(Job.assignment_id == assignment.id)) is None:
            audit.record(db, actor, "similarity.started", assignment.course_id, assignment_id=assignment.id)
            queue.enqueue_similarity(db, assignment.id)
    return _view(db, actor, assignment, lang)


def get_check(db: Db, actor: Actor, course: str, slug: str, lang: Lang = "en") -> SimilarityView:
    return _view(db, actor, staff_assignment(db, actor, course, slug), lang)


def _view(db: Db, actor: Actor, assignment: Assignment, lang: Lang) -> SimilarityView:
    # The job is read first: once it has gone, its result is there.
    job = db.execute(select(Job.lease, Job.tests_done, Job.tests_total).filter_by(assignment_id=assignment.id)).first()
    check = db.get(SimilarityCheck, assignment.id, populate_existing=True)
    if job:
        state = (CheckStatus.RUNNING if job.lease else CheckStatus.QUEUED, job.tests_done, job.tests_total)
    else:
        state = (CheckStatus.NONE if check is None else CheckStatus.FAILED if check.failure else CheckStatus.DONE, 0, 0)
    failure = check.failure.render(lang) if check and check.failure and not job else None
    if check is None or check.spread is None:
        return SimilarityView(*state, failure)
    in_sight = (Submission.assignment_id == assignment.id) & looked_after(
        actor, assignment.course_id, Submission.user_id
    )
    since = select(func.count()).where(in_sight, HANDED_IN, Submission.created_at > check.read_at)
    incomplete = select(Submission.id).where(in_sight, Submission.id.in_(check.incomplete)).order_by(Submission.id)
    return SimilarityView(
        *state,
        failure,
        read_at=check.read_at,
        programs=sum(check.spread.bands),
        earlier_programs=check.earlier_programs,
        spread=check.spread,
        uploads_since=db.scalars(since).one(),
        incomplete=tuple(db.scalars(incomplete)),
    )
