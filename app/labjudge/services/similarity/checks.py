"""Which programs a similarity job compares, and what is kept of its result. No rights are checked."""

import hashlib
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import delete, func, select, update

from labjudge.db.database import Db
from labjudge.db.tables.base import now
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.people import Membership, Role
from labjudge.db.tables.similarity import SimilarityCheck, SimilarPair
from labjudge.db.tables.submissions import HANDED_IN, Submission, Upload
from labjudge.domain.messages import Message
from labjudge.services.standings.standings import standings
from labjudge.similarity.comparing import Comparison, Pair
from labjudge.similarity.programs import Origin, Program

_BATCH = 500
_PLAIN_SQL = {"synchronize_session": False}


@dataclass(frozen=True, slots=True)
class Gathered:
    read_at: datetime
    programs: list[Program]
    submissions: list[int]
    """The id of each program's."""
    unreadable: list[int]


def earlier_years(db: Db, assignment: Assignment) -> list[Assignment]:
    """Those that it was copied from, the latest first."""
    found = []
    while assignment.copied_from_id is not None:
        assignment = db.get_one(Assignment, assignment.copied_from_id)
        found.append(assignment)
    return found


def gather(db: Db, assignment: Assignment) -> Gathered:
    gathered = Gathered(now(), [], [], [])
    uploads = select(Submission.id, Submission.user_id, Upload.chosen).join(Submission.upload).order_by(Submission.id)
    for year in [assignment, *earlier_years(db, assignment)]:
        origin = Origin.CLASS if year is assignment else Origin.EARLIER
        ids = _one_for_each_student(db, year)
        for start in range(0, len(ids), _BATCH):
            for submission_id, user_id, chosen in db.execute(uploads.where(Submission.id.in_(ids[start:][:_BATCH]))):
                if chosen is not None:
                    gathered.programs.append(Program(str(user_id), chosen.language, chosen.files, origin))
                    gathered.submissions.append(submission_id)
                elif origin is Origin.CLASS:
                    gathered.unreadable.append(submission_id)
    return gathered


def store_check(db: Db, assignment_id: int, gathered: Gathered, compared: Comparison, solutions: list[Program]) -> None:
    """`solutions` were compared after the gathered programs."""
    of_assignment = SimilarPair.assignment_id == assignment_id
    db.execute(
        delete(SimilarPair).where(of_assignment, ~SimilarPair.dismissed, SimilarPair.note == ""),
        execution_options=_PLAIN_SQL,
    )
    db.execute(update(SimilarPair).where(of_assignment).values(outdated=True), execution_options=_PLAIN_SQL)
    # Someone may have been erased, or an earlier year deleted, while the job ran.
    ids = gathered.submissions
    named = sorted({ids[place] for pair in compared.pairs for place in (pair.first, pair.second) if place < len(ids)})
    present = {None, *db.scalars(select(Submission.id).where(Submission.id.in_(named)))}
    rows = [_row(pair, ids, solutions) | {"assignment_id": assignment_id} for pair in compared.pairs]
    if rows := [row for row in rows if {row["submission_id"], row["other_submission_id"]} <= present]:
        adding = db.insert(SimilarPair)
        found_again = {"similarity": adding.excluded.similarity, "outdated": False}
        db.execute(adding.on_conflict_do_update(index_elements=["assignment_id", "key"], set_=found_again), rows)
    check = _check_of(db, assignment_id)
    check.failure, check.read_at, check.spread, check.common = None, gathered.read_at, compared.spread, compared.common
    check.earlier_programs = sum(program.origin is Origin.EARLIER for program in gathered.programs)
    cut = [place for place in compared.cut if place < len(ids) and gathered.programs[place].origin is Origin.CLASS]
    check.incomplete = gathered.unreadable + [ids[place] for place in cut]
    in_pairs = set(db.scalars(select(SimilarPair.solution).where(of_assignment).distinct()))
    known = (check.solutions or {}) | {solution.author: solution for solution in solutions}
    check.solutions = {name: solution for name, solution in known.items() if name in in_pairs}


def store_failure(db: Db, assignment_id: int, failure: Message) -> None:
    _check_of(db, assignment_id).failure = failure


def _check_of(db: Db, assignment_id: int) -> SimilarityCheck:
    check = db.get(SimilarityCheck, assignment_id) or SimilarityCheck(assignment_id=assignment_id)
    db.add(check)
    return check


def _one_for_each_student(db: Db, assignment: Assignment) -> list[int]:
    """The one that counts, so that a later upload cannot hide what earned the points; with none, the latest.

    Those who have left the course are included: their work can still be copied.
    """
    latest = select(Submission.user_id, func.max(Submission.id)).where(Submission.assignment_id == assignment.id)
    sent = dict(db.execute(latest.where(HANDED_IN).group_by(Submission.user_id)).all())
    stood = standings(db, [assignment], Membership.role == Role.STUDENT)
    return sorted(standing.submission or sent[user_id] for (_, user_id), standing in stood.items() if user_id in sent)


def _row(pair: Pair, ids: list[int], solutions: list[Program]) -> dict[str, object]:
    own = ids[pair.first]
    other = ids[pair.second] if pair.second < len(ids) else None
    solution = None if other else solutions[pair.second - len(ids)].author
    # A solution's name is a path, which is unfit for an address.
    key = f"{own}-{other or 's' + hashlib.sha256(ascii(solution).encode()).hexdigest()[:8]}"
    sides = {"submission_id": own, "other_submission_id": other, "solution": solution}
    return {"key": key, "similarity": pair.similarity, **sides}
