"""What staff tell students about their programs, and which submissions they have read."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from labjudge.db.tables.base import Base, CreatedAt, Id
from labjudge.db.tables.people import User


class MistakeNote(Base):
    """It belongs to a mistake rather than to students, so it also reaches whoever makes that mistake later."""

    __tablename__ = "mistake_notes"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    mistake_key: Mapped[str] = mapped_column(primary_key=True)
    example_run_id: Mapped[int] = mapped_column(ForeignKey("runs.id"))
    """Shows what the note is about once everyone has mended that mistake."""
    text: Mapped[str]
    author_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    written_at: Mapped[datetime]

    author: Mapped[User | None] = relationship(lazy="joined")


class Comment(Base):
    __tablename__ = "comments"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[Id]
    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), index=True)
    author_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    text: Mapped[str]
    file: Mapped[str | None]
    """With `line`, the place in the program that it is about; None if it is about the whole."""
    line: Mapped[int | None]
    created_at: Mapped[CreatedAt]

    author: Mapped[User | None] = relationship(lazy="joined")


class Review(Base):
    __tablename__ = "reviews"

    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"), primary_key=True)
    reviewer_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    created_at: Mapped[CreatedAt]

    reviewer: Mapped[User | None] = relationship(lazy="joined")
