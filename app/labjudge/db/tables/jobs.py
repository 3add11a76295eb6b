"""Work that waits or is being done, and the workers that do it. Times here are seconds on the database's clock."""

from enum import IntEnum, StrEnum

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from labjudge.db.tables.base import Base, Id, Stored

ANY_LANGUAGE = ""
"""Of a job that needs no compiler."""
NOBODY = 0
"""The owner of all jobs that are no student's. Like a student's, they leave a slot free."""


class JobKind(StrEnum):
    VERDICT = "verdict"
    EXPLANATION = "explanation"
    REJUDGE = "rejudge"
    SIMILARITY = "similarity"


class Priority(IntEnum):
    VERDICT = 10
    RETRY = 15
    """Of a judge error. Among new uploads it would move its author's next one, and so tell of a withheld result."""
    EXPLANATION = 20
    SIMILARITY = 25
    """One job, for which a TA waits, where a rejudge is thousands."""
    REJUDGE = 30
    """Also of the explanations that an applied rejudge needs, as nobody sits waiting for those."""


class Job(Base):
    """It is deleted in the transaction that stores its result."""

    __tablename__ = "jobs"
    __table_args__ = (Index(None, "priority", "turn", "id"), Index(None, "user_id", "priority", "turn"))

    id: Mapped[Id]
    kind: Mapped[JobKind]
    submission_id: Mapped[int | None] = mapped_column(ForeignKey("submissions.id"), index=True)
    assignment_id: Mapped[int | None] = mapped_column(ForeignKey("assignments.id"))
    """In place of a submission: the one whose programs are to be compared."""
    run_id: Mapped[int | None] = mapped_column(ForeignKey("runs.id"))
    """The run to explain."""
    rejudge_id: Mapped[int | None] = mapped_column(ForeignKey("rejudges.id"))
    user_id: Mapped[int]
    language: Mapped[str]
    priority: Mapped[int]
    turn: Mapped[int]
    """Within a priority, each student has at most one job in each turn."""
    queued_at: Mapped[float]

    lease: Mapped[str | None]
    """Drawn anew at each claim. Only its holder may store a result."""
    lease_ends_at: Mapped[float | None]
    worker_id: Mapped[str | None] = mapped_column(index=True)
    tests_done: Mapped[int] = mapped_column(default=0)
    tests_total: Mapped[int] = mapped_column(default=0)

    failures: Mapped[int] = mapped_column(default=0)
    """How often it killed its grading process, or the judge failed on it."""
    takeovers: Mapped[int] = mapped_column(default=0)
    """How often its whole worker vanished, which is seldom the job's doing."""
    failed_on: Mapped[str | None]
    """This worker leaves it to others until `retry_at`."""
    retry_at: Mapped[float | None]


class WorkerRecord(Base):
    __tablename__ = "workers"

    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    machine: Mapped[str]
    process: Mapped[str]
    version: Mapped[str]
    sandbox: Mapped[str | None]
    """None where none works, and then it takes no job."""
    languages: Mapped[tuple[str, ...]] = mapped_column(Stored(tuple[str, ...]))
    slots: Mapped[int]
    started_at: Mapped[float]
    seen_at: Mapped[float]
