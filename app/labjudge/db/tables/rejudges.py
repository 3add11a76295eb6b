"""Grading submissions again, beside the runs that count."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from labjudge.db.tables.base import Base, CreatedAt, Id, Stored
from labjudge.db.tables.courses import Assignment, Course
from labjudge.db.tables.people import User
from labjudge.domain.verdicts import Verdict


class Decision(StrEnum):
    APPLIED = "applied"
    DISCARDED = "discarded"
    UNDONE = "undone"


class Outcome(StrEnum):
    SAME = "same"
    CHANGED = "changed"
    """The verdict or the score."""
    ERROR = "error"
    """The new run is a `judge_error`, which is never applied."""


@dataclass(frozen=True, slots=True)
class MovedScore:
    """A student's automatic score, without a rejudge and with it."""

    assignment_id: int
    user_id: int
    old_score: float | None
    new_score: float | None
    overridden: bool


class Rejudge(Base):
    __tablename__ = "rejudges"
    __table_args__ = (UniqueConstraint("course_id", "idempotency_key"), {"sqlite_autoincrement": True})

    id: Mapped[Id]
    course_id: Mapped[int] = mapped_column(ForeignKey("courses.id"))
    creator_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    idempotency_key: Mapped[str | None]
    created_at: Mapped[CreatedAt]

    assignment_id: Mapped[int | None] = mapped_column(ForeignKey("assignments.id"))
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    verdict: Mapped[Verdict | None]
    only_counted: Mapped[bool] = mapped_column(default=False)
    version_digest: Mapped[str | None] = mapped_column(ForeignKey("problem_versions.digest"))
    """The version to try in place of the published one."""

    decision: Mapped[Decision | None]
    decided_at: Mapped[datetime | None]
    moved_scores: Mapped[list[MovedScore] | None] = mapped_column(Stored(list[MovedScore]), deferred=True)
    """What applying it did. None until then, and for one that release 1.0.0 applied."""

    course: Mapped[Course] = relationship()
    assignment: Mapped[Assignment | None] = relationship()
    creator: Mapped[User | None] = relationship(foreign_keys=[creator_id])
    user: Mapped[User | None] = relationship(foreign_keys=[user_id])


class RejudgeItem(Base):
    __tablename__ = "rejudge_items"

    rejudge_id: Mapped[int] = mapped_column(ForeignKey("rejudges.id"), primary_key=True)
    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), primary_key=True, index=True)
    version_digest: Mapped[str] = mapped_column(ForeignKey("problem_versions.digest"))
    problem_settings: Mapped[dict[str, str]] = mapped_column(Stored(dict[str, str]))
    counted: Mapped[bool]
    """It was the student's submission that counts when the rejudge began."""
    old_run_id: Mapped[int] = mapped_column(ForeignKey("runs.id"), index=True)

    new_run_id: Mapped[int | None] = mapped_column(ForeignKey("runs.id"), index=True)
    outcome: Mapped[Outcome | None]
    needs_explanation: Mapped[bool] = mapped_column(default=False)
    cpu_ms: Mapped[int] = mapped_column(default=0)
    test: Mapped[str | None]
    """The first whose verdict differs. Its verdict is None in a run that has no such test."""
    test_old_verdict: Mapped[Verdict | None]
    test_new_verdict: Mapped[Verdict | None]

    replaced_run_id: Mapped[int | None] = mapped_column(ForeignKey("runs.id"), index=True)
    """What counted just before the rejudge was applied, and counts again if it is undone."""
