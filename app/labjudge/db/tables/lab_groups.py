"""The lab groups of a course. Memberships and deadlines hold a group's name, so renaming one rewrites them."""

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from labjudge.db.tables.base import Base, Id


class LabGroup(Base):
    __tablename__ = "lab_groups"
    __table_args__ = (UniqueConstraint("course_id", "name"), {"sqlite_autoincrement": True})

    id: Mapped[Id]
    course_id: Mapped[int] = mapped_column(ForeignKey("courses.id"))
    name: Mapped[str]


class FormerGroupName(Base):
    """From before a renaming or a merge. The registrar's next list still uses it."""

    __tablename__ = "former_group_names"

    course_id: Mapped[int] = mapped_column(ForeignKey("courses.id"), primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    group_id: Mapped[int] = mapped_column(ForeignKey("lab_groups.id"))


class TaughtGroup(Base):
    """Ties a TA to a lab group."""

    __tablename__ = "taught_groups"

    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    group_id: Mapped[int] = mapped_column(ForeignKey("lab_groups.id"), primary_key=True)
