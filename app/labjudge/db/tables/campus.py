"""Who a user is to a campus's other systems, and exchanges with those systems that are under way."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from labjudge.db.tables.base import Base, CreatedAt, Stored


class IdentityKind(StrEnum):
    """Each proves who someone is in its own way, so an identity of one kind never counts as one of the other."""

    OIDC = "oidc"
    LTI = "lti"


class Identity(Base):
    __tablename__ = "identities"
    __table_args__ = (UniqueConstraint("user_id", "kind", "issuer"),)

    kind: Mapped[IdentityKind] = mapped_column(primary_key=True)
    issuer: Mapped[str] = mapped_column(primary_key=True)
    subject: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"))
    rests_on: Mapped[str | None]
    """The address, perhaps empty, of a platform's user who was matched to an account by what its staff had typed."""
    created_at: Mapped[CreatedAt]


class Handshake(Base):
    """What must be remembered while a browser is away at another system. Only a hash of its secret is kept."""

    __tablename__ = "handshakes"

    secret_hash: Mapped[str] = mapped_column(primary_key=True)
    purpose: Mapped[str]
    browser: Mapped[str]
    data: Mapped[dict[str, Any]] = mapped_column(Stored(dict[str, Any]))
    expires_at: Mapped[datetime] = mapped_column(index=True)
