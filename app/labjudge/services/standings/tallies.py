"""Each student's submissions in an assignment, read whole and summed up by `counting`.

A large class has too many to read for every page, so a process remembers each tally under all that it follows from:
the rules, the student's deadline, and the sum of their submissions' stamps, which any change to one of them moves.
Nothing has to be told of a change, and so nothing can forget to tell.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from weakref import WeakKeyDictionary

from sqlalchemy import Text, bindparam, func, select, type_coerce

from labjudge.db.database import Database, Db
from labjudge.db.tables.submissions import HANDED_IN, Submission
from labjudge.domain.verdicts import Verdict
from labjudge.services.standings.counting import Rules, Sent, Tally

Histories = defaultdict[tuple[int, int], list[Sent]]
"""By assignment id and user id."""

_ASSIGNMENTS = Submission.assignment_id.in_(bindparam("assignments", expanding=True))
# Looking a verdict up here is several times quicker than SQLAlchemy's conversion.
_VERDICTS = {None: None} | {verdict.value: verdict for verdict in Verdict}
_SENT = select(
    *(Submission.assignment_id, Submission.user_id, Submission.created_at, Submission.id),
    *(type_coerce(Submission.verdict, Text), Submission.score, Submission.points_use_attempt),
).where(_ASSIGNMENTS, HANDED_IN)
_SENT_BY_USERS = _SENT.where(Submission.user_id.in_(bindparam("users", expanding=True)))
_STAMPS = select(Submission.assignment_id, func.sum(Submission.stamp)).where(_ASSIGNMENTS)
_STAMPS = _STAMPS.group_by(Submission.assignment_id)
_STAMPS_BY_USER = select(Submission.user_id, func.sum(Submission.stamp)).group_by(Submission.user_id)
_STAMPS_BY_USER = _STAMPS_BY_USER.where(Submission.assignment_id == bindparam("assignment"))
# Fewer than either database takes as parameters.
_MOST_USERS_NAMED = 500
# Rows that are freed in small batches do not keep the garbage collector busy.
_ROWS_AT_ONCE = 500


@dataclass(frozen=True, slots=True)
class _Remembered:
    rules: Rules
    stamps: dict[int, int]
    """By user id."""
    tallies: dict[tuple[int, datetime | None], Tally]
    """By user id and deadline."""


_REMEMBERED: WeakKeyDictionary[Database, dict[int, _Remembered]] = WeakKeyDictionary()


def histories(db: Db, assignment_ids: Iterable[int], user_ids: Collection[int]) -> Histories:
    """Of these users, and perhaps of others."""
    query = _SENT_BY_USERS if len(user_ids) <= _MOST_USERS_NAMED else _SENT
    rows = db.connection().execute(query, {"assignments": list(assignment_ids), "users": list(user_ids)})
    found: Histories = defaultdict(list)
    for batch in rows.partitions(_ROWS_AT_ONCE):
        for assignment_id, user_id, created_at, id_, verdict, score, points_use_attempt in batch:
            found[assignment_id, user_id].append(Sent(created_at, id_, _VERDICTS[verdict], score, points_use_attempt))
    return found


def class_tallies(
    db: Db, rules: Mapping[int, Rules], deadlines: Mapping[int, Mapping[int, datetime | None]]
) -> dict[int, dict[int, Tally]]:
    """All three are by assignment id, and then by user id."""
    # The stamps are read first, so that no tally is older than the stamps that it is remembered under.
    known = _still_valid(db, rules)
    missing = {
        assignment_id: [key for key in of_users.items() if key not in known[assignment_id].tallies]
        for assignment_id, of_users in deadlines.items()
    }
    if users := {user_id for keys in missing.values() for user_id, _ in keys}:
        sent = histories(db, (assignment_id for assignment_id, keys in missing.items() if keys), users)
        for assignment_id, keys in missing.items():
            for user_id, deadline in keys:
                tally = rules[assignment_id].tally(sent[assignment_id, user_id], deadline)
                known[assignment_id].tallies[user_id, deadline] = tally
    return {
        assignment_id: {user_id: known[assignment_id].tallies[user_id, due] for user_id, due in of_users.items()}
        for assignment_id, of_users in deadlines.items()
    }


def _still_valid(db: Db, rules: Mapping[int, Rules]) -> dict[int, _Remembered]:
    """One sum for each assignment says whether each student's needs reading."""
    sums: dict[int, int] = dict(db.connection().execute(_STAMPS, {"assignments": list(rules)}).all())
    remembered, valid = _REMEMBERED.setdefault(db.database, {}), {}
    for assignment_id, its_rules in rules.items():
        known = remembered.get(assignment_id)
        if known is None or known.rules != its_rules:
            known = _Remembered(its_rules, stamps={}, tallies={})
        unchanged = sum(known.stamps.values()) == sums.get(assignment_id, 0)
        valid[assignment_id] = known if unchanged else _of_unchanged_users(db, assignment_id, known)
    remembered.update(valid)
    return valid


def _of_unchanged_users(db: Db, assignment_id: int, earlier: _Remembered) -> _Remembered:
    stamps: dict[int, int] = dict(db.connection().execute(_STAMPS_BY_USER, {"assignment": assignment_id}).all())
    changed = {user_id for user_id, _ in stamps.items() ^ earlier.stamps.items()}
    # A copy, as another request may be adding to them.
    tallies = {key: tally for key, tally in earlier.tallies.copy().items() if key[0] not in changed}
    return _Remembered(earlier.rules, stamps, tallies)
