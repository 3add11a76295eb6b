"""Each version of a problem, whole, so that a worker needs nothing but the database."""

from sqlalchemy.orm import Mapped, mapped_column

from labjudge.db.tables.base import Base, CreatedAt, Stored
from labjudge.domain.messages import Message
from labjudge.languages.shapes import Shape


class ProblemVersion(Base):
    __tablename__ = "problem_versions"

    digest: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    title: Mapped[Message] = mapped_column(Stored(Message))
    max_score: Mapped[float]
    package_sha256: Mapped[str]
    size: Mapped[int]
    findings: Mapped[tuple[Message, ...]] = mapped_column(Stored(tuple[Message, ...]), default=(), deferred=True)
    """What verification remarked on, although it passed."""
    recorded_encodings: Mapped[dict[str, str]] = mapped_column(Stored(dict[str, str]), server_default="{}")
    """How release 1.0.0 read its files; see `Encodings.recorded`."""
    shapes: Mapped[dict[str, Shape]] = mapped_column(Stored(dict[str, Shape]), server_default="{}")
    """What it expects to be handed in, so that taking an upload need not open it."""
    created_at: Mapped[CreatedAt]


class PackageChunk(Base):
    """A piece of a zip. The pieces are committed one by one before their version, so that no upload waits long."""

    __tablename__ = "package_chunks"

    package_sha256: Mapped[str] = mapped_column(primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    content: Mapped[bytes]
