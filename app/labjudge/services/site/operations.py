"""The workers and the queue, as staff and monitoring see them."""

from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import case, func, select

from labjudge.db.clock import Clock
from labjudge.db.database import Db
from labjudge.db.tables.jobs import ANY_LANGUAGE, Job, JobKind, WorkerRecord
from labjudge.db.workers import ALIVE
from labjudge.domain.errors import Forbidden
from labjudge.services.access import Actor


@dataclass(frozen=True, slots=True)
class WorkerView:
    name: str
    """Its host and process."""
    alive: bool
    version: str
    sandbox: str | None
    """`namespaces` or `inner`; None where neither works, and then it grades nothing."""
    languages: tuple[str, ...]
    slots: int
    jobs: int
    """In hand."""
    started_at: datetime
    seen_at: datetime


@dataclass(frozen=True, slots=True)
class QueueView:
    kind: JobKind
    waiting: int
    running: int
    oldest_seconds: float | None
    """How long the oldest of those that wait has waited."""


@dataclass(frozen=True, slots=True)
class Operations:
    workers: list[WorkerView]
    queue: list[QueueView]
    """One for each kind of job."""
    unserved_languages: list[str]
    """Jobs wait in these, and no living worker can grade them."""


def operations(db: Db, actor: Actor) -> Operations:
    """For the staff of any course, as all courses share the workers. It names no student and no submission."""
    if not actor.admin and not any(actor.is_staff(course_id) for course_id in actor.roles):
        raise Forbidden("access.staff_only")
    workers = _workers(db)
    served = {language for worker in workers if worker.alive for language in worker.languages}
    waiting = set(db.scalars(select(Job.language).where(Job.lease.is_(None)).distinct()))
    return Operations(workers, _queue(db), sorted(waiting - served - {ANY_LANGUAGE}))


def _workers(db: Db) -> list[WorkerView]:
    in_hand = select(func.count()).where(Job.worker_id == WorkerRecord.id).scalar_subquery()
    rows = db.execute(
        select(WorkerRecord, ALIVE, in_hand).order_by(WorkerRecord.name), execution_options={"populate_existing": True}
    )
    return [
        WorkerView(
            name=worker.name,
            alive=alive,
            version=worker.version,
            sandbox=worker.sandbox,
            languages=worker.languages,
            slots=worker.slots,
            jobs=jobs,
            started_at=datetime.fromtimestamp(worker.started_at, UTC),
            seen_at=datetime.fromtimestamp(worker.seen_at, UTC),
        )
        for worker, alive, jobs in rows
    ]


def _queue(db: Db) -> list[QueueView]:
    waited = func.max(case((Job.lease.is_(None), Clock() - Job.queued_at)))
    rows = db.execute(select(Job.kind, func.count(), func.count(Job.lease), waited).group_by(Job.kind))
    found = {kind: QueueView(kind, count - running, running, oldest) for kind, count, running, oldest in rows}
    return [found.get(kind, QueueView(kind, 0, 0, None)) for kind in JobKind]
