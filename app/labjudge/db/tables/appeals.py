"""A student's question about a submission or a mark, and what is then said about it."""

from enum import StrEnum

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from labjudge.db.tables.base import Base, CreatedAt, Id
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.people import User


class AppealState(StrEnum):
    OPEN = "open"
    """It waits for staff."""
    ANSWERED = "answered"
    """The student may write again, which opens it."""
    CLOSED = "closed"


class AppealMessage(Base):
    __tablename__ = "appeal_messages"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[Id]
    appeal_id: Mapped[int] = mapped_column(ForeignKey("appeals.id"), index=True)
    author_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    text: Mapped[str]
    created_at: Mapped[CreatedAt]

    author: Mapped[User | None] = relationship(lazy="joined")


class Appeal(Base):
    __tablename__ = "appeals"
    __table_args__ = (Index(None, "assignment_id", "user_id"), {"sqlite_autoincrement": True})

    id: Mapped[Id]
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"))
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    submission_id: Mapped[int | None] = mapped_column(ForeignKey("submissions.id"), index=True)
    """None if it is about the student's marks in the assignment."""
    state: Mapped[AppealState]

    assignment: Mapped[Assignment] = relationship()
    messages: Mapped[list[AppealMessage]] = relationship(order_by=AppealMessage.id)
