"""An assignment's criteria, and the points that staff give each student for them."""

from dataclasses import dataclass

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from labjudge.db.tables.base import Base, Stored


@dataclass(frozen=True, slots=True)
class Criterion:
    id: str
    """It outlasts a change of name or worth, and is never used again."""
    name: str
    points: float
    """What it is worth."""


@dataclass(frozen=True, slots=True)
class Given:
    """As it was typed, so that a worth which is changed and changed back gives the very same points."""

    points: float
    out_of: float


class RubricMarks(Base):
    """Like manual points, they belong to a student and an assignment, and outlive uploads and rejudges."""

    __tablename__ = "rubric_marks"
    __table_args__ = ({"sqlite_with_rowid": False},)

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    points: Mapped[float | None]
    """Of `given`, at what the criteria are now worth; None if it is empty. A class's scores read nothing else."""
    given: Mapped[dict[str, Given]] = mapped_column(Stored(dict[str, Given]))
    """By the criterion's id."""
    note: Mapped[str]
    submission_id: Mapped[int | None] = mapped_column(ForeignKey("submissions.id"), index=True)
    """The one that was read."""
    marker_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
