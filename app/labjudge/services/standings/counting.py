"""Which of a student's submissions counts, and for how many points. No database is needed here."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from typing import NamedTuple, Self

from labjudge.db.tables.courses import Assignment, Counting, PenaltyPeriod
from labjudge.domain.verdicts import Verdict
from labjudge.services.times import to_local

_FREE_VERDICTS = frozenset({Verdict.COMPILE_ERROR, Verdict.FORMAT_ERROR, Verdict.JUDGE_ERROR})
_MOST_THAT_CLOCKS_CHANGE = 2 * 3600


class Sent(NamedTuple):
    """The columns of a submission that the rules read. These sort from the earliest to the latest."""

    created_at: datetime
    id: int
    verdict: Verdict | None
    score: float | None
    points_use_attempt: bool = True

    @property
    def uses_attempt(self) -> bool:
        """One that is not graded yet holds an attempt until it turns out to be free."""
        return self.verdict not in _FREE_VERDICTS or (self.points_use_attempt and bool(self.score))


class Weighed(NamedTuple):
    submission: Sent
    late: bool
    penalty: float
    points: float


class Tally(NamedTuple):
    counted: Weighed | None
    submissions: int
    ungraded: int
    attempts: int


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

    def weigh(self, submission: Sent, deadline: datetime | None) -> Weighed:
        score = submission.score or 0.0
        if deadline is None or submission.created_at <= deadline:
            return Weighed(submission, late=False, penalty=0.0, points=score)
        penalty = self.penalty(deadline, submission.created_at)
        return Weighed(submission, late=True, penalty=penalty, points=_less(score, penalty))

    def choose(self, submissions: Iterable[Sent], deadline: datetime | None) -> Weighed | None:
        """Under `last`, an attempt made in time puts aside all before it. Of the rest, the most points count.

        So neither a late upload nor one that used no attempt can lower a score. A tie goes to one made in time, then
        to one that used an attempt, and then to the latest.
        """
        best = None
        for submission in sorted(submissions, reverse=True):
            if submission.score is None:
                continue
            if best is None or submission.score >= best.points:  # or no weighing could make it win
                weighed = self.weigh(submission, deadline)
                if best is None or _merit(weighed) > _merit(best):
                    best = weighed
            in_time = deadline is None or submission.created_at <= deadline
            if self.counting is Counting.LAST and in_time and submission.uses_attempt:
                break
        return best

    def tally(self, submissions: Sequence[Sent], deadline: datetime | None) -> Tally:
        return Tally(
            counted=self.choose(submissions, deadline),
            submissions=len(submissions),
            ungraded=len([each for each in submissions if each.score is None]),
            attempts=len([each for each in submissions if each.uses_attempt]),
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


def _merit(weighed: Weighed) -> tuple[float, bool, bool]:
    return weighed.points, not weighed.late, weighed.submission.uses_attempt


@lru_cache(maxsize=1024)
def _less(score: float, percent: float) -> float:
    """To hundredths, with a half rounded up as it is on paper."""
    if not percent:
        return score
    kept = Decimal(str(score)) * (100 - Decimal(str(percent))) / 100
    return min(score, float(kept.quantize(Decimal("0.01"), ROUND_HALF_UP)))
