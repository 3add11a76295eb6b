"""When a course's assignments open and are due, for staff: as they are set, not as they hold for the reader."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select

from labjudge.db.database import Db
from labjudge.db.tables.courses import Assignment, GroupDeadline
from labjudge.services.access import Actor, staff_course


@dataclass(frozen=True, slots=True)
class Schedule:
    hidden: bool
    deadline: datetime | None
    group_deadlines: list[datetime]
    """The earliest first."""


def schedules(db: Db, actor: Actor, course: str) -> dict[str, Schedule]:
    """By the assignment's slug."""
    rows = db.execute(
        select(Assignment.slug, Assignment.hidden, Assignment.deadline, GroupDeadline.deadline)
        .outerjoin(GroupDeadline, GroupDeadline.assignment_id == Assignment.id)
        .where(Assignment.course_id == staff_course(db, actor, course).id)
        .order_by(GroupDeadline.deadline)
    )
    found: dict[str, Schedule] = {}
    for slug, hidden, deadline, of_a_group in rows:
        schedule = found.setdefault(slug, Schedule(hidden, deadline, []))
        if of_a_group:
            schedule.group_deadlines.append(of_a_group)
    return found
