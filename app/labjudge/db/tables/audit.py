"""Who changed what."""

from typing import Any

from sqlalchemy import ForeignKey, Index, false
from sqlalchemy.orm import Mapped, mapped_column

from labjudge.db.tables.base import Base, CreatedAt, Id, Stored


class AuditEntry(Base):
    __tablename__ = "audit_log"
    __table_args__ = (Index(None, "course_id", "id"),)

    id: Mapped[Id]
    course_id: Mapped[int | None] = mapped_column(ForeignKey("courses.id"))
    """None for a change to the site or to an account."""
    actor_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    """None for the command line, unless `actor_erased`."""
    actor_erased: Mapped[bool] = mapped_column(default=False, server_default=false())
    action: Mapped[str]
    assignment_id: Mapped[int | None] = mapped_column(ForeignKey("assignments.id"))
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    """Whom it concerns."""
    details: Mapped[dict[str, Any]] = mapped_column(Stored(dict[str, Any]), default=dict)
    created_at: Mapped[CreatedAt]
