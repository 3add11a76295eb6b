"""Putting work in the queue, and asking how far it is. Nothing here commits: a job is stored with its cause."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Enum, Select, bindparam, case, func, insert, literal, select, tuple_, type_coerce
from sqlalchemy.orm import aliased

from labjudge.db.clock import Clock
from labjudge.db.database import Db
from labjudge.db.tables.jobs import ANY_LANGUAGE, NOBODY, Job, JobKind, Priority
from labjudge.db.tables.rejudges import Outcome, RejudgeItem
from labjudge.db.tables.submissions import Submission
from labjudge.db.waking import wake_on_commit


class Status(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    """Being graded, or graded and not yet explained."""
    DONE = "done"


@dataclass(frozen=True, slots=True)
class Progress:
    ahead: int
    """Jobs that wait before this one; 0 once it runs, and while it is being explained."""
    done: int
    total: int
    """Tests; 0 until the first has run."""
    explaining: bool


_is_queued = (Job.kind == JobKind.VERDICT) & Job.lease.is_(None)


def _status() -> ColumnElement[Any]:
    state = case((_is_queued, Status.QUEUED.name), else_=Status.RUNNING.name)
    jobs = select(func.min(state)).where(Job.submission_id == Submission.id, Job.kind != JobKind.REJUDGE)
    found = func.coalesce(jobs.correlate(Submission).scalar_subquery(), Status.DONE.name)
    return type_coerce(found, Enum(Status, native_enum=False))


# A submission's status is read off its jobs, so it cannot be left saying `running` with nobody at work on it.
# Select it in the same statement as the submission, so that `done` never comes with an older `run_id`.
STATUS = _status().label("status")


def _present_turn(priority: ColumnElement[int]) -> ColumnElement[int]:
    return func.coalesce(select(func.min(Job.turn)).where(Job.priority == priority).scalar_subquery(), 0)


# These two are built once: at a deadline, building them would cost more than running them.
_owner, _level = bindparam("owner", type_=Job.user_id.type), bindparam("level", type_=Job.priority.type)
_own_next_turn = select(func.max(Job.turn) + 1).where(Job.user_id == _owner, Job.priority == _level).scalar_subquery()
# A student with nothing in the queue joins the present turn; any other takes the turn after their last.
_NEW_JOB = insert(Job).values(
    user_id=_owner, priority=_level, turn=func.coalesce(_own_next_turn, _present_turn(_level)), queued_at=Clock()
)

_other = aliased(Job)
_before = tuple_(_other.priority, _other.turn, _other.id) < tuple_(Job.priority, Job.turn, Job.id)
_ahead = select(func.count(_other.id)).where(_before, _other.lease.is_(None)).scalar_subquery()
# An explanation's place would tell of its student's other explanations, and so of failures that may be withheld.
_OWN_JOB = (
    select(Job.kind, Job.tests_done, Job.tests_total, case((_is_queued, _ahead), else_=0).label("ahead"))
    .where(Job.submission_id == bindparam("submission"), Job.kind != JobKind.REJUDGE)
    .order_by(Job.priority)
    .limit(1)
)


def enqueue(db: Db, submission: Submission) -> None:
    """For its verdict. The submission must have been flushed."""
    _enqueue(db, submission, JobKind.VERDICT, Priority.VERDICT, None)


def enqueue_retry(db: Db, submission: Submission) -> None:
    _enqueue(db, submission, JobKind.VERDICT, Priority.RETRY, None)


def enqueue_explanation(db: Db, submission: Submission, run_id: int) -> None:
    _enqueue(db, submission, JobKind.EXPLANATION, Priority.EXPLANATION, run_id)


def enqueue_rejudge(db: Db, rejudge_id: int) -> None:
    _enqueue_items(db, rejudge_id, JobKind.REJUDGE, select(literal(rejudge_id)), "rejudge_id")


def enqueue_rejudged_explanations(db: Db, rejudge_id: int) -> None:
    runs = select(RejudgeItem.new_run_id).where(RejudgeItem.needs_explanation, RejudgeItem.outcome != Outcome.ERROR)
    _enqueue_items(db, rejudge_id, JobKind.EXPLANATION, runs, "run_id")


def enqueue_similarity(db: Db, assignment_id: int) -> None:
    job = {"kind": JobKind.SIMILARITY, "assignment_id": assignment_id, "language": ANY_LANGUAGE}
    db.connection().execute(_NEW_JOB, job | {"owner": NOBODY, "level": int(Priority.SIMILARITY)})
    wake_on_commit(db)


def progress(db: Db, submission_id: int) -> Progress | None:
    """None when the submission is done."""
    job = db.connection().execute(_OWN_JOB, {"submission": submission_id}).first()
    return Progress(job.ahead, job.tests_done, job.tests_total, job.kind is JobKind.EXPLANATION) if job else None


def _enqueue(db: Db, submission: Submission, kind: JobKind, priority: Priority, run_id: int | None) -> None:
    job = {"kind": kind, "submission_id": submission.id, "run_id": run_id, "language": submission.language}
    db.connection().execute(_NEW_JOB, job | {"owner": submission.user_id, "level": int(priority)})
    wake_on_commit(db)


def _enqueue_items(db: Db, rejudge_id: int, kind: JobKind, subjects: Select[int | None], subject: str) -> None:
    """One to a turn, so that a small rejudge takes turns with a large one, and does not wait for its end."""
    columns = {
        "kind": literal(kind.value),
        "submission_id": Submission.id,
        "user_id": Submission.user_id,
        "language": Submission.language,
        "priority": literal(int(Priority.REJUDGE)),
        "turn": _present_turn(literal(int(Priority.REJUDGE))) + func.row_number().over(order_by=Submission.id),
        "queued_at": Clock(),
    }
    jobs = (
        subjects.add_columns(*columns.values())
        .select_from(RejudgeItem)
        .join(Submission, Submission.id == RejudgeItem.submission_id)
        .where(RejudgeItem.rejudge_id == rejudge_id)
    )
    db.execute(insert(Job).from_select([subject, *columns], jobs))
    wake_on_commit(db)
