"""An assignment's rubric, each student's marks under it, and keeping marks back until they are released.

Only this module writes `RubricMarks`, and always under the assignment's lock, so their totals follow the rubric.
"""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import select

from labjudge.db.database import Db
from labjudge.db.tables.base import now
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.rubrics import Criterion, Given, RubricMarks
from labjudge.domain.errors import NotFound, Refusal
from labjudge.services import audit
from labjudge.services.access import (
    Actor,
    lock_assignment,
    managed_assignment,
    member_assignment,
    membership,
    staff_assignment,
    staff_submission,
)
from labjudge.services.names import clean_line, clean_note, shown
from labjudge.services.scores.criteria import points_for, total_for
from labjudge.services.scores.marks import MAX_POINTS, Marks, get_marks
from labjudge.services.standings.standings import standing_of

MAX_CRITERIA = 50
_LEAST_WORTH = 0.01


@dataclass(frozen=True, slots=True)
class NewCriterion:
    name: str
    points: float
    id: str | None = None
    """Needed only to rename one. Without it, a criterion is known by its name."""


@dataclass(frozen=True, slots=True)
class Rubric:
    criteria: tuple[Criterion, ...]
    points: float
    """They raise the assignment's maximum."""
    kept_back: bool
    """Students do not yet see their marks."""


def get_rubric(db: Db, actor: Actor, course: str, slug: str) -> Rubric:
    return _view(member_assignment(db, actor, course, slug))


def set_rubric(db: Db, actor: Actor, course: str, slug: str, criteria: Sequence[NewCriterion]) -> Rubric:
    """Each student keeps their share of a criterion whose worth changes. One that is left out goes, with its marks."""
    with db.writing():
        assignment = _locked(db, managed_assignment(db, actor, course, slug))
        before, after = assignment.rubric, _clean_criteria(criteria, assignment.rubric)
        if after != before:
            assignment.rubric, kept = after, {each.id for each in after}
            for row in db.scalars(select(RubricMarks).filter_by(assignment_id=assignment.id)):
                given = {key: mark for key, mark in row.given.items() if key in kept}
                row.given, row.points = given, total_for(after, given)
            worths = {"from": _worths(before), "to": _worths(after)}
            audit.record(db, actor, "rubric.changed", assignment.course_id, assignment_id=assignment.id, rubric=worths)
    return _view(assignment)


def give_marks(
    db: Db,
    actor: Actor,
    course: str,
    slug: str,
    login: str,
    points: Mapping[str, float | None],
    note: str | None = None,
    submission_id: int | None = None,
) -> Marks:
    """`points` are by the criterion's name or id. None takes a mark away, and what is left out stays as it is.

    `submission_id` is the one that was read: by default, the one that counts.
    """
    with db.writing():
        assignment = _locked(db, staff_assignment(db, actor, course, slug))
        user_id = membership(db, actor, assignment.course, login).user_id
        key = {"assignment_id": assignment.id, "user_id": user_id}
        row = db.get(RubricMarks, key) or RubricMarks(**key, given={}, note="")
        given, before = _with_points(assignment.rubric, row.given, points), _by_name(assignment.rubric, row.given)
        read = _submission_read(db, actor, assignment, user_id, submission_id)
        changed: dict[str, Any] = {} if note is None else audit.change(row, note=clean_note(note, "note"))
        if given != row.given:
            changed["rubric"] = {"from": before, "to": _by_name(assignment.rubric, given)}
        if changed or ((given or row.note) and read != row.submission_id):
            row.given, row.points = given, total_for(assignment.rubric, given)
            row.submission_id, row.marker_id = read, actor.id
            db.add(row)
            audit.record(db, actor, "marks.given", assignment.course_id, **key, submission=read, **changed)
    return get_marks(db, actor, course, slug, login)


def keep_marks_back(db: Db, actor: Actor, course: str, slug: str) -> Rubric:
    """Students then see neither rubric marks, manual points and overrides, nor comments written from now on."""
    with db.writing():
        assignment = _locked(db, managed_assignment(db, actor, course, slug))
        if assignment.marks_kept_since is None:
            assignment.marks_kept_since = now()
            audit.record(db, actor, "marks.kept_back", assignment.course_id, assignment_id=assignment.id)
    return _view(assignment)


def release_marks(db: Db, actor: Actor, course: str, slug: str) -> Rubric:
    with db.writing():
        assignment = _locked(db, managed_assignment(db, actor, course, slug))
        if assignment.marks_kept_since is not None:
            assignment.marks_kept_since = None
            audit.record(db, actor, "marks.released", assignment.course_id, assignment_id=assignment.id)
    return _view(assignment)


def _locked(db: Db, assignment: Assignment) -> Assignment:
    db.flush()
    lock_assignment(db, assignment.id)
    db.refresh(assignment)
    return assignment


def _view(assignment: Assignment) -> Rubric:
    return Rubric(assignment.rubric, assignment.rubric_points, assignment.marks_kept_since is not None)


def _clean_criteria(criteria: Sequence[NewCriterion], stored: Sequence[Criterion]) -> tuple[Criterion, ...]:
    if len(criteria) > MAX_CRITERIA:
        raise Refusal("rubrics.too_many", limit=MAX_CRITERIA)
    named_by_id = {each.id for each in criteria}
    id_by_name = {each.name.casefold(): each.id for each in stored if each.id not in named_by_id}
    clean: list[Criterion] = []
    for each in criteria:
        if not (name := clean_line(each.name, "title")):
            raise Refusal("rubrics.no_name")
        if not _LEAST_WORTH <= each.points <= MAX_POINTS:
            raise Refusal("rubrics.worth", name=shown(name), least=_LEAST_WORTH, most=MAX_POINTS)
        key = _find(stored, each.id).id if each.id else id_by_name.get(name.casefold()) or secrets.token_hex(4)
        if any(key == other.id or name.casefold() == other.name.casefold() for other in clean):
            raise Refusal("rubrics.twice", name=shown(name))
        clean.append(Criterion(key, name, round(float(each.points), 6)))
    return tuple(clean)


def _find(rubric: Sequence[Criterion], id_or_name: str) -> Criterion:
    for each in rubric:
        if id_or_name == each.id or id_or_name.strip().casefold() == each.name.casefold():
            return each
    raise Refusal("rubrics.no_criterion", name=shown(id_or_name))


def _with_points(
    rubric: Sequence[Criterion], before: Mapping[str, Given], points: Mapping[str, float | None]
) -> dict[str, Given]:
    given = dict(before)
    for name, value in points.items():
        criterion = _find(rubric, name)
        if value is None:
            given.pop(criterion.id, None)
        elif not 0 <= value <= criterion.points:
            raise Refusal("rubrics.points", name=shown(criterion.name), most=criterion.points)
        elif value != points_for(criterion, given):
            given[criterion.id] = Given(round(float(value), 6), criterion.points)
    return given


def _submission_read(db: Db, actor: Actor, assignment: Assignment, user_id: int, named: int | None) -> int | None:
    if named is None:
        return standing_of(db, actor, assignment, user_id).submission
    submission = staff_submission(db, actor, named)
    if (submission.assignment_id, submission.user_id) != (assignment.id, user_id):
        raise NotFound("access.no_submission", id=named)
    return named


def _worths(rubric: Sequence[Criterion]) -> dict[str, float]:
    return {each.name: each.points for each in rubric}


def _by_name(rubric: Sequence[Criterion], given: Mapping[str, Given]) -> dict[str, float | None]:
    return {each.name: points_for(each, given) for each in rubric if each.id in given}
