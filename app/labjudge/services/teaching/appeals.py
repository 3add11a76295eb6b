"""A student asks about a submission or their marks; the staff who look after them answer, and close the appeal."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Select, func, select
from sqlalchemy.orm import contains_eager, selectinload

from labjudge.db.database import Db
from labjudge.db.tables.appeals import Appeal, AppealMessage, AppealState
from labjudge.db.tables.base import MAX_ID
from labjudge.db.tables.courses import Assignment, Course
from labjudge.db.tables.people import Membership, Role, User
from labjudge.domain.errors import Conflict, Forbidden, NotFound, Refusal
from labjudge.services import audit
from labjudge.services.access import (
    Actor,
    is_called,
    may_read,
    member_assignment,
    member_course,
    readable_submission,
    require_staff,
)
from labjudge.services.groups import chosen_members
from labjudge.services.names import clean_note, lookup_key
from labjudge.services.paging import FIRST_PAGE, Page, Paging
from labjudge.services.teaching.comments import signature

MAX_APPEALS = 20
"""Of one student in one assignment."""
MAX_MESSAGES = 50
"""After so many in one appeal, only staff can add more."""


@dataclass(frozen=True, slots=True)
class AppealMessageView:
    id: int
    author: str | None
    """Their name; None for the command line."""
    from_staff: bool
    text: str
    created_at: datetime


@dataclass(frozen=True, slots=True)
class AppealView:
    id: int
    course: str
    assignment: str
    user: str
    name: str
    lab_group: str | None
    submission: int | None
    """None if it is about the student's marks."""
    state: AppealState
    messages: list[AppealMessageView]
    """The student's question is the first."""


@dataclass(frozen=True, slots=True)
class AppealFilter:
    assignment: str | None = None
    user: str | None = None
    lab_group: str | None = None
    state: AppealState | None = None


_APPEALS: Select[*tuple[Any, ...]] = (
    select(Appeal, Course.slug, User.login, User.name, Membership.lab_group)
    .join(Appeal.assignment)
    .join(Course, Course.id == Assignment.course_id)
    .join(User, User.id == Appeal.user_id)
    .join(Membership, (Membership.user_id == Appeal.user_id) & (Membership.course_id == Course.id))
    .options(contains_eager(Appeal.assignment), selectinload(Appeal.messages))
    .order_by(Appeal.id)
)


def list_appeals(
    db: Db, actor: Actor, course: str, only: AppealFilter | None = None, paging: Paging = FIRST_PAGE
) -> Page[AppealView]:
    """Oldest first. A student gets their own."""
    only, course_id = only or AppealFilter(), member_course(db, actor, course).id
    query = _APPEALS.where(Course.id == course_id)
    if actor.is_staff(course_id):
        query = query.where(chosen_members(db, actor, course_id, only.lab_group))
    else:
        query = query.where(Appeal.user_id == actor.id)
    if only.assignment:
        query = query.where(is_called(only.assignment))
    if only.user:
        query = query.where(User.login == lookup_key(only.user))
    if only.state:
        query = query.where(Appeal.state == only.state)
    rows, total = paging.fetch(db, query)
    return paging.page([_view(*row) for row in rows], total)


def get_appeal(db: Db, actor: Actor, appeal_id: int) -> AppealView:
    return _view(*db.execute(_APPEALS.where(Appeal.id == _readable(db, actor, appeal_id).id)).one())


def open_appeal(
    db: Db, actor: Actor, course: str, slug: str, text: str, submission_id: int | None = None
) -> AppealView:
    """If the student has one about the same thing that is not closed, the question is added to that."""
    with db.writing():
        assignment = member_assignment(db, actor, course, slug)
        if actor.role_in(assignment.course_id) is not Role.STUDENT:
            raise Forbidden("appeals.students_only")
        if submission_id is not None and readable_submission(db, actor, submission_id).assignment_id != assignment.id:
            raise NotFound("access.no_submission", id=submission_id)
        _lock_student(db, assignment.course_id, actor.id)
        whose = {"assignment_id": assignment.id, "user_id": actor.id}
        alike = select(Appeal).filter_by(**whose, submission_id=submission_id)
        if earlier := db.scalar(alike.where(Appeal.state != AppealState.CLOSED)):
            return reply(db, actor, earlier.id, text)
        if db.execute(select(func.count()).select_from(Appeal).filter_by(**whose)).scalar_one() >= MAX_APPEALS:
            raise Conflict("appeals.too_many", limit=MAX_APPEALS)
        appeal = Appeal(**whose, submission_id=submission_id, state=AppealState.OPEN, messages=[_message(actor, text)])
        db.add(appeal)
        db.flush()
        _record(db, actor, "appeal.opened", appeal)
        return get_appeal(db, actor, appeal.id)


def reply(db: Db, actor: Actor, appeal_id: int, text: str, last_read: int | None = None) -> AppealView:
    """Staff may also answer one that is closed, which lets the student write again.

    `last_read` is the id of the last message that the caller has seen: if there is a later one, nothing is done.
    """
    with db.writing():
        appeal = _locked(db, actor, appeal_id, last_read)
        from_student = actor.id == appeal.user_id
        if from_student and appeal.state is AppealState.CLOSED:
            raise Conflict("appeals.closed")
        if from_student and len(appeal.messages) >= MAX_MESSAGES:
            raise Conflict("appeals.too_long", limit=MAX_MESSAGES)
        appeal.messages.append(_message(actor, text))
        appeal.state = AppealState.OPEN if from_student else AppealState.ANSWERED
        _record(db, actor, "appeal.continued" if from_student else "appeal.answered", appeal)
        db.flush()
        return get_appeal(db, actor, appeal.id)


def close_appeal(db: Db, actor: Actor, appeal_id: int, text: str = "", last_read: int | None = None) -> AppealView:
    """With a last answer, if there is text."""
    with db.writing():
        require_staff(actor, _readable(db, actor, appeal_id).assignment.course_id)
        appeal = _locked(db, actor, appeal_id, last_read)
        if text.strip():
            reply(db, actor, appeal.id, text)
        if appeal.state is not AppealState.CLOSED:
            appeal.state = AppealState.CLOSED
            _record(db, actor, "appeal.closed", appeal)
        return get_appeal(db, actor, appeal.id)


def _readable(db: Db, actor: Actor, appeal_id: int) -> Appeal:
    appeal = db.get(Appeal, appeal_id) if 0 < appeal_id <= MAX_ID else None
    if appeal is None or not may_read(actor, appeal.assignment.course_id, appeal.user_id):
        raise NotFound("appeals.no_appeal", id=appeal_id)
    return appeal


def _lock_student(db: Db, course_id: int, user_id: int | None) -> None:
    db.execute(select(Membership.user_id).filter_by(course_id=course_id, user_id=user_id).with_for_update())


def _locked(db: Db, actor: Actor, appeal_id: int, last_read: int | None) -> Appeal:
    appeal = _readable(db, actor, appeal_id)
    _lock_student(db, appeal.assignment.course_id, appeal.user_id)
    db.expire(appeal)
    if last_read is not None and appeal.messages[-1].id > last_read:
        raise Conflict("appeals.unread")
    return appeal


def _message(actor: Actor, text: str) -> AppealMessage:
    if not (text := clean_note(text, "note")):
        raise Refusal("appeals.empty")
    return AppealMessage(author_id=actor.id, text=text)


def _record(db: Db, actor: Actor, action: str, appeal: Appeal) -> None:
    about = {"assignment_id": appeal.assignment_id, "user_id": appeal.user_id, "appeal": appeal.id}
    audit.record(db, actor, action, appeal.assignment.course_id, **about)


def _view(appeal: Appeal, course: str, login: str, name: str, lab_group: str | None) -> AppealView:
    messages = [
        AppealMessageView(each.id, signature(each.author), each.author_id != appeal.user_id, each.text, each.created_at)
        for each in appeal.messages
    ]
    slug = appeal.assignment.slug
    return AppealView(appeal.id, course, slug, login, name, lab_group, appeal.submission_id, appeal.state, messages)
