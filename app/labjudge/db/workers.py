"""The list of workers. It is for people and for quick takeovers; leases alone decide who holds a job."""

from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import delete, insert, or_, select, update

from labjudge.db.clock import Clock
from labjudge.db.database import Db
from labjudge.db.leases import LEASE_SECONDS, Slots
from labjudge.db.tables.jobs import ANY_LANGUAGE, WorkerRecord

FORGOTTEN_SECONDS = 3600
ALIVE = WorkerRecord.seen_at > Clock() - LEASE_SECONDS


@dataclass(frozen=True, slots=True)
class Identity:
    id: str
    name: str
    machine: str
    process: str
    version: str
    slots: int
    sandbox: str | None = None
    languages: tuple[str, ...] = ()


def report_in(db: Db, worker: Identity) -> None:
    news = {"sandbox": worker.sandbox, "languages": worker.languages, "seen_at": Clock()}
    known = update(WorkerRecord).where(WorkerRecord.id == worker.id).values(news).returning(WorkerRecord.id)
    if db.scalar(known) is None:
        db.execute(insert(WorkerRecord).values(asdict(worker) | news | {"started_at": Clock()}))


def neighbours(db: Db, worker: Identity) -> dict[str, str]:
    """The process of each other worker on its machine, by id."""
    near = select(WorkerRecord.id, WorkerRecord.process).where(WorkerRecord.machine == worker.machine)
    return {id_: process for id_, process in db.execute(near) if id_ != worker.id} if worker.machine else {}


def has_colleagues(db: Db, worker_id: str, language: str) -> bool:
    others = db.scalars(select(WorkerRecord.languages).where(ALIVE, WorkerRecord.id != worker_id))
    return any(language in _taken(languages) for languages in others)


def slots_in_all(db: Db, worker: Identity) -> Slots:
    others = db.execute(select(WorkerRecord.slots, WorkerRecord.languages).where(ALIVE, WorkerRecord.id != worker.id))
    everyone: list[Any] = [worker, *others]
    return {
        name: sum(each.slots for each in everyone if name in _taken(each.languages))
        for name in _taken(worker.languages)
    }


def _taken(languages: tuple[str, ...]) -> tuple[str, ...]:
    """A worker that grades nothing takes no job at all."""
    return (*languages, ANY_LANGUAGE) if languages else ()


def forget(db: Db, worker_ids: list[str]) -> None:
    """These, and any that has long been silent."""
    gone = or_(WorkerRecord.id.in_(worker_ids), WorkerRecord.seen_at < Clock() - FORGOTTEN_SECONDS)
    db.execute(delete(WorkerRecord).where(gone), execution_options={"synchronize_session": False})
