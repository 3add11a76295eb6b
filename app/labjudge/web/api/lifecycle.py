"""Tidying a course, and copying it for another term."""

from typing import Annotated

from fastapi import APIRouter, Query

from labjudge.services.assignments import arranging
from labjudge.services.assignments.assignments import AssignmentView, get_assignment
from labjudge.services.courses.courses import CourseView, get_course
from labjudge.services.lifecycle import copies, tidying
from labjudge.services.lifecycle.losses import Loss
from labjudge.web.api.shapes import Body
from labjudge.web.dependencies import Caller, Db, Language

router = APIRouter(prefix="/api/v1/courses/{course}", tags=["tidying and copying"])

Confirm = Annotated[str, Query(description="The short name or login again, after a 409 `lifecycle.unconfirmed`.")]


class NewCopy(Body):
    slug: str
    title: str = ""
    """By default the original's."""
    shift_days: int = 0
    """364 keeps the days of the week."""


class NewSlug(Body):
    slug: str


class Order(Body):
    slugs: list[str]
    """Those that are not named follow, in the order that they had."""


@router.post("/copies", status_code=201)
def copy_course(db: Db, actor: Caller, course: str, body: NewCopy) -> CourseView:
    """For admins: its problems, settings, rubrics and lab groups, with shifted dates and no people or work."""
    return copies.copy_course(db, actor, course, body.slug, body.title, body.shift_days)


@router.put("/archived")
def archive_course(db: Db, actor: Caller, course: str) -> CourseView:
    """It can then be read, and not changed."""
    tidying.set_archived(db, actor, course, True)
    return get_course(db, actor, course)


@router.delete("/archived")
def reopen_course(db: Db, actor: Caller, course: str) -> CourseView:
    tidying.set_archived(db, actor, course, False)
    return get_course(db, actor, course)


@router.delete("")
def delete_course(db: Db, actor: Caller, course: str, confirm: Confirm = "") -> Loss:
    """For admins. It always needs `confirm`. Accounts stay."""
    return tidying.delete_course(db, actor, course, confirm)


@router.delete("/dry-run")
def preview_course_deletion(db: Db, actor: Caller, course: str) -> Loss:
    return tidying.course_loss(db, actor, course)


@router.put("/assignment-order")
def order_assignments(db: Db, actor: Caller, course: str, body: Order) -> Order:
    return Order(slugs=arranging.order_assignments(db, actor, course, body.slugs))


@router.put("/assignments/{slug}/slug")
def rename_assignment(db: Db, actor: Caller, course: str, slug: str, body: NewSlug, lang: Language) -> AssignmentView:
    """The old short name goes on working in every address."""
    return get_assignment(db, actor, course, arranging.rename_assignment(db, actor, course, slug, body.slug), lang)


@router.delete("/assignments/{slug}")
def delete_assignment(db: Db, actor: Caller, course: str, slug: str, confirm: Confirm = "") -> Loss:
    """One that holds students' work needs `confirm`."""
    return tidying.delete_assignment(db, actor, course, slug, confirm)


@router.delete("/assignments/{slug}/dry-run")
def preview_assignment_deletion(db: Db, actor: Caller, course: str, slug: str) -> Loss:
    return tidying.assignment_loss(db, actor, course, slug)


@router.delete("/people/{login}")
def remove_person(db: Db, actor: Caller, course: str, login: str, confirm: Confirm = "") -> Loss:
    """With their work in this course, which needs `confirm`. To keep it, deactivate them instead."""
    return tidying.remove_person(db, actor, course, login, confirm)


@router.delete("/people/{login}/dry-run")
def preview_removal(db: Db, actor: Caller, course: str, login: str) -> Loss:
    return tidying.removal_loss(db, actor, course, login)
