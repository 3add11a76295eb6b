"""Courses."""

from dataclasses import dataclass

from pydantic import with_config
from sqlalchemy import select
from typing_extensions import TypedDict

from labjudge.db.database import Db
from labjudge.db.tables.courses import Course, TaAccess
from labjudge.db.tables.people import Membership, Role
from labjudge.domain.errors import Conflict
from labjudge.services import audit
from labjudge.services.access import Actor, lock_course, managed_course, member_course, require_admin
from labjudge.services.names import clean_line, clean_slug
from labjudge.services.paging import FIRST_PAGE, Page, Paging
from labjudge.services.times import clean_time_zone


@dataclass(frozen=True, slots=True)
class CourseView:
    slug: str
    title: str
    time_zone: str
    role: Role
    """The caller's."""
    ta_access: TaAccess
    manages: bool
    """Whether the caller may change its settings, people and problems."""
    sees_whole_class: bool
    archived: bool
    """It can be read, and not changed."""


@with_config(extra="forbid")
class CourseChanges(TypedDict, total=False):
    """What is left out stays as it is. Deadlines keep their instants when the time zone changes."""

    title: str
    time_zone: str
    ta_access: TaAccess


def list_courses(db: Db, actor: Actor, paging: Paging = FIRST_PAGE) -> Page[CourseView]:
    """The caller's; for an admin, all. Archived ones come last."""
    query = select(Course).order_by(Course.archived, Course.slug)
    rows, total = paging.fetch(db, query if actor.admin else query.where(Course.id.in_(list(actor.roles))))
    return paging.page([_view(course, actor) for (course,) in rows], total)


def get_course(db: Db, actor: Actor, course: str) -> CourseView:
    return _view(member_course(db, actor, course), actor)


def create_course(db: Db, actor: Actor, slug: str, title: str = "", time_zone: str | None = None) -> CourseView:
    require_admin(actor)
    slug = clean_slug(slug)
    values = {
        "title": clean_line(title, "title") or slug,
        "time_zone": clean_time_zone(time_zone or db.settings.time_zone),
    }
    with db.writing():
        course_id = db.scalar(
            db.insert(Course).values(slug=slug, **values).on_conflict_do_nothing().returning(Course.id)
        )
        if course_id is None:
            raise Conflict("courses.exists", course=slug)
        audit.record(db, actor, "course.created", course_id, title=values["title"], time_zone=values["time_zone"])
    return get_course(db, actor, slug)


def update_course(db: Db, actor: Actor, course: str, changes: CourseChanges) -> CourseView:
    with db.writing():
        found = managed_course(db, actor, course)
        lock_course(db, found.id)
        db.refresh(found)
        ta_access = TaAccess(changes.get("ta_access", found.ta_access))
        is_lead = actor.admin or db.get_one(Membership, (found.id, actor.id)).lead
        if ta_access is not TaAccess.EVERYTHING and not is_lead:
            raise Conflict("courses.not_a_lead")
        title = clean_line(changes.get("title", found.title), "title") or found.slug
        time_zone = clean_time_zone(changes.get("time_zone", found.time_zone))
        if changed := audit.change(found, title=title, time_zone=time_zone, ta_access=ta_access):
            audit.record(db, actor, "course.changed", found.id, **changed)
    return _view(found, actor)


def _view(course: Course, actor: Actor) -> CourseView:
    role = actor.role_in(course.id)
    assert role
    return CourseView(
        course.slug,
        course.title,
        course.time_zone,
        role,
        course.ta_access,
        actor.manages(course.id),
        actor.sees_whole_class(course.id),
        course.archived,
    )
