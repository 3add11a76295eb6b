"""The SQL behind standings: it narrows each student's submissions to the few that could count.

The leader is the best, or the last, of the attempts made in time, and an index gives it without reading the others.
Only a late submission can beat it, or one that earned points without using an attempt. Those are its rivals.
"""

from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Executable, and_, bindparam, case, func, select, union_all
from sqlalchemy.orm import aliased

from labjudge.db.tables.courses import Assignment, Counting, Extension
from labjudge.db.tables.marks import ManualPoints, Override
from labjudge.db.tables.people import Membership
from labjudge.db.tables.submissions import Submission
from labjudge.services.standings.terms import ATTEMPT_LIMIT, DEADLINE, HAS_FREE_VERDICT, OWN, for_each_member

_SCORED = Submission.score.is_not(None)
_LATE = Submission.created_at > DEADLINE
# The coalesce changes no value. It makes SQLite find each deadline first and seek past it, not visit every submission.
_OWN_AND_LATE = and_(
    Submission.assignment_id == func.coalesce(Extension.assignment_id, Assignment.id),
    Submission.user_id == Membership.user_id,
    ~Submission.trial,
    _LATE,
)


class Queries(NamedTuple):
    """Each takes the parameter `assignments`, and its rows begin with an assignment's id and a user's."""

    leaders: Executable
    """Then the deadline, attempt limit, manual points and override, and the leader as a `Graded`."""
    counts: Executable
    """Then how many submissions there are, how many have a score, and how many used no attempt."""
    rivals: Executable
    """Then one as a `Graded`."""


def queries_for(members: ColumnElement[bool]) -> Queries:
    assignments = bindparam("assignments", type_=Assignment.id.type, expanding=True)
    chosen = (Assignment.id.in_(assignments), members)
    courses = select(Assignment.course_id).where(Assignment.id.in_(assignments))
    users = select(Membership.user_id).where(Membership.course_id.in_(courses), members)
    theirs = (Submission.assignment_id.in_(assignments), Submission.user_id.in_(users), ~Submission.trial)
    whose = (Submission.assignment_id, Submission.user_id)
    counts = select(*whose, func.count(), func.count(Submission.score), func.count(case((HAS_FREE_VERDICT, 1))))
    late = for_each_member(*whose, *_graded(Submission)).join(Submission, _OWN_AND_LATE).where(_SCORED, *chosen)
    free = select(*whose, *_graded(Submission)).where(*theirs, HAS_FREE_VERDICT, Submission.score > 0)
    return Queries(_LEADERS.where(*chosen), counts.where(*theirs).group_by(*whose), union_all(late, free))


def _graded(submission: Any) -> tuple[Any, ...]:
    return submission.created_at, submission.id, submission.verdict, submission.score


def _first_in_time(which: ColumnElement[bool], *order: ColumnElement[Any]) -> ColumnElement[int]:
    in_time = select(Submission.id).where(OWN, which, _LATE.is_not(True)).correlate_except(Submission)
    return in_time.order_by(*order, Submission.created_at.desc(), Submission.id.desc()).limit(1).scalar_subquery()


def _marked(table: type[ManualPoints | Override]) -> ColumnElement[bool]:
    return (table.assignment_id == Assignment.id) & (table.user_id == Membership.user_id)


_leader = aliased(Submission)
_BEST = _first_in_time(_SCORED & ~HAS_FREE_VERDICT, Submission.score.desc())
_LAST = _first_in_time(_SCORED & ~HAS_FREE_VERDICT)
# With no attempt made in time, the latest compile error stands in.
_LEADER_ID = func.coalesce(case((Assignment.counting == Counting.LAST, _LAST), else_=_BEST), _first_in_time(_SCORED))
_LEADERS = (
    for_each_member(Assignment.id, Membership.user_id, DEADLINE, ATTEMPT_LIMIT, ManualPoints.points, Override.score)
    .add_columns(*_graded(_leader))
    .outerjoin(ManualPoints, _marked(ManualPoints))
    .outerjoin(Override, _marked(Override))
    .outerjoin(_leader, _leader.id == _LEADER_ID)
)
