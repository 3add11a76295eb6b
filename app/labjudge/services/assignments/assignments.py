"""Assignments as the caller sees them: with their own deadline, attempts and score."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import joinedload

from labjudge.db.database import Db
from labjudge.db.tables.base import now
from labjudge.db.tables.courses import ASSIGNMENT_ORDER, Assignment, Counting, Course, FormerSlug, PenaltyPeriod
from labjudge.domain.messages import Lang, say
from labjudge.domain.views import Feedback
from labjudge.languages.registry import LANGUAGES
from labjudge.languages.shapes import languages_taken
from labjudge.services.access import Actor, is_visible, member_assignment, member_course, readable_submission
from labjudge.services.paging import FIRST_PAGE, Page, Paging
from labjudge.services.standings.counting import Rules
from labjudge.services.standings.standings import Standing, scores_out_of, standings_of, why_closed
from labjudge.services.standings.withholding import is_withheld, release_time


@dataclass(frozen=True, slots=True)
class AssignmentView:
    course: str
    slug: str
    title: str
    version: str
    max_score: float
    """With the rubric's points."""
    visible: bool
    """To students: it is open, and not hidden."""
    opens_at: datetime | None
    deadline: datetime | None
    """The caller's own, after their lab group and extension."""
    time_zone: str
    accept_late: bool
    late_penalty: float
    late_penalty_per: PenaltyPeriod
    penalty_now: float
    """The percent that an upload would lose at this moment."""
    counting: Counting
    languages: tuple[str, ...]
    feedback: Feedback
    closed: str | None
    """Why the caller cannot upload now. A trial run is still possible."""
    standing: Standing
    score_out_of: float
    """It is not `max_score` while the caller's score comes from a version with another total."""
    rubric_points: float
    marks_kept_back: bool
    withheld: bool
    """Its results, from students."""
    results_at: datetime | None
    """When they are or were released. None while that waits for staff."""
    outside_total: bool
    """Its score is left out of the course's total."""
    former_slugs: list[str]
    """They still lead to it."""


@dataclass(frozen=True, slots=True)
class AssignmentHeading:
    """The fields of an `AssignmentView` that need no standing."""

    slug: str
    title: str
    visible: bool
    withheld: bool
    results_at: datetime | None


def list_assignments(
    db: Db, actor: Actor, course: str, paging: Paging = FIRST_PAGE, lang: Lang = "en"
) -> Page[AssignmentView]:
    found = member_course(db, actor, course)
    page = paging.of([each for each in assignments_of(db, found) if actor.is_staff(found.id) or is_visible(each)])
    return paging.page(_views(db, actor, page.items, lang), page.total)


def get_assignment(db: Db, actor: Actor, course: str, slug: str, lang: Lang = "en") -> AssignmentView:
    return _views(db, actor, [member_assignment(db, actor, course, slug)], lang)[0]


def assignment_of_submission(db: Db, actor: Actor, submission_id: int, lang: Lang = "en") -> AssignmentView:
    """Also a hidden one, as students may always read their own work."""
    return _views(db, actor, [readable_submission(db, actor, submission_id).assignment], lang)[0]


def heading_of_submission(db: Db, actor: Actor, submission_id: int, lang: Lang = "en") -> AssignmentHeading:
    found = readable_submission(db, actor, submission_id).assignment
    return AssignmentHeading(
        found.slug, title_of(found, lang), is_visible(found), is_withheld(found), release_time(found)
    )


def assignments_of(db: Db, course: Course) -> list[Assignment]:
    query = select(Assignment).where(Assignment.course_id == course.id).order_by(*ASSIGNMENT_ORDER)
    return list(db.scalars(query.options(joinedload(Assignment.version), joinedload(Assignment.course))))


def title_of(assignment: Assignment, lang: Lang) -> str:
    return assignment.title or assignment.version.title.render(lang)


def _views(db: Db, actor: Actor, assignments: list[Assignment], lang: Lang) -> list[AssignmentView]:
    views = []
    former = db.scalars(select(FormerSlug).where(FormerSlug.assignment_id.in_([each.id for each in assignments]))).all()
    stood = standings_of(db, actor, assignments, actor.id)
    for assignment, standing, out_of in zip(assignments, stood, scores_out_of(db, assignments, stood), strict=True):
        closed = why_closed(assignment, standing, now())
        if assignment.course.archived:
            closed = say("access.archived", course=assignment.course.title)
        views.append(
            AssignmentView(
                course=assignment.course.slug,
                slug=assignment.slug,
                title=title_of(assignment, lang),
                version=assignment.version_digest,
                max_score=assignment.max_score,
                visible=is_visible(assignment),
                opens_at=assignment.opens_at,
                deadline=standing.deadline,
                time_zone=assignment.course.time_zone,
                accept_late=assignment.accept_late,
                late_penalty=assignment.late_penalty,
                late_penalty_per=assignment.late_penalty_per,
                penalty_now=Rules.of(assignment).penalty(standing.deadline, now()),
                counting=assignment.counting,
                languages=languages_taken(assignment.languages, assignment.version.shapes) or tuple(LANGUAGES),
                feedback=assignment.feedback,
                closed=closed.render(lang) if closed and not actor.is_staff(assignment.course_id) else None,
                standing=standing,
                score_out_of=out_of,
                withheld=is_withheld(assignment),
                results_at=release_time(assignment),
                outside_total=assignment.outside_total,
                former_slugs=sorted(each.slug for each in former if each.assignment_id == assignment.id),
                rubric_points=assignment.rubric_points,
                marks_kept_back=assignment.marks_kept_since is not None,
            )
        )
    return views
