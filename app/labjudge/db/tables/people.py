"""Accounts, what they are in each course, and how they prove who they are."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, Index, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from labjudge.db.tables.base import Base, CreatedAt, Id


class Role(StrEnum):
    STUDENT = "student"
    TA = "ta"
    ADMIN = "admin"
    """Of the whole site, and so staff of every course. It is a mark on the user, never on a membership."""


class User(Base):
    __tablename__ = "users"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[Id]
    login: Mapped[str] = mapped_column(unique=True)
    """In lower case."""
    name: Mapped[str] = mapped_column(default="")
    email: Mapped[str | None]
    password_hash: Mapped[str | None]
    password_through_ta: Mapped[bool] = mapped_column(default=False)
    """It was set through a link that a TA made, and that the TA could have used."""
    email_from_admin: Mapped[str | None]
    """The last address that an admin gave, in lower case. `services/accounts/vouching.py` says why it matters."""
    sign_on_detail: Mapped[str | None]
    """The address or number on which single sign-on rests, if no admin stands behind it. It may be empty."""
    admin: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[CreatedAt]


class Membership(Base):
    __tablename__ = "memberships"

    course_id: Mapped[int] = mapped_column(ForeignKey("courses.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True, index=True)
    role: Mapped[Role]
    lab_group: Mapped[str | None]
    student_id: Mapped[str | None]
    """The registrar's number, with its leading zeros."""
    listed_email: Mapped[str | None]
    """The address that this course's staff gave, in lower case, even if the account has another."""
    active: Mapped[bool] = mapped_column(default=True)
    lead: Mapped[bool] = mapped_column(default=False, server_default=false())
    """A TA whom the course's `ta_access` does not limit."""

    user: Mapped[User] = relationship()


class CredentialKind(StrEnum):
    TOKEN = "token"
    SESSION = "session"
    LINK = "link"
    USED_LINK = "used_link"
    """It opens nothing, and is kept so that whoever follows the link again can be told why."""


class Credential(Base):
    """An API token, a browser's session or a one-time link. Only a hash of its secret is kept."""

    __tablename__ = "credentials"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[Id]
    kind: Mapped[CredentialKind]
    secret_hash: Mapped[str] = mapped_column(unique=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    name: Mapped[str] = mapped_column(default="")
    issuer_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    """Who made a link; None for the command line."""
    created_at: Mapped[CreatedAt]
    expires_at: Mapped[datetime | None]


class SignInAttempt(Base):
    """A recent try that did not succeed. It is kept here so that every server counts the same tries."""

    __tablename__ = "sign_in_attempts"
    __table_args__ = (Index(None, "login_hash", "created_at"), Index(None, "address", "created_at"))

    id: Mapped[Id]
    login_hash: Mapped[str]
    """Hashed, because people type their password into the login field."""
    address: Mapped[str]
    created_at: Mapped[CreatedAt] = mapped_column(index=True)
