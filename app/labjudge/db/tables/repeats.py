"""Requests that have changed something, so that one which is sent again changes nothing more."""

from sqlalchemy.orm import Mapped, mapped_column

from labjudge.db.tables.base import Base, CreatedAt


class DoneRequest(Base):
    """Both digests are keyed with the sender's secret, so they tell nothing of a password that was sent."""

    __tablename__ = "done_requests"

    key: Mapped[str] = mapped_column(primary_key=True)
    content_digest: Mapped[str]
    status: Mapped[int | None]
    """Of the first reply. None until it is sent, and for one that is not kept."""
    reply: Mapped[str] = mapped_column(default="")
    """The address that a form led to, or the JSON that the API answered."""
    created_at: Mapped[CreatedAt] = mapped_column(index=True)
