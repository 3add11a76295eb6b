"""The scores of a class: students by assignments."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import select

from labjudge.db.database import Db
from labjudge.db.tables.courses import Assignment, AssignmentVersion
from labjudge.db.tables.people import Membership, User
from labjudge.db.tables.submissions import Run, Submission
from labjudge.db.tables.versions import ProblemVersion
from labjudge.domain.messages import Lang
from labjudge.services.access import Actor, is_visible, staff_course
from labjudge.services.assignments.assignments import assignments_of, title_of
from labjudge.services.groups import active_students
from labjudge.services.paging import EVERYTHING, Paging
from labjudge.services.standings.standings import Standing, score_in_sight, shows_whole_scores, standings
from labjudge.services.standings.withholding import is_withheld


@dataclass(frozen=True, slots=True)
class ScoreColumn:
    slug: str
    title: str
    max_score: float
    visible: bool
    """To students: it is open, and not hidden."""
    withheld: bool
    """Its results, from students."""
    outside_total: bool


@dataclass(frozen=True, slots=True)
class ScoreRow:
    user: str
    name: str
    email: str | None
    student_id: str | None
    lab_group: str | None
    scores: dict[str, float | None]
    """By assignment."""
    total: float
    standings: dict[str, Standing]
    """How each score came about."""
    visible_total: float
    """The total that the student sees, without hidden or unopened assignments, withheld results or kept marks."""
    out_of: dict[str, float]
    """By assignment, only for a score from a version with another total, which no rejudge has replaced: that total."""


@dataclass(frozen=True, slots=True)
class Scores:
    assignments: list[ScoreColumn]
    items: list[ScoreRow]
    total: int
    """Students on all pages together."""
    limit: int
    offset: int


def class_scores(
    db: Db, actor: Actor, course: str, paging: Paging = EVERYTHING, *, lab_group: str | None = None, lang: Lang = "en"
) -> Scores:
    """Of active students, by login."""
    found = staff_course(db, actor, course)
    assignments = assignments_of(db, found)
    members = active_students(db, actor, found.id, lab_group)
    people = select(User.id, User.login, User.name, User.email, Membership.student_id, Membership.lab_group)
    people = people.join_from(Membership, User).where(members).order_by(User.login)
    students, total = paging.fetch(db, people)
    if len(students) < total:
        members = Membership.user_id.in_([student.id for student in students])
    stood = standings(db, assignments, members)
    columns = [(assignment.id, assignment.slug) for assignment in assignments]
    heads = [
        ScoreColumn(
            each.slug, title_of(each, lang), each.max_score, is_visible(each), is_withheld(each), each.outside_total
        )
        for each in assignments
    ]
    in_total = [each.slug for each in assignments if not each.outside_total]
    visible = [each.slug for each in assignments if is_visible(each) and not each.outside_total]
    partly_shown = [(each, each.slug) for each in assignments if not shows_whole_scores(each)]
    other_totals = _other_totals(db, assignments)
    rows = []
    for user_id, login, name, email, student_id, group in students:
        # A student who was moved or deactivated between the two queries is left out, not shown without scores.
        if not columns or (columns[0][0], user_id) in stood:
            own = {slug: stood[assignment_id, user_id] for assignment_id, slug in columns}
            scores = {slug: standing.score for slug, standing in own.items()}
            in_all = _total(scores[slug] for slug in in_total)
            seen = scores | {slug: score_in_sight(each, own[slug]) for each, slug in partly_shown}
            in_sight = _total(seen[slug] for slug in visible)
            out_of = {
                slug: other_totals[each.submission]
                for slug, each in own.items()
                if each.submission in other_totals and each.override is None
            }
            rows.append(ScoreRow(login, name, email, student_id, group, scores, in_all, own, in_sight, out_of))
    return Scores(heads, rows, total, paging.limit, paging.offset)


def _other_totals(db: Db, assignments: Sequence[Assignment]) -> dict[int | None, float]:
    """By submission. Runs are read only for the rare assignment whose versions differ in their totals."""
    by_id = {each.id: each for each in assignments}
    versions = select(AssignmentVersion.assignment_id, ProblemVersion.max_score).join(AssignmentVersion.version)
    totals = db.execute(versions.where(AssignmentVersion.assignment_id.in_(by_id))).all()
    found: dict[int | None, float] = {}
    for assignment in {by_id[id] for id, total in totals if total != by_id[id].version.max_score}:
        runs = select(Submission.id, Run.max_score).join(Run, Run.id == Submission.run_id)
        runs = runs.where(Submission.assignment_id == assignment.id, Run.max_score != assignment.version.max_score)
        found |= {submission: assignment.with_rubric(total) for submission, total in db.execute(runs)}
    return found


def totals_differ(rows: Iterable[ScoreRow]) -> bool:
    """Some student sees another total than staff do."""
    return any(row.visible_total != row.total for row in rows)


def _total(scores: Iterable[float | None]) -> float:
    return round(sum(filter(None, scores)), 6)
