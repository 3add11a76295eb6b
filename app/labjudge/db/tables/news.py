"""What each student has been shown of a course, so that they can be told what is new."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from labjudge.db.tables.base import Base, Stored


@dataclass(frozen=True, slots=True)
class Seen:
    """One assignment, as the student could see it at some moment."""

    score: float | None = None
    withheld: bool = False
    submissions: int = 0
    ungraded: int = 0
    deadline: datetime | None = None
    marks: str = ""
    """A digest of the points that staff gave; empty for none."""
    notes: tuple[datetime, ...] = ()
    """When each note on the mistake of the submission that counts was written."""
    comments: tuple[int, ...] = ()
    appeal_messages: tuple[int, ...] = ()
    closed_appeals: tuple[int, ...] = ()


class LastVisit(Base):
    __tablename__ = "last_visits"

    course_id: Mapped[int] = mapped_column(ForeignKey("courses.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    at: Mapped[datetime]
    seen: Mapped[dict[int, Seen]] = mapped_column(Stored(dict[int, Seen]))
    """By assignment id."""
    seen_before: Mapped[dict[int, Seen]] = mapped_column(Stored(dict[int, Seen]))
    """At the visit before, so that news stays on the page until this visit is over."""
