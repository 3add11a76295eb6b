"""Courses, their scores and their audit logs."""

from typing import Annotated

from fastapi import APIRouter, Query

from labjudge.services import audit
from labjudge.services.courses import courses
from labjudge.services.paging import MAX_LIMIT, MAX_OFFSET, Page, Paging
from labjudge.services.scores import scores
from labjudge.web.api.shapes import Body
from labjudge.web.dependencies import Caller, Db, Language, Pages

router = APIRouter(prefix="/api/v1/courses", tags=["courses"])


class NewCourse(Body):
    slug: str
    title: str = ""
    time_zone: str | None = None
    """As in `Europe/Warsaw`."""


@router.get("")
def list_courses(db: Db, actor: Caller, paging: Pages) -> Page[courses.CourseView]:
    """Yours; for an admin, all."""
    return courses.list_courses(db, actor, paging)


@router.post("", status_code=201)
def create_course(db: Db, actor: Caller, body: NewCourse) -> courses.CourseView:
    """For admins."""
    return courses.create_course(db, actor, body.slug, body.title, body.time_zone)


@router.get("/{course}")
def get_course(db: Db, actor: Caller, course: str) -> courses.CourseView:
    return courses.get_course(db, actor, course)


@router.patch("/{course}")
def update_course(db: Db, actor: Caller, course: str, changes: courses.CourseChanges) -> courses.CourseView:
    """For staff."""
    return courses.update_course(db, actor, course, changes)


@router.get("/{course}/scores")
def class_scores(
    db: Db,
    actor: Caller,
    course: str,
    lang: Language,
    lab_group: str | None = None,
    # A script that copies grades and forgets to turn the page should still get the whole class.
    limit: Annotated[int, Query(ge=1, le=MAX_LIMIT)] = MAX_LIMIT,
    offset: Annotated[int, Query(ge=0, le=MAX_OFFSET)] = 0,
) -> scores.Scores:
    """For staff: each active student's score in each assignment, and how it came about."""
    return scores.class_scores(db, actor, course, Paging(limit, offset), lab_group=lab_group, lang=lang)


@router.get("/{course}/audit")
def course_audit_log(
    db: Db,
    actor: Caller,
    course: str,
    paging: Pages,
    assignment: str | None = None,
    user: str | None = None,
    by: str | None = None,
) -> Page[audit.AuditView]:
    """For staff: who changed what, newest first."""
    return audit.audit_log(db, actor, course, paging, assignment=assignment, user=user, by=by)
