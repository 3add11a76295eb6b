"""What students upload, and each grading of it."""

import secrets
from typing import Any

from sqlalchemy import ForeignKey, Index, UniqueConstraint, event, false, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from labjudge.db.tables.base import Base, CreatedAt, Id, Stored
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.people import User
from labjudge.domain.encodings import Encodings
from labjudge.domain.reports import Explanation, Report
from labjudge.domain.verdicts import Verdict
from labjudge.languages.uploads.stored import Chosen


def _new_stamp() -> int:
    """Small enough that the sum of millions fits in 64 bits."""
    return secrets.randbits(40)


_UNREAD = text("chosen IS NULL")


class Submission(Base):
    __tablename__ = "submissions"
    __table_args__ = (
        UniqueConstraint("uploader_id", "idempotency_key"),
        # The scores of a class are read from these two.
        Index(
            "ix_submissions_by_time",
            *("assignment_id", "user_id", "trial", "created_at", "id"),
            *("score", "verdict", "withdrawn", "points_use_attempt"),
        ),
        Index("ix_submissions_stamps", "assignment_id", "user_id", "stamp"),
        Index(None, "user_id", "created_at"),
        {"sqlite_autoincrement": True},
    )

    id: Mapped[Id]
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"))
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    uploader_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    """The student, or the TA who uploaded for them; None for the command line."""
    trial: Mapped[bool] = mapped_column(default=False)
    """Run on the samples alone. It uses no attempt, and belongs in no score or statistic."""
    withdrawn: Mapped[bool] = mapped_column(default=False, server_default=false())
    """By staff. It is kept, but like a trial it uses no attempt and belongs in no score or statistic."""
    withdrawal_reason: Mapped[str | None]
    points_use_attempt: Mapped[bool] = mapped_column(default=True, server_default=false())
    """False for what release 1.0.0 took, when a `format_error` used no attempt even if it earned points."""
    stamp: Mapped[int] = mapped_column(default=_new_stamp, onupdate=_new_stamp, server_default=text("1"))
    """Drawn anew at each change, which tells a process that the tallies it remembers are out of date."""
    filename: Mapped[str]
    language: Mapped[str]
    size: Mapped[int]
    sha256: Mapped[str]
    idempotency_key: Mapped[str | None]
    created_at: Mapped[CreatedAt]
    """Decides lateness."""

    # Set together, by `count`. No foreign key, as a cycle with `runs` would complicate every copy of a database.
    run_id: Mapped[int | None]
    verdict: Mapped[Verdict | None]
    score: Mapped[float | None]

    assignment: Mapped[Assignment] = relationship()
    user: Mapped[User] = relationship(foreign_keys=[user_id])
    upload: Mapped["Upload"] = relationship()
    run: Mapped["Run | None"] = relationship(primaryjoin="foreign(Submission.run_id) == Run.id", viewonly=True)

    def count(self, run: "Run") -> None:
        """Make this the run that counts. It must have been flushed, so that it has its id."""
        assert run.id is not None and run.submission_id == self.id
        self.run_id, self.verdict, self.score = run.id, run.verdict, run.score


HANDED_IN = ~Submission.trial & ~Submission.withdrawn
"""The submissions that belong in scores and statistics."""


class Upload(Base):
    """The bytes as uploaded, apart from the submission so that lists and scores never page through them."""

    __tablename__ = "uploads"
    __table_args__ = (Index("ix_uploads_unread", "submission_id", sqlite_where=_UNREAD, postgresql_where=_UNREAD),)

    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), primary_key=True)
    content: Mapped[bytes]
    languages: Mapped[tuple[str, ...]] = mapped_column(Stored(tuple[str, ...]))
    """Those allowed at the time. They decide which program of a zip is meant, so it is always read with these."""
    encodings: Mapped[Encodings] = mapped_column(Stored(Encodings), server_default="{}")
    chosen: Mapped[Chosen | None] = mapped_column(Stored(Chosen))
    """None for an upload of release 1.0.0, until the site is next opened."""


class Run(Base):
    """One grading. Runs are only added, never changed, and go only with their submission."""

    __tablename__ = "runs"

    id: Mapped[Id]
    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), index=True)
    version_digest: Mapped[str] = mapped_column(ForeignKey("problem_versions.digest"))
    problem_settings: Mapped[dict[str, str]] = mapped_column(Stored(dict[str, str]), default=dict)
    verdict: Mapped[Verdict]
    score: Mapped[float | None]
    max_score: Mapped[float]
    compiler: Mapped[str] = mapped_column(default="")
    outputs_digest: Mapped[str | None]
    """Equal for two runs that failed alike on every test; None if there is nothing to compare."""
    worker: Mapped[str] = mapped_column(default="")
    created_at: Mapped[CreatedAt]
    report: Mapped[Report] = mapped_column(Stored(Report), deferred=True)


class RunTest(Base):
    """One test of a run's report again, so that pass rates can be counted in SQL."""

    __tablename__ = "run_tests"
    __table_args__ = ({"sqlite_with_rowid": False},)

    run_id: Mapped[int] = mapped_column(ForeignKey("runs.id"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    verdict: Mapped[Verdict]


class RunExplanation(Base):
    __tablename__ = "explanations"

    run_id: Mapped[int] = mapped_column(ForeignKey("runs.id"), primary_key=True)
    diagnosis_code: Mapped[str | None]
    mistake_key: Mapped[str | None]
    """Equal for two explanations that tell a student the same; None if it tells nothing."""
    created_at: Mapped[CreatedAt]
    explanation: Mapped[Explanation] = mapped_column(Stored(Explanation), deferred=True)


@event.listens_for(Run, "before_update")
@event.listens_for(Run, "before_delete")
def _keep_runs_as_they_are(*_: Any) -> None:
    raise TypeError("a run is never changed or deleted; add another")
