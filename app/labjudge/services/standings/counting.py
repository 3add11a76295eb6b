"""Which of a student's submissions counts, and for how many points. No database is needed here."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import NamedTuple, Self

from labjudge.db.tables.courses import Assignment, Counting, PenaltyPeriod
from labjudge.domain.verdicts import Verdict
from labjudge.services.times import to_local

FREE_VERDICTS = (Verdict.COMPILE_ERROR, Verdict.FORMAT_ERROR, Verdict.JUDGE_ERROR)
"""These use no attempt."""
_MOST_THAT_CLOCKS_CHANGE = 2 * 3600


class Graded(NamedTuple):
    """A submission that has a score."""

    created_at: datetime
    id: int
    verdict: Verdict
    score: float


class Counted(NamedTuple):
    submission: Graded
    late: bool
    penalty: float
    points: float


@dataclass(frozen=True, slots=True)
class Rules:
    counting: Counting
    late_penalty: float
    late_penalty_per: PenaltyPeriod
    time_zone: str

    @classmethod
    def of(cls, assignment: Assignment) -> Self:
        return cls(
            assignment.counting, assignment.late_penalty, assignment.late_penalty_per, assignment.course.time_zone
        )

    def penalty(self, deadline: datetime | None, uploaded: datetime) -> float:
        """In percent."""
        if deadline is None or uploaded <= deadline:
            return 0.0
        return min(100.0, round(self.late_penalty * self._periods_begun(deadline, uploaded), 6))

    def weigh(self, submission: Graded, deadline: datetime | None) -> Counted:
        if deadline is None or submission.created_at <= deadline:
            return Counted(submission, False, 0.0, submission.score)
        penalty = self.penalty(deadline, submission.created_at)
        return Counted(submission, True, penalty, _less(submission.score, penalty))

    def choose(self, submissions: Iterable[Graded], deadline: datetime | None) -> Counted | None:
        """Under `last`, an attempt made in time puts aside all before it. Of the rest, the most points count.

        So neither a late upload nor one that used no attempt can lower a score.
        """
        weighed = [self.weigh(submission, deadline) for submission in submissions]
        if self.counting is Counting.LAST:
            in_time = [each.submission for each in weighed if not each.late and _is_attempt(each)]
            if last := max(in_time, default=None):
                weighed = [each for each in weighed if each.submission >= last]
        return max(
            weighed, key=lambda each: (each.points, not each.late, _is_attempt(each), each.submission), default=None
        )

    def _periods_begun(self, deadline: datetime, uploaded: datetime) -> int:
        if self.late_penalty_per is PenaltyPeriod.ONCE:
            return 1
        if self.late_penalty_per is PenaltyPeriod.HOUR:
            return math.ceil((uploaded - deadline) / timedelta(hours=1))
        # A day ends when the course's clocks show the deadline's time again, be that after 23 hours or 25.
        if _MOST_THAT_CLOCKS_CHANGE < (late := uploaded - deadline).seconds < 24 * 3600 - _MOST_THAT_CLOCKS_CHANGE:
            return late.days + 1
        on_the_clock = to_local(deadline, self.time_zone)
        days = max(1, late.days - 1)
        while _latest_reading(on_the_clock + timedelta(days=days)) < uploaded:
            days += 1
        return days


def _latest_reading(on_the_clock: datetime) -> datetime:
    """A time that the clocks skip, or show twice, can be read in two ways."""
    return max(on_the_clock.replace(fold=fold).astimezone(UTC) for fold in (0, 1))


def _is_attempt(counted: Counted) -> bool:
    return counted.submission.verdict not in FREE_VERDICTS


@lru_cache(maxsize=1024)
def _less(score: float, percent: float) -> float:
    """To hundredths, with a half rounded up as it is on paper."""
    if not percent:
        return score
    kept = Decimal(str(score)) * (100 - Decimal(str(percent))) / 100
    return min(score, float(kept.quantize(Decimal("0.01"), ROUND_HALF_UP)))
