"""What holds for each student in each assignment, whatever they upload: a deadline, a limit, and what staff granted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, bindparam, cast, null, select, union_all

from labjudge.db.database import Db
from labjudge.db.tables.courses import Assignment, Extension, GroupDeadline
from labjudge.db.tables.marks import ManualPoints, Override
from labjudge.db.tables.people import Membership


@dataclass(frozen=True, slots=True)
class Terms:
    deadline: datetime | None
    attempt_limit: int | None
    extended: bool = False
    """The deadline is later than their lab group's."""
    manual: float | None = None
    override: float | None = None


_ASSIGNMENTS = bindparam("assignments", expanding=True, type_=Assignment.id.type)
_GROUP_DEADLINES = select(GroupDeadline.assignment_id, GroupDeadline.lab_group, GroupDeadline.deadline).where(
    GroupDeadline.assignment_id.in_(_ASSIGNMENTS)
)
_GRANTED = {
    "deadline": Extension.deadline,
    "extra_attempts": Extension.extra_attempts,
    "manual": ManualPoints.points,
    "override": Override.score,
}


class TermsReader:
    """For the `Membership`s that meet a condition, in three queries. Building those costs more than running them."""

    def __init__(self, members: ColumnElement[bool]) -> None:
        courses = Membership.course_id.in_(bindparam("courses", expanding=True))
        self._members = select(Membership.course_id, Membership.user_id, Membership.lab_group).where(courses, members)
        users = select(Membership.user_id).where(courses, members)
        self._grants = union_all(
            *(
                select(table.assignment_id, table.user_id, *_granted_in(table)).where(
                    table.assignment_id.in_(_ASSIGNMENTS), table.user_id.in_(users)
                )
                for table in (Extension, ManualPoints, Override)
            )
        )

    def read(self, db: Db, assignments: Sequence[Assignment], **parameters: object) -> dict[int, dict[int, Terms]]:
        """By assignment id, and then by user id."""
        groups: dict[int, dict[int, str | None]] = {each.course_id: {} for each in assignments}
        parameters |= {"assignments": [each.id for each in assignments], "courses": list(groups)}
        execute = db.connection().execute
        for member in execute(self._members, parameters):
            groups[member.course_id][member.user_id] = member.lab_group
        deadlines: dict[int, dict[str, datetime]] = {each.id: {} for each in assignments}
        for row in execute(_GROUP_DEADLINES, parameters):
            deadlines[row.assignment_id][row.lab_group] = row.deadline
        terms = {each.id: _of_groups(each, deadlines[each.id], groups[each.course_id]) for each in assignments}
        for grant in execute(self._grants, parameters):
            if before := terms[grant.assignment_id].get(grant.user_id):
                terms[grant.assignment_id][grant.user_id] = _with_grant(before, grant)
        return terms


def _granted_in(table: type) -> list[ColumnElement[Any]]:
    """Every column of `_GRANTED`, with NULL for those of other tables."""
    return [
        (column if column.class_ is table else cast(null(), column.type)).label(name)
        for name, column in _GRANTED.items()
    ]


def _of_groups(
    assignment: Assignment, deadlines: Mapping[str, datetime], groups: Mapping[int, str | None]
) -> dict[int, Terms]:
    usual = Terms(assignment.deadline, assignment.attempt_limit)
    special: dict[str | None, Terms] = {group: replace(usual, deadline=due) for group, due in deadlines.items()}
    return {user_id: special.get(group, usual) for user_id, group in groups.items()}


def _with_grant(terms: Terms, grant: Any) -> Terms:
    limit = terms.attempt_limit
    # An extension never shortens: not even when the deadline is later moved past it.
    extends = bool(terms.deadline and grant.deadline and grant.deadline > terms.deadline)
    return Terms(
        deadline=grant.deadline if extends else terms.deadline,
        extended=terms.extended or extends,
        attempt_limit=limit and limit + (grant.extra_attempts or 0),
        manual=terms.manual if grant.manual is None else grant.manual,
        override=terms.override if grant.override is None else grant.override,
    )
