"""How a class is doing in one assignment, in a number of queries that does not depend on its size."""

import statistics
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, DateTime, case, func, select, type_coerce

from labjudge.db.database import Db
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.people import Membership, User
from labjudge.db.tables.submissions import HANDED_IN, RunTest, Submission
from labjudge.domain.verdicts import Verdict
from labjudge.services.access import Actor, staff_assignment, staff_course
from labjudge.services.assignments.assignments import assignments_of
from labjudge.services.groups import active_students
from labjudge.services.standings.standings import Standing, standings
from labjudge.services.times import to_local

_BINS = 10


@dataclass(frozen=True, slots=True)
class ScoreBin:
    """From `low` up to but not including `high`. In the last one they are equal: it holds full marks and above."""

    low: float
    high: float
    students: int


@dataclass(frozen=True, slots=True)
class PassRate:
    name: str
    passed: int
    total: int
    """The submissions that count and have this test in their report, be it `not_run`."""


@dataclass(frozen=True, slots=True)
class DayCount:
    day: date
    """In the course's time zone."""
    submissions: int
    accepted: int


@dataclass(frozen=True, slots=True)
class Student:
    user: str
    name: str
    lab_group: str | None


@dataclass(frozen=True)
class Summary:
    """Of active students, without trial runs or withdrawn submissions."""

    students: int
    submitted: int
    solved: int
    """Students whose submission that counts is accepted."""
    submissions: int
    max_score: float
    mean: float | None
    """Like the median and the spread, of the final scores of those who have one."""
    median: float | None
    spread: list[ScoreBin]
    verdicts: dict[Verdict, int]
    """Of the submissions that count, the commonest first."""


@dataclass(frozen=True)
class Statistics(Summary):
    """Of active students, without trial runs or withdrawn submissions."""

    tests: list[PassRate]
    days: list[DayCount]
    not_submitted: list[Student]


def assignment_statistics(db: Db, actor: Actor, course: str, slug: str, *, lab_group: str | None = None) -> Statistics:
    assignment = staff_assignment(db, actor, course, slug)
    members = active_students(db, actor, assignment.course_id, lab_group)
    stood = {user_id: standing for (_, user_id), standing in standings(db, [assignment], members).items()}
    idle = {user_id for user_id, standing in stood.items() if not standing.submissions}
    people = select(User.id, User.login, User.name, Membership.lab_group).join_from(Membership, User).where(members)
    return Statistics(
        **vars(_summary(assignment, list(stood.values()))),
        tests=_pass_rates(db, [standing.submission for standing in stood.values() if standing.submission]),
        days=_days(db, assignment, members),
        not_submitted=[Student(*row[1:]) for row in db.execute(people.order_by(User.login)) if row.id in idle],
    )


def assignment_summaries(db: Db, actor: Actor, course: str, *, lab_group: str | None = None) -> dict[str, Summary]:
    """The first part of every assignment's statistics, in one pass over the class."""
    found = staff_course(db, actor, course)
    assignments, members = assignments_of(db, found), active_students(db, actor, found.id, lab_group)
    stood = defaultdict(list)
    for (assignment_id, _), standing in standings(db, assignments, members).items():
        stood[assignment_id].append(standing)
    return {assignment.slug: _summary(assignment, stood[assignment.id]) for assignment in assignments}


def _summary(assignment: Assignment, stood: Sequence[Standing]) -> Summary:
    scores = [standing.score for standing in stood if standing.score is not None]
    verdicts = Counter(standing.verdict for standing in stood if standing.verdict)
    return Summary(
        students=len(stood),
        submitted=sum(1 for standing in stood if standing.submissions),
        solved=verdicts[Verdict.ACCEPTED],
        submissions=sum(standing.submissions for standing in stood),
        max_score=assignment.max_score,
        mean=round(statistics.fmean(scores), 2) if scores else None,
        median=round(statistics.median(scores), 2) if scores else None,
        spread=_spread(scores, assignment.max_score),
        verdicts=dict(verdicts.most_common()),
    )


def _spread(scores: Sequence[float], max_score: float) -> list[ScoreBin]:
    lows = [round(max_score * step / _BINS, 6) for step in range(_BINS + 1)]
    counts = Counter(max(bisect_right(lows, round(score, 6)) - 1, 0) for score in scores)
    return [ScoreBin(low, lows[min(step + 1, _BINS)], counts[step]) for step, low in enumerate(lows)]


def _pass_rates(db: Db, counted: list[int]) -> list[PassRate]:
    rows = db.execute(
        select(RunTest.name, func.count(case((RunTest.verdict == Verdict.ACCEPTED, 1))), func.count())
        .where(RunTest.run_id.in_(select(Submission.run_id).where(Submission.id.in_(counted))))
        .group_by(RunTest.name)
        .order_by(func.max(RunTest.position), RunTest.name)
    )
    return [PassRate(*row) for row in rows]


def _days(db: Db, assignment: Assignment, members: ColumnElement[bool]) -> list[DayCount]:
    """SQLite knows no time zones, so the days are cut here. Times stay as stored, in UTC without a zone, for speed."""
    uploads = db.connection().execute(
        select(type_coerce(Submission.created_at, DateTime), Submission.verdict == Verdict.ACCEPTED)
        .join(Membership, Membership.user_id == Submission.user_id)
        .where(Submission.assignment_id == assignment.id, HANDED_IN, members)
    )
    rows = uploads.all()
    if not rows:
        return []
    zone = assignment.course.time_zone
    first, last = (to_local(pick(when for when, _ in rows).replace(tzinfo=UTC), zone).date() for pick in (min, max))
    days = [first + timedelta(days=offset) for offset in range((last - first).days + 1)]
    midnights = [datetime.combine(day, time(), ZoneInfo(zone)).astimezone(UTC).replace(tzinfo=None) for day in days[1:]]
    counts = Counter((bisect_right(midnights, when), bool(accepted)) for when, accepted in rows)
    return [DayCount(day, counts[at, False] + counts[at, True], counts[at, True]) for at, day in enumerate(days)]
