"""The latest comparison of an assignment's programs, and what staff made of its pairs."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from labjudge.db.tables.base import Base, Stored
from labjudge.domain.messages import Message
from labjudge.similarity.programs import Program
from labjudge.similarity.spread import Spread


class SimilarityCheck(Base):
    """A check that fails leaves all but `failure` as the one before it did."""

    __tablename__ = "similarity_checks"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    failure: Mapped[Message | None] = mapped_column(Stored(Message))
    read_at: Mapped[datetime | None]
    """When the programs were read."""
    spread: Mapped[Spread | None] = mapped_column(Stored(Spread))
    earlier_programs: Mapped[int] = mapped_column(default=0)
    common: Mapped[list[int]] = mapped_column(Stored(list[int]), default=list, deferred=True)
    """As in a `Comparison`."""
    incomplete: Mapped[list[int]] = mapped_column(Stored(list[int]), default=list)
    """The submissions that could not be read, or not to their end."""
    solutions: Mapped[dict[str, Program]] = mapped_column(Stored(dict[str, Program]), default=dict, deferred=True)
    """The problem's own that are in pairs, by name, as they were when compared."""


class SimilarPair(Base):
    """One that was dismissed or noted outlasts every later check. A new upload makes a new pair."""

    __tablename__ = "similar_pairs"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    """Made from its two sides, so that it means the same pair in every check."""
    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), index=True)
    other_submission_id: Mapped[int | None] = mapped_column(ForeignKey("submissions.id"), index=True)
    """Of the class or of an earlier year; None against a solution."""
    solution: Mapped[str | None]
    similarity: Mapped[float]
    outdated: Mapped[bool] = mapped_column(default=False)
    """The latest check does not list it."""
    dismissed: Mapped[bool] = mapped_column(default=False)
    note: Mapped[str] = mapped_column(default="")
    reviewer_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    reviewed_at: Mapped[datetime | None]
