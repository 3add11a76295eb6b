"""Courses, their assignments, and the deadlines that differ from an assignment's own."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from labjudge.db.tables.base import Base, CreatedAt, Id, Stored
from labjudge.db.tables.rubrics import Criterion
from labjudge.db.tables.versions import ProblemVersion
from labjudge.domain.views import Feedback


class TaAccess(StrEnum):
    """What a course allows its TAs who are not leads."""

    EVERYTHING = "everything"
    ALL_STUDENTS = "all_students"
    """They work with any student, and leave settings, people and rejudges to the leads."""
    OWN_GROUPS = "own_groups"
    """The same, with only the students of the lab groups that they are tied to."""


class Course(Base):
    __tablename__ = "courses"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[Id]
    slug: Mapped[str] = mapped_column(unique=True)
    title: Mapped[str]
    time_zone: Mapped[str]
    ta_access: Mapped[TaAccess] = mapped_column(default=TaAccess.EVERYTHING, server_default=TaAccess.EVERYTHING.value)
    archived: Mapped[bool] = mapped_column(default=False, server_default=false())
    """It can be read, and not changed."""
    copied_from_id: Mapped[int | None] = mapped_column(ForeignKey("courses.id"))
    """If that course is deleted, the one that it was copied from in turn."""
    created_at: Mapped[CreatedAt]


class Counting(StrEnum):
    BEST = "best"
    LAST = "last"


class PenaltyPeriod(StrEnum):
    ONCE = "once"
    DAY = "day"
    HOUR = "hour"


class Assignment(Base):
    __tablename__ = "assignments"
    __table_args__ = (UniqueConstraint("course_id", "slug"), {"sqlite_autoincrement": True})

    id: Mapped[Id]
    course_id: Mapped[int] = mapped_column(ForeignKey("courses.id"))
    slug: Mapped[str]
    title: Mapped[str | None]
    """In place of the problem's own."""
    version_digest: Mapped[str] = mapped_column(ForeignKey("problem_versions.digest"))
    """The published version."""
    problem_settings: Mapped[dict[str, str]] = mapped_column(Stored(dict[str, str]), default=dict)
    """Such as `duplicates`."""
    hidden: Mapped[bool] = mapped_column(default=False)
    opens_at: Mapped[datetime | None]
    deadline: Mapped[datetime | None]
    accept_late: Mapped[bool] = mapped_column(default=True)
    late_penalty: Mapped[float] = mapped_column(default=100.0)
    """Percent of the score, for each period begun."""
    late_penalty_per: Mapped[PenaltyPeriod] = mapped_column(default=PenaltyPeriod.ONCE)
    attempt_limit: Mapped[int | None]
    counting: Mapped[Counting] = mapped_column(default=Counting.BEST)
    languages: Mapped[tuple[str, ...] | None] = mapped_column(Stored(tuple[str, ...]))
    """None allows all."""
    feedback: Mapped[Feedback] = mapped_column(default=Feedback.FULL)
    line_to_change: Mapped[bool] = mapped_column(default=True, server_default=false())
    """Off for those from before the setting existed: their staff never chose to give so much away."""
    rubric: Mapped[tuple[Criterion, ...]] = mapped_column(Stored(tuple[Criterion, ...]), server_default="[]")
    marks_kept_since: Mapped[datetime | None]
    """Until they are released, students see no marks, and no comments written since this time."""
    results_at: Mapped[datetime | None]
    """Until then results are withheld from students. A release by staff sets it."""
    results_on_hold: Mapped[bool] = mapped_column(default=False, server_default=false())
    """They are withheld until staff release them, whatever `results_at` says."""
    outside_total: Mapped[bool] = mapped_column(default=False, server_default=false())
    position: Mapped[int | None]
    """Those that have none follow the others, in the order in which they were added."""
    copied_from_id: Mapped[int | None] = mapped_column(ForeignKey("assignments.id"))
    """If that assignment is deleted, the one that it was copied from in turn."""
    created_at: Mapped[CreatedAt]

    course: Mapped[Course] = relationship()
    version: Mapped[ProblemVersion] = relationship()

    @property
    def rubric_points(self) -> float:
        return round(sum(criterion.points for criterion in self.rubric), 6)

    @property
    def max_score(self) -> float:
        return self.with_rubric(self.version.max_score)

    def with_rubric(self, automatic_total: float) -> float:
        return round(automatic_total + self.rubric_points, 6) if self.rubric else automatic_total


ASSIGNMENT_ORDER = (Assignment.position.nulls_last(), Assignment.id)


class FormerSlug(Base):
    """An assignment's short name before it was renamed. It still leads there, so no other may take it."""

    __tablename__ = "former_slugs"

    course_id: Mapped[int] = mapped_column(ForeignKey("courses.id"), primary_key=True)
    slug: Mapped[str] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"))


class AssignmentVersion(Base):
    """A version that was uploaded for an assignment, published or not. No other may be used with it."""

    __tablename__ = "assignment_versions"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    version_digest: Mapped[str] = mapped_column(ForeignKey("problem_versions.digest"), primary_key=True)
    uploader_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    problem_settings: Mapped[dict[str, str] | None] = mapped_column(Stored(dict[str, str]))
    """The assignment's, when this version last gave way to another."""
    created_at: Mapped[CreatedAt]

    version: Mapped[ProblemVersion] = relationship()


class GroupDeadline(Base):
    __tablename__ = "group_deadlines"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    lab_group: Mapped[str] = mapped_column(primary_key=True)
    deadline: Mapped[datetime]


class Extension(Base):
    __tablename__ = "extensions"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    deadline: Mapped[datetime | None]
    extra_attempts: Mapped[int] = mapped_column(default=0)
    reason: Mapped[str] = mapped_column(default="")
