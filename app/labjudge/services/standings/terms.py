"""The deadline and the number of attempts that hold for one student, as SQL, so that a class takes one query."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Select, bindparam, case, func, or_, select

from labjudge.db.database import Db
from labjudge.db.tables.courses import Assignment, Extension, GroupDeadline
from labjudge.db.tables.people import Membership
from labjudge.db.tables.submissions import Submission
from labjudge.domain.messages import Message, say
from labjudge.services.standings.counting import FREE_VERDICTS
from labjudge.services.times import spelled

_GROUPS_DEADLINE = func.coalesce(GroupDeadline.deadline, Assignment.deadline)
# An extension never shortens: not even when the deadline is later moved past it.
DEADLINE = case((Extension.deadline > _GROUPS_DEADLINE, Extension.deadline), else_=_GROUPS_DEADLINE)
ATTEMPT_LIMIT = Assignment.attempt_limit + func.coalesce(Extension.extra_attempts, 0)

OWN = (Submission.assignment_id == Assignment.id) & (Submission.user_id == Membership.user_id) & ~Submission.trial
HAS_FREE_VERDICT = or_(*(Submission.verdict == verdict for verdict in FREE_VERDICTS))
# One that is not graded yet holds an attempt until it turns out to be free.
USES_ATTEMPT = Submission.verdict.is_(None) | ~HAS_FREE_VERDICT


def for_each_member(*columns: Any) -> Select[*tuple[Any, ...]]:
    """A row for each assignment and each member of its course, in which the expressions above may be used."""
    same_group = (GroupDeadline.assignment_id == Assignment.id) & (GroupDeadline.lab_group == Membership.lab_group)
    return (
        select(*columns)
        .join_from(Assignment, Membership, Membership.course_id == Assignment.course_id)
        .outerjoin(GroupDeadline, same_group)
        .outerjoin(Extension, (Extension.assignment_id == Assignment.id) & (Extension.user_id == Membership.user_id))
    )


@dataclass(frozen=True, slots=True)
class Terms:
    deadline: datetime | None
    attempt_limit: int | None
    attempts: int

    def why_closed(self, at: datetime, accept_late: bool, time_zone: str) -> Message | None:
        """None if the student may upload at that time."""
        if self.deadline and at > self.deadline and not accept_late:
            return say("submissions.too_late", deadline=spelled(self.deadline, time_zone))
        if self.attempt_limit is not None and self.attempts >= self.attempt_limit:
            return say("submissions.no_attempts", limit=self.attempt_limit)
        return None


_OF_ONE = for_each_member(
    DEADLINE, ATTEMPT_LIMIT, select(func.count()).where(OWN, USES_ATTEMPT).scalar_subquery()
).where(Assignment.id == bindparam("assignment"), Membership.user_id == bindparam("user"))


def terms_of(db: Db, assignment_id: int, user_id: int) -> Terms:
    """Nothing binds an admin who is not in the course."""
    row = db.connection().execute(_OF_ONE, {"assignment": assignment_id, "user": user_id}).first()
    return Terms(*row) if row else Terms(None, None, 0)
