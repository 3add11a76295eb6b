"""Whose scores a change would move, and by how much. The change is really made, measured, and rolled back.

So a preview cannot disagree with what then happens, and any service can have one. The change must touch nothing but the
database, and be quick, as on SQLite uploads wait for it.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import joinedload

from labjudge.db.database import Db
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.people import Membership, User
from labjudge.services.access import Actor, staff_course
from labjudge.services.standings.standings import standings

Change = Callable[[], object]


@dataclass(frozen=True, slots=True)
class ScoreMove:
    """Of a final score, or of the total that it is out of."""

    assignment: str
    user: str
    name: str
    old_score: float | None
    new_score: float | None
    old_max_score: float
    new_max_score: float


@dataclass(frozen=True, slots=True)
class ScorePreview:
    scores: list[ScoreMove]
    """Of active students, the largest loss first."""

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr(self.scores).encode()).hexdigest()


class _Cell(NamedTuple):
    assignment: str
    score: float | None
    max_score: float


class _RollBack(Exception):
    pass


def dry_run(db: Db, actor: Actor, course: str, change: Change) -> ScorePreview:
    """Nothing is changed. What the change would be refused for is raised."""
    return change_if(db, actor, course, change, lambda _: False)


def change_if(db: Db, actor: Actor, course: str, change: Change, keep: Callable[[ScorePreview], bool]) -> ScorePreview:
    """Call it outside any transaction. The change stays only if `keep` likes what it did."""
    course_id = staff_course(db, actor, course).id
    _cells(db, course_id)  # so that the tallies are remembered before the lock is taken
    with suppress(_RollBack), db.writing():
        before = _cells(db, course_id)
        change()
        db.flush()
        db.expire_all()
        preview = _compare(db, actor, course_id, before, _cells(db, course_id))
        if not keep(preview):
            raise _RollBack
    return preview


def _cells(db: Db, course_id: int) -> dict[tuple[int, int], _Cell]:
    query = select(Assignment).filter_by(course_id=course_id).options(joinedload(Assignment.version))
    assignments = db.scalars(query).all()
    heads = {each.id: (each.slug, each.max_score) for each in assignments}
    cells = {}
    for (assignment_id, user_id), standing in standings(db, assignments).items():
        slug, max_score = heads[assignment_id]
        cells[assignment_id, user_id] = _Cell(slug, standing.score, max_score)
    return cells


def _compare(
    db: Db, actor: Actor, course_id: int, before: dict[tuple[int, int], _Cell], after: dict[tuple[int, int], _Cell]
) -> ScorePreview:
    members = (
        select(User.id, User.login, User.name).join_from(Membership, User).where(Membership.course_id == course_id)
    )
    users = {user.id: user for user in db.execute(members)}
    moves = []
    for (assignment_id, user_id), new in after.items():
        old = before.get((assignment_id, user_id), new)
        has_a_score = old.score is not None or new.score is not None
        if old != new and has_a_score and actor.looks_after(course_id, user_id):
            user = users[user_id]
            moves.append(
                ScoreMove(new.assignment, user.login, user.name, old.score, new.score, old.max_score, new.max_score)
            )
    moves.sort(key=lambda move: ((move.new_score or 0) - (move.old_score or 0), move.user, move.assignment))
    return ScorePreview(moves)
