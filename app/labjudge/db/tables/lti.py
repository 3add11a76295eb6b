"""LTI platforms, the courses linked to them, and the queue of grades. Each row goes with what it refers to."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from labjudge.db.tables.base import Base, CreatedAt, Id, Stored
from labjudge.db.tables.courses import Course
from labjudge.domain.messages import Message


class ToolKey(Base):
    """The one key with which the site signs. It is in the database so that every server and every backup has it."""

    __tablename__ = "lti_keys"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    private_pem: Mapped[str]


class Platform(Base):
    __tablename__ = "lti_platforms"
    __table_args__ = (UniqueConstraint("issuer", "client_id"), {"sqlite_autoincrement": True})

    id: Mapped[Id]
    name: Mapped[str]
    issuer: Mapped[str]
    client_id: Mapped[str]
    deployments: Mapped[tuple[str, ...]] = mapped_column(Stored(tuple[str, ...]))
    authorization_url: Mapped[str]
    token_url: Mapped[str]
    keys_url: Mapped[str]
    other_origins: Mapped[tuple[str, ...]] = mapped_column(Stored(tuple[str, ...]))
    """Where its services are, if not beside any of its other addresses."""
    created_at: Mapped[CreatedAt]


class CourseLink(Base):
    """A course, and the platform's course (its context) that stands for it."""

    __tablename__ = "lti_courses"
    __table_args__ = (UniqueConstraint("platform_id", "context_id"),)

    course_id: Mapped[int] = mapped_column(ForeignKey("courses.id", ondelete="CASCADE"), primary_key=True)
    platform_id: Mapped[int] = mapped_column(ForeignKey("lti_platforms.id", ondelete="CASCADE"))
    context_id: Mapped[str]
    title: Mapped[str]
    members_url: Mapped[str | None]
    line_items_url: Mapped[str | None]
    line_items_due_at: Mapped[CreatedAt]
    due_at: Mapped[CreatedAt]
    """When grades are next compared."""
    leased_until: Mapped[datetime | None]
    """A worker is sending its grades. The time is also that worker's proof of the lease."""
    failures: Mapped[int] = mapped_column(default=0)
    trouble: Mapped[Message | None] = mapped_column(Stored(Message))

    course: Mapped[Course] = relationship()
    platform: Mapped[Platform] = relationship()


class LineItem(Base):
    """A column of the platform's gradebook."""

    __tablename__ = "lti_line_items"
    __table_args__ = (UniqueConstraint("course_id", "url"), {"sqlite_autoincrement": True})

    id: Mapped[Id]
    course_id: Mapped[int] = mapped_column(ForeignKey("lti_courses.course_id", ondelete="CASCADE"))
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id", ondelete="CASCADE"))
    url: Mapped[str]


class GradeState(StrEnum):
    WAITING = "waiting"
    REFUSED = "refused"
    SENT = "sent"


class Grade(Base):
    """What one cell of that column should hold, and whether the platform has taken it."""

    __tablename__ = "lti_grades"

    line_item_id: Mapped[int] = mapped_column(ForeignKey("lti_line_items.id", ondelete="CASCADE"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), primary_key=True, index=True)
    subject: Mapped[str | None]
    """None while the platform's name for the student is unknown."""
    score: Mapped[float | None]
    """None empties the cell."""
    out_of: Mapped[float]
    state: Mapped[GradeState]
    reason: Mapped[Message | None] = mapped_column(Stored(Message))
    failures: Mapped[int] = mapped_column(default=0)
    due_at: Mapped[datetime]
    stamped_at: Mapped[datetime | None]
    """The timestamp of the last try."""
