"""Where each student stands in each assignment.

Nothing here is stored, so a new deadline, extension, lab group or run can never leave a stale score behind. A standing
is a student's `terms` together with the tally of their submissions, which `counting` alone decides.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import ColumnElement, bindparam, select

from labjudge.db.database import Db
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.people import Membership, Role
from labjudge.db.tables.rubrics import RubricMarks
from labjudge.db.tables.submissions import Run, Submission
from labjudge.domain.messages import Message, say
from labjudge.domain.verdicts import Verdict
from labjudge.services.access import Actor
from labjudge.services.standings.counting import Rules, Tally
from labjudge.services.standings.tallies import class_tallies, histories
from labjudge.services.standings.terms import Terms, TermsReader
from labjudge.services.standings.withholding import is_withheld, withheld_from, withheld_tally
from labjudge.services.times import spelled

ACTIVE_STUDENTS: ColumnElement[bool] = (Membership.role == Role.STUDENT) & Membership.active

_TERMS_OF_ONE = TermsReader(Membership.user_id == bindparam("user"))
_RUBRIC_POINTS = select(RubricMarks.assignment_id, RubricMarks.user_id, RubricMarks.points).where(
    RubricMarks.assignment_id.in_(bindparam("assignments", expanding=True))
)
_RUBRIC_POINTS_OF_ONE = _RUBRIC_POINTS.where(RubricMarks.user_id == bindparam("user"))


# Not frozen, which would make a class's ten thousand of them four times slower to build.
@dataclass(slots=True)
class Standing:
    score: float | None = None
    """The override; or else `automatic` plus `rubric` plus `manual`; or None with none of them."""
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
    rubric: float | None = None
    """For the criteria that have been marked."""
    withheld: bool = False
    """From the reader, who is then told only of the deadline, the submissions and the attempts that they hold."""


def standings(
    db: Db, assignments: Sequence[Assignment], members: ColumnElement[bool] = ACTIVE_STUDENTS
) -> dict[tuple[int, int], Standing]:
    """By assignment id and user id, for each `Membership` that meets the condition. It checks nobody's rights."""
    terms = TermsReader(members).read(db, assignments)
    deadlines = {key: {user_id: own.deadline for user_id, own in of_users.items()} for key, of_users in terms.items()}
    tallies = class_tallies(db, {each.id: Rules.of(each) for each in assignments}, deadlines)
    marked = _rubric_points(db, assignments)
    return {
        (assignment_id, user_id): _standing(own, tallies[assignment_id][user_id], marked[assignment_id].get(user_id))
        for assignment_id, of_users in terms.items()
        for user_id, own in of_users.items()
    }


def standings_of(db: Db, actor: Actor, assignments: Sequence[Assignment], user_id: int | None) -> list[Standing]:
    """One user's in each assignment, as `actor` may see it. An admin outside the course has no score or limit."""
    user_id = user_id or 0
    terms = _TERMS_OF_ONE.read(db, assignments, user=user_id)
    sent, marked = histories(db, terms, [user_id]), _rubric_points(db, assignments, user_id)

    def seen(assignment: Assignment) -> Standing:
        own = terms[assignment.id].get(user_id)
        if own is None:
            return Standing(deadline=assignment.deadline)
        if withheld_from(actor, assignment):
            return _withheld_standing(own, withheld_tally(db, assignment.id, user_id))
        tally = Rules.of(assignment).tally(sent[assignment.id, user_id], own.deadline)
        whole = _standing(own, tally, marked[assignment.id].get(user_id))
        return whole if actor.is_staff(assignment.course_id) else _without_kept_marks(assignment, whole)

    return [seen(each) for each in assignments]


def standing_of(db: Db, actor: Actor, assignment: Assignment, user_id: int | None) -> Standing:
    return standings_of(db, actor, [assignment], user_id)[0]


def shows_whole_scores(assignment: Assignment) -> bool:
    """If so, `score_in_sight` is each standing's own score."""
    return not is_withheld(assignment) and assignment.marks_kept_since is None


def score_in_sight(assignment: Assignment, standing: Standing) -> float | None:
    """What its student sees of a score from `standings`."""
    return None if is_withheld(assignment) else _without_kept_marks(assignment, standing).score


def as_student_sees(assignment: Assignment, standing: Standing) -> Standing:
    """The same, with how that score came about."""
    return Standing(withheld=True) if is_withheld(assignment) else _without_kept_marks(assignment, standing)


def _without_kept_marks(assignment: Assignment, standing: Standing) -> Standing:
    if assignment.marks_kept_since is None:
        return standing
    return replace(standing, score=standing.automatic, rubric=None, manual=None, override=None)


def _withheld_standing(terms: Terms, tally: Tally) -> Standing:
    return Standing(
        submissions=tally.submissions,
        ungraded=tally.ungraded,
        attempts=tally.attempts,
        attempt_limit=terms.attempt_limit,
        deadline=terms.deadline,
        withheld=True,
    )


def terms_of(db: Db, assignment: Assignment, user_id: int) -> Terms:
    """Of a member of its course."""
    return _TERMS_OF_ONE.read(db, [assignment], user=user_id)[assignment.id][user_id]


def scores_out_of(db: Db, assignments: Sequence[Assignment], stood: Sequence[Standing]) -> list[float]:
    """The total that each of one user's scores is out of: that of the version which graded it, until a rejudge."""
    counted = [each.submission for each in stood if each.submission and each.override is None]
    runs = select(Submission.id, Run.max_score).join(Run, Run.id == Submission.run_id).where(Submission.id.in_(counted))
    totals: dict[int | None, float] = dict(db.execute(runs).all()) if counted else {}
    return [
        each.with_rubric(totals.get(own.submission, each.version.max_score))
        for each, own in zip(assignments, stood, strict=True)
    ]


def counted_submission_ids(db: Db, *assignments: Assignment) -> list[int]:
    """Of active students."""
    return sorted(each.submission for each in standings(db, assignments).values() if each.submission)


def why_closed(assignment: Assignment, standing: Standing, at: datetime) -> Message | None:
    """None if the student may upload at that time."""
    if standing.deadline and at > standing.deadline and not assignment.accept_late:
        return say("submissions.too_late", deadline=spelled(standing.deadline, assignment.course.time_zone))
    if standing.attempt_limit is not None and standing.attempts >= standing.attempt_limit:
        may_come_back = standing.attempts - standing.ungraded < standing.attempt_limit
        held = say("submissions.attempt_held") if may_come_back else ""
        return say("submissions.no_attempts", limit=standing.attempt_limit, held=held)
    return None


def _rubric_points(
    db: Db, assignments: Sequence[Assignment], only_user: int | None = None
) -> dict[int, dict[int, float | None]]:
    """By assignment id and user id. Apart from `Terms`, which students share as long as nothing is granted to them."""
    points: dict[int, dict[int, float | None]] = {each.id: {} for each in assignments}
    if with_rubric := [each.id for each in assignments if each.rubric]:
        query = _RUBRIC_POINTS if only_user is None else _RUBRIC_POINTS_OF_ONE
        rows = db.connection().execute(query, {"assignments": with_rubric, "user": only_user})
        for assignment_id, user_id, total in rows.all():
            points[assignment_id][user_id] = total
    return points


def _standing(terms: Terms, tally: Tally, rubric: float | None) -> Standing:
    standing = Standing()
    standing.deadline, standing.attempt_limit = terms.deadline, terms.attempt_limit
    standing.submissions, standing.ungraded, standing.attempts = tally.submissions, tally.ungraded, tally.attempts
    if counted := tally.counted:
        standing.submission, standing.verdict = counted.submission.id, counted.submission.verdict
        standing.late, standing.penalty = counted.late, counted.penalty
        standing.score = standing.automatic = counted.points
    if terms.manual is not None or rubric is not None:
        standing.manual, standing.rubric = terms.manual, rubric
        standing.score = round((standing.automatic or 0) + (rubric or 0) + (terms.manual or 0), 6)
    if terms.override is not None:
        standing.score = standing.override = terms.override
    return standing
