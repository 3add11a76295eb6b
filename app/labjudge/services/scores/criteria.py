"""What the points that were given for criteria come to, at what those are now worth."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from labjudge.db.tables.rubrics import Criterion, Given


@dataclass(frozen=True, slots=True)
class CriterionMark:
    id: str
    name: str
    max_points: float
    points: float | None


def points_for(criterion: Criterion, given: Mapping[str, Given]) -> float | None:
    """The share that was given, to hundredths, with a half rounded up as it is on paper."""
    mark = given.get(criterion.id)
    if mark is None:
        return None
    if mark.out_of == criterion.points:
        return mark.points
    if mark.points == mark.out_of:
        return criterion.points
    scaled = Decimal(str(mark.points)) * Decimal(str(criterion.points)) / Decimal(str(mark.out_of))
    return min(criterion.points, float(scaled.quantize(Decimal("0.01"), ROUND_HALF_UP)))


def total_for(rubric: Iterable[Criterion], given: Mapping[str, Given]) -> float | None:
    marked = [points for each in rubric if (points := points_for(each, given)) is not None]
    return round(sum(marked), 6) if marked else None


def criterion_marks(rubric: Iterable[Criterion], given: Mapping[str, Given]) -> list[CriterionMark]:
    return [CriterionMark(each.id, each.name, each.points, points_for(each, given)) for each in rubric]
