"""For staff: how a course is linked, and which of its grades are waiting or refused, and why."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, select, update

from labjudge.db.database import Db
from labjudge.db.tables.base import now
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.lti import CourseLink, Grade, GradeState, LineItem, Platform
from labjudge.db.tables.people import Membership, User
from labjudge.domain.messages import Lang
from labjudge.services import audit
from labjudge.services.access import Actor, is_visible, managed_course, staff_course
from labjudge.services.assignments.assignments import assignments_of, title_of
from labjudge.services.campus.lti.course_links import linked
from labjudge.services.groups import active_students
from labjudge.services.paging import FIRST_PAGE, Page, Paging
from labjudge.services.standings.withholding import is_withheld

_OVERDUE = timedelta(minutes=5)


@dataclass(frozen=True, slots=True)
class Column:
    assignment: str
    title: str
    in_gradebook: bool
    visible: bool
    withheld: bool
    sent: int
    waiting: int
    refused: int


@dataclass(frozen=True, slots=True)
class LinkView:
    platform: str
    title: str
    """Of the platform's course."""
    has_class_list: bool
    trouble: str | None
    next_round_at: datetime
    overdue: bool
    """No worker has come for that round."""
    columns: list[Column]


@dataclass(frozen=True, slots=True)
class LtiStatus:
    available: bool
    """Some platform is registered."""
    link: LinkView | None


@dataclass(frozen=True, slots=True)
class UnsentGrade:
    user: str
    name: str
    assignment: str
    score: float | None
    """None empties the cell."""
    out_of: float
    state: GradeState
    reason: str | None
    next_try_at: datetime | None


def is_available(db: Db) -> bool:
    return db.scalar(select(Platform.id).limit(1)) is not None


def lti_status(db: Db, actor: Actor, course: str, lang: Lang = "en") -> LtiStatus:
    found = staff_course(db, actor, course)
    if (link := db.get(CourseLink, found.id)) is None:
        return LtiStatus(is_available(db), None)
    grades = select(LineItem.assignment_id, Grade.state).join(Grade).where(LineItem.course_id == found.id)
    shown = (Grade.state != GradeState.SENT) | Grade.score.is_not(None)
    counts = Counter(map(tuple, db.execute(grades.where(shown, _of_students(db, actor, found.id)))))
    in_gradebook = set(db.scalars(select(LineItem.assignment_id).where(LineItem.course_id == found.id)))
    columns = [
        Column(
            each.slug,
            title_of(each, lang),
            each.id in in_gradebook,
            is_visible(each),
            is_withheld(each),
            **{state.value: counts[each.id, state] for state in GradeState},
        )
        for each in assignments_of(db, found)
    ]
    trouble, overdue = link.trouble.render(lang) if link.trouble else None, link.due_at + _OVERDUE < now()
    view = LinkView(link.platform.name, link.title, bool(link.members_url), trouble, link.due_at, overdue, columns)
    return LtiStatus(True, view)


def unsent_grades(
    db: Db, actor: Actor, course: str, paging: Paging = FIRST_PAGE, lang: Lang = "en"
) -> Page[UnsentGrade]:
    """The refused ones first."""
    course_id = staff_course(db, actor, course).id
    query = (
        select(Grade, User.login, User.name, Assignment.slug)
        .join(User, User.id == Grade.user_id)
        .join(LineItem, LineItem.id == Grade.line_item_id)
        .join(Assignment, Assignment.id == LineItem.assignment_id)
        .where(LineItem.course_id == course_id, Grade.state != GradeState.SENT, _of_students(db, actor, course_id))
        .order_by(Grade.state, User.login, LineItem.id)
    )
    rows, total = paging.fetch(db, query)
    return paging.page([_unsent(grade, login, name, slug, lang) for grade, login, name, slug in rows], total)


def send_again(db: Db, actor: Actor, course: str) -> None:
    """Every grade, at once: after a cause was mended, a grade was changed on the platform, or a backup restored."""
    with db.writing():
        link = linked(db, managed_course(db, actor, course))
        link.due_at = link.line_items_due_at = now()
        ours = Grade.line_item_id.in_(select(LineItem.id).where(LineItem.course_id == link.course_id))
        holds_something = Grade.score.is_not(None) | (Grade.state != GradeState.SENT)
        again = update(Grade).where(ours, holds_something, Grade.subject.is_not(None))
        db.execute(again.values(state=GradeState.WAITING, reason=None, failures=0, due_at=now()))
        audit.record(db, actor, "grades.sent_again", link.course_id, platform=link.platform.name)


def _of_students(db: Db, actor: Actor, course_id: int) -> ColumnElement[bool]:
    members = select(Membership.user_id).where(Membership.course_id == course_id)
    return Grade.user_id.in_(members.where(active_students(db, actor, course_id, None)))


def _unsent(grade: Grade, login: str, name: str, slug: str, lang: Lang) -> UnsentGrade:
    reason, next_try_at = grade.reason.render(lang) if grade.reason else None, grade.due_at if grade.subject else None
    return UnsentGrade(login, name, slug, grade.score, grade.out_of, grade.state, reason, next_try_at)
