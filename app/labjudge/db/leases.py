"""Holding a job. A worker claims it, renews its lease, and may store a result only while it still holds that lease."""

import secrets
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Select, case, delete, false, func, or_, select, text, true, update
from sqlalchemy.orm import aliased

from labjudge.db.clock import Clock
from labjudge.db.database import Db
from labjudge.db.tables.jobs import Job, JobKind, Priority
from labjudge.db.waking import wake_on_commit

LEASE_SECONDS = 20

Slots = Mapping[str, int]
"""For each language that a worker grades, how many slots of all workers together can take it."""

_FREE: dict[str, Any] = {"lease": None, "lease_ends_at": None, "worker_id": None, "tests_done": 0, "tests_total": 0}
_PLAIN_SQL = {"synchronize_session": False}
_running = aliased(Job)


@dataclass(frozen=True, slots=True)
class Lease:
    job_id: int
    token: str
    worker_id: str
    kind: JobKind
    user_id: int
    submission_id: int | None
    run_id: int | None
    rejudge_id: int | None
    language: str
    failures: int
    takeovers: int
    assignment_id: int | None = None


@contextmanager
def briefly_writing(db: Db) -> Iterator[None]:
    """A worker that froze in mid-transaction would keep its job's row locked, so PostgreSQL is told to cut it off."""
    with db.writing():
        if not db.database.sqlite:
            db.execute(text(f"SET LOCAL idle_in_transaction_session_timeout = {LEASE_SECONDS * 1000 // 2}"))
        yield


def count_waiting(db: Db, worker_id: str, slots: Slots, at_most: int) -> int:
    return len(db.execute(_waiting(worker_id, slots).limit(at_most)).all())


def holds_up_a_verdict(db: Db, lease: Lease, slots: Slots, seconds: float) -> bool:
    """Whether one has waited that long, and could be claimed if this job left its slot."""
    waiting = _waiting(lease.worker_id, slots, leaving=lease)
    overdue = waiting.where(Job.priority == Priority.VERDICT, Job.queued_at <= Clock() - seconds)
    return db.scalar(overdue.limit(1)) is not None


def claim(db: Db, worker_id: str, slots: Slots) -> Lease | None:
    """The first job that waits, passing over those of a student who would then hold every slot."""
    first = _waiting(worker_id, slots).limit(1).with_for_update(skip_locked=True).correlate(None)
    columns = (Job.kind, Job.user_id, Job.submission_id, Job.assignment_id, Job.run_id, Job.rejudge_id, Job.language)
    token = secrets.token_hex(8)
    taking = (
        update(Job)
        .where(Job.id == first.scalar_subquery())
        .values(lease=token, lease_ends_at=Clock() + LEASE_SECONDS, worker_id=worker_id)
        .returning(Job.id.label("job_id"), *columns, Job.failures, Job.takeovers)
    )
    with briefly_writing(db):
        found = db.execute(taking, execution_options=_PLAIN_SQL).one_or_none()
        lease = Lease(token=token, worker_id=worker_id, **found._mapping) if found else None
        if lease and _took_the_last_slot(db, lease, slots[lease.language]):
            give_back(db, lease)
            return None
    return lease


def renew(db: Db, worker_id: str, progress: Mapping[str, tuple[int, int]]) -> set[str]:
    """Takes the tests done and in all for each lease's token, and returns the tokens that are still held."""
    if not progress:
        return set()
    done, total = (case({token: pair[i] for token, pair in progress.items()}, value=Job.lease) for i in (0, 1))
    renewing = (
        update(Job)
        .where(Job.worker_id == worker_id, Job.lease.in_(progress))
        .values(lease_ends_at=Clock() + LEASE_SECONDS, tests_done=done, tests_total=total)
        .returning(Job.lease)
    )
    return {token for token in db.scalars(renewing, execution_options=_PLAIN_SQL) if token}


def finish(db: Db, lease: Lease) -> bool:
    """Call it first in the transaction that stores the result. False means that the result comes too late."""
    return db.scalar(delete(Job).where(_held(lease)).returning(Job.id), execution_options=_PLAIN_SQL) is not None


def give_back(db: Db, lease: Lease, *, as_takeover: bool = False) -> None:
    """The job keeps its place in the queue."""
    _free(db, _held(lease), takeovers=Job.takeovers + int(as_takeover))


def give_way(db: Db, lease: Lease) -> None:
    """The job goes behind all of its priority, so that one which is stopped again and again holds up no other."""
    last_turn = select(func.max(_running.turn)).where(_running.priority == Job.priority).scalar_subquery()
    _free(db, _held(lease), turn=last_turn + 1)


def give_back_all(db: Db, worker_id: str) -> None:
    _free(db, Job.worker_id == worker_id)


def give_back_failed(db: Db, lease: Lease, retry_seconds: float) -> None:
    _free(db, _held(lease), failures=Job.failures + 1, failed_on=lease.worker_id, retry_at=Clock() + retry_seconds)


def take_over(db: Db, dead_workers: Collection[str] = ()) -> int:
    """Frees the jobs whose lease has run out or whose worker is known to be dead, and returns their number."""
    lost = select(Job.id).where(Job.worker_id > "", or_(Job.lease_ends_at < Clock(), Job.worker_id.in_(dead_workers)))
    if not db.scalar(select(func.count()).select_from(lost.subquery())):
        return 0
    with briefly_writing(db):
        return _free(
            db, Job.id.in_(lost.with_for_update(skip_locked=True).correlate(None)), takeovers=Job.takeovers + 1
        )


def _waiting(worker_id: str, slots: Slots, leaving: Lease | None = None) -> Select[int]:
    due = or_(Job.failed_on.is_distinct_from(worker_id), Job.retry_at <= Clock())
    fitting = (
        Job.language.in_([language for language in slots if slots[language] == count])
        & _leaves_one_free(count, leaving)
        for count in sorted(set(slots.values()))
    )
    waiting = select(Job.id).where(Job.lease.is_(None), or_(false(), *fitting), due)
    return waiting.order_by(Job.priority, Job.turn, Job.id)


def _leaves_one_free(slots: int, leaving: Lease | None) -> ColumnElement[bool]:
    """Jobs of every kind count, since a program that sleeps does so in a trial, a search and a rejudge too."""
    if slots == 1:
        return true()
    holders = select(_running.user_id).where(_running.worker_id > "").group_by(_running.user_id)
    if leaving:
        holders = holders.where(_running.id != leaving.job_id)
    return Job.user_id.not_in(holders.having(func.count() >= slots - 1))


def _took_the_last_slot(db: Db, lease: Lease, slots: int) -> bool:
    """On PostgreSQL two workers may claim one student's jobs at once. The lock lets the second see the first's."""
    if db.database.sqlite or slots == 1:
        return False
    db.execute(select(func.pg_advisory_xact_lock(lease.user_id)))
    running = select(func.count()).where(Job.user_id == lease.user_id, Job.lease.is_not(None))
    return db.execute(running).scalar_one() >= slots


def _held(lease: Lease) -> ColumnElement[bool]:
    return (Job.id == lease.job_id) & (Job.lease == lease.token)


def _free(db: Db, which: ColumnElement[bool], **marks: Any) -> int:
    freeing = update(Job).where(which).values(**_FREE, **marks).returning(Job.id)
    freed = db.execute(freeing, execution_options=_PLAIN_SQL).all()
    wake_on_commit(db)
    return len(freed)
