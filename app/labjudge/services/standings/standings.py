"""Where each student stands in each assignment.

Nothing here is stored, so a new deadline, extension, lab group or run can never leave a stale score behind. The
database narrows each student's submissions to the few that could count, and `counting` chooses among those.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, bindparam

from labjudge.db.database import Db
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.people import Membership, Role
from labjudge.domain.verdicts import Verdict
from labjudge.services.names import clean_line
from labjudge.services.standings.candidates import Queries, queries_for
from labjudge.services.standings.counting import Graded, Rules

ACTIVE_STUDENTS: ColumnElement[bool] = (Membership.role == Role.STUDENT) & Membership.active

_OF_ONE_USER = queries_for(Membership.user_id == bindparam("user"))


# Not frozen, which would make a class's ten thousand of them four times slower to build.
@dataclass(slots=True)
class Standing:
    score: float | None = None
    """The override; or else `automatic` plus `manual`; or None with none of them."""
    automatic: float | None = None
    """Of the submission that counts, after its penalty."""
    manual: float | None = None
    override: float | None = None
    submission: int | None = None
    """The one that counts."""
    verdict: Verdict | None = None
    late: bool = False
    penalty: float = 0.0
    """In percent."""
    submissions: int = 0
    ungraded: int = 0
    """Submissions that wait for a grade, or that the judge failed on."""
    attempts: int = 0
    attempt_limit: int | None = None
    deadline: datetime | None = None
    """This student's own."""


def active_students(lab_group: str | None) -> ColumnElement[bool]:
    """Of that lab group, or with none of the whole class."""
    if not lab_group:
        return ACTIVE_STUDENTS
    return ACTIVE_STUDENTS & (Membership.lab_group == clean_line(lab_group, "lab_group"))


def standings(
    db: Db, assignments: Sequence[Assignment], members: ColumnElement[bool] = ACTIVE_STUDENTS
) -> dict[tuple[int, int], Standing]:
    """By assignment id and user id, for each `Membership` that meets the condition. It checks nobody's rights."""
    return _standings(db, assignments, queries_for(members))


def standings_of(db: Db, assignments: Sequence[Assignment], user_id: int | None) -> list[Standing]:
    """One user's, in each of the assignments."""
    found = _standings(db, assignments, _OF_ONE_USER, user=user_id)
    return [found.get((each.id, user_id or 0)) or Standing(deadline=each.deadline) for each in assignments]


def standing_of(db: Db, assignment: Assignment, user_id: int | None) -> Standing:
    return standings_of(db, [assignment], user_id)[0]


def counted_submission_ids(db: Db, *assignments: Assignment) -> list[int]:
    """Of active students."""
    return sorted(each.submission for each in standings(db, assignments).values() if each.submission)


def _standings(
    db: Db, assignments: Sequence[Assignment], queries: Queries, **values: object
) -> dict[tuple[int, int], Standing]:
    rules = {assignment.id: Rules.of(assignment) for assignment in assignments}
    values["assignments"] = list(rules)
    leaders, counts, rivals = (db.connection().execute(query, values).all() for query in queries)
    counted = {(row[0], row[1]): row for row in counts}
    candidates = defaultdict(list)
    for row in rivals:
        candidates[row[0], row[1]].append(row[2:])
    found = {}
    for row in leaders:
        assignment_id, user_id, deadline, limit, manual, override, at, submission, verdict, points = row
        key, late, penalty = (assignment_id, user_id), False, 0.0
        # A rival wins no tie with the leader.
        if graded := [Graded(*rival) for rival in candidates.get(key, ()) if not submission or rival[3] > points]:
            if submission:
                graded.append(Graded(at, submission, verdict, points))
            if chosen := rules[assignment_id].choose(graded, deadline):
                (_, submission, verdict, _), late, penalty, points = chosen
        _, _, sent, scored, free = counted.get(key, (0, 0, 0, 0, 0))
        final = points if manual is None else round((points or 0) + manual, 6)
        found[key] = Standing(
            final if override is None else override, points, manual, override, submission, verdict, late, penalty,
            sent, sent - scored, sent - free, limit, deadline,
        )  # fmt: skip
    return found
