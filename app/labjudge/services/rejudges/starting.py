"""Choosing the submissions, and putting them in the queue."""

from dataclasses import dataclass

from pydantic import with_config
from sqlalchemy import insert, select

from labjudge.db import queue
from labjudge.db.database import Db
from labjudge.db.tables.courses import Assignment, AssignmentVersion, Course
from labjudge.db.tables.jobs import Job
from labjudge.db.tables.rejudges import Rejudge, RejudgeItem
from labjudge.db.tables.submissions import Submission
from labjudge.domain.errors import Conflict, NotFound, Refusal
from labjudge.domain.verdicts import Verdict
from labjudge.services import audit
from labjudge.services.access import Actor, lock_course, managed_course, membership, staff_assignment
from labjudge.services.names import clean_line, lookup_key, shown
from labjudge.services.standings.standings import counted_submission_ids

MAX_RUNNING_REJUDGES = 10


@with_config(extra="forbid")
@dataclass(frozen=True, slots=True)
class RejudgeFilter:
    """With nothing set: every graded submission of the course, trial runs apart."""

    assignment: str | None = None
    user: str | None = None
    verdict: Verdict | None = None
    only_counted: bool = False
    version: str | None = None
    """The digest, or its start, of a version of the assignment's problem to try in place of the published one."""


def start_rejudge(db: Db, actor: Actor, course: str, chosen: RejudgeFilter, idempotency_key: str | None = None) -> int:
    """Returns its id: that of the earlier one, if the key was used before."""
    found = managed_course(db, actor, course)
    rejudge = _describe(db, actor, found, chosen)
    rejudge.idempotency_key = clean_line(idempotency_key, "idempotency_key") or None
    assignments = select(Assignment).where(Assignment.course_id == found.id)
    if rejudge.assignment_id:
        assignments = assignments.where(Assignment.id == rejudge.assignment_id)
    # Outside the transaction: in a large class this takes a moment, and uploads would wait.
    items = _items(db, rejudge, list(db.scalars(assignments)))
    with db.writing():
        lock_course(db, found.id)
        if earlier := _earlier(db, rejudge):
            return earlier
        running = select(Rejudge.id).where(Rejudge.course_id == found.id, Rejudge.decision.is_(None))
        running = running.where(Rejudge.id.in_(select(Job.rejudge_id)))
        if len(db.scalars(running).all()) >= MAX_RUNNING_REJUDGES:
            raise Conflict("rejudge.too_many", limit=MAX_RUNNING_REJUDGES)
        db.add(rejudge)
        db.flush()
        if items:
            db.connection().execute(insert(RejudgeItem).values(rejudge_id=rejudge.id), items)
            queue.enqueue_rejudge(db, rejudge.id)
        record(db, actor, "rejudge.started", rejudge, submissions=len(items))
    return rejudge.id


def record(db: Db, actor: Actor, action: str, rejudge: Rejudge, **details: int) -> None:
    about = {"assignment_id": rejudge.assignment_id, "user_id": rejudge.user_id}
    audit.record(db, actor, action, rejudge.course_id, **about, rejudge=rejudge.id, **details)


def _describe(db: Db, actor: Actor, course: Course, chosen: RejudgeFilter) -> Rejudge:
    assignment = None if chosen.assignment is None else staff_assignment(db, actor, course.slug, chosen.assignment)
    if chosen.verdict is Verdict.NOT_RUN:
        raise Refusal("rejudge.not_a_verdict", verdict=chosen.verdict.value)
    return Rejudge(
        course_id=course.id,
        creator_id=actor.id,
        assignment_id=assignment.id if assignment else None,
        user_id=None if chosen.user is None else membership(db, actor, course, chosen.user).user_id,
        verdict=chosen.verdict,
        only_counted=chosen.only_counted,
        version_digest=None if chosen.version is None else _version(db, assignment, chosen.version),
    )


def _version(db: Db, assignment: Assignment | None, start: str) -> str:
    if assignment is None:
        raise Refusal("rejudge.version_needs_assignment")
    uploaded = select(AssignmentVersion.version_digest).where(AssignmentVersion.assignment_id == assignment.id)
    known = {assignment.version_digest, *db.scalars(uploaded)}
    matching = [digest for digest in known if lookup_key(start) and digest.startswith(lookup_key(start))]
    if len(matching) != 1:
        raise NotFound("rejudge.no_version", version=shown(start), assignment=assignment.slug)
    return matching[0]


def _items(db: Db, rejudge: Rejudge, assignments: list[Assignment]) -> list[dict[str, object]]:
    counted = set(counted_submission_ids(db, *assignments))
    graded = select(Submission.id, Submission.run_id).where(~Submission.trial, Submission.run_id.is_not(None))
    if rejudge.user_id:
        graded = graded.where(Submission.user_id == rejudge.user_id)
    if rejudge.verdict:
        graded = graded.where(Submission.verdict == rejudge.verdict)
    items: list[dict[str, object]] = []
    for assignment in assignments:
        version = rejudge.version_digest or assignment.version_digest
        problem = {"version_digest": version, "problem_settings": assignment.problem_settings}
        for id_, run_id in db.execute(graded.where(Submission.assignment_id == assignment.id)):
            if id_ in counted or not rejudge.only_counted:
                items.append({"submission_id": id_, "old_run_id": run_id, "counted": id_ in counted, **problem})
    return items


def _earlier(db: Db, asked: Rejudge) -> int | None:
    same_key = (Rejudge.course_id == asked.course_id, Rejudge.idempotency_key == asked.idempotency_key)
    earlier = db.scalar(select(Rejudge).where(*same_key)) if asked.idempotency_key else None
    filters = ("assignment_id", "user_id", "verdict", "only_counted", "version_digest")
    if earlier and any(getattr(earlier, name) != getattr(asked, name) for name in filters):
        raise Refusal("rejudge.key_reused", id=earlier.id)
    return earlier.id if earlier else None
