"""Releasing withheld results by hand, and who would still be working by then."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select

from labjudge.db.database import Db
from labjudge.db.tables.base import now
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.people import Membership, User
from labjudge.domain.messages import Message, say
from labjudge.services import audit
from labjudge.services.access import Actor, managed_assignment, staff_assignment
from labjudge.services.groups import active_students
from labjudge.services.standings.terms import TermsReader
from labjudge.services.standings.withholding import is_due_after_release, is_withheld, release_time

_MOST_NAMED = 10


@dataclass(frozen=True, slots=True)
class OwnDeadline:
    user: str
    name: str
    deadline: datetime
    """After their lab group and extension."""


def release_results(db: Db, actor: Actor, course: str, slug: str) -> None:
    """`results_at` becomes this moment. Results that are not withheld stay as they are."""
    assignment = managed_assignment(db, actor, course, slug)
    with db.writing():
        db.refresh(assignment, with_for_update={"key_share": True})
        if is_withheld(assignment):
            changed = audit.change(assignment, results_on_hold=False, results_at=now().replace(microsecond=0))
            audit.record(db, actor, "results.released", assignment.course_id, assignment_id=assignment.id, **changed)


def still_working(db: Db, actor: Actor, course: str, slug: str) -> list[OwnDeadline]:
    """The students whose deadline has not passed."""
    return _deadlines_ahead(db, actor, staff_assignment(db, actor, course, slug))


def due_after_release(db: Db, actor: Actor, assignment: Assignment) -> list[OwnDeadline]:
    if release_time(assignment) is None:
        return []
    return [each for each in _deadlines_ahead(db, actor, assignment) if is_due_after_release(assignment, each.deadline)]


def warning_about(students: list[OwnDeadline]) -> Message:
    names = [f"{each.name} ({each.user})" if each.name else each.user for each in students[:_MOST_NAMED]]
    more = ["…"] if len(students) > _MOST_NAMED else []
    return say("releases.due_later", count=len(students), names=", ".join(names + more))


def _deadlines_ahead(db: Db, actor: Actor, assignment: Assignment) -> list[OwnDeadline]:
    """Of the active students whom the caller looks after, the latest first."""
    members = active_students(db, actor, assignment.course_id, None)
    terms, moment = TermsReader(members).read(db, [assignment])[assignment.id], now()
    people = select(User.id, User.login, User.name).join_from(Membership, User).where(members).order_by(User.login)
    found = [
        OwnDeadline(login, name, own.deadline)
        for user_id, login, name in db.execute(people)
        if (own := terms.get(user_id)) and own.deadline and own.deadline > moment
    ]
    return sorted(found, key=lambda each: each.deadline, reverse=True)
