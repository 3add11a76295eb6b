"""Renaming, ordering and deleting assignments; removing a person; archiving, copying and deleting a course."""

from fastapi import APIRouter, Response

from labjudge.domain.errors import Refusal
from labjudge.domain.messages import Message, say
from labjudge.services.access import require_admin
from labjudge.services.assignments.arranging import order_assignments, rename_assignment
from labjudge.services.courses.people import get_person
from labjudge.services.lifecycle import tidying
from labjudge.services.lifecycle.copies import copy_course
from labjudge.services.lifecycle.losses import Loss
from labjudge.web.pages.rendering import redirect
from labjudge.web.pages.staff.courses import course_settings_page
from labjudge.web.pages.staff.forms import SentForm
from labjudge.web.pages.staff.settings import settings_page
from labjudge.web.pages.staff.visit import PREFIX, StaffVisit, Visit

router = APIRouter(prefix=PREFIX)


@router.post("/assignment-order")
def save_order(visit: StaffVisit, form: SentForm) -> Response:
    order_assignments(*visit.in_course, form.text("order").split())
    return redirect(visit.request, f"{visit.home}/settings#order")


@router.post("/assignments/{slug}/rename")
def save_short_name(visit: StaffVisit, slug: str, form: SentForm) -> Response:
    try:
        renamed = rename_assignment(*visit.in_course, slug, form.text("slug"))
    except Refusal as refusal:
        return settings_page(visit.refusing(form, refusal), slug)
    return visit.go_to(f"/assignments/{renamed}/settings", say("staff_tidying.renamed", slug=renamed))


@router.get("/assignments/{slug}/delete")
def assignment_deletion_page(visit: StaffVisit, slug: str) -> Response:
    loss, assignment = tidying.assignment_loss(*visit.in_course, slug), visit.assignment(slug)
    page = f"/assignments/{assignment.slug}"
    title = say("staff_tidying.assignment_title", title=assignment.title)
    return _ask(visit, "assignment", title, assignment.slug, loss, f"{page}/delete", back=f"{page}/settings")


@router.post("/assignments/{slug}/delete")
def delete_assignment(visit: StaffVisit, slug: str, form: SentForm) -> Response:
    try:
        tidying.delete_assignment(*visit.in_course, slug, form.text("confirm"))
    except Refusal as refusal:
        return assignment_deletion_page(visit.refusing(form, refusal), slug)
    return visit.go_to("", say("staff_tidying.assignment_done"))


@router.get("/people/{login}/remove")
def removal_page(visit: StaffVisit, login: str) -> Response:
    loss, person = tidying.removal_loss(*visit.in_course, login), get_person(*visit.in_course, login)
    title, login = say("staff_tidying.person_title", name=person.name or person.login), person.login
    return _ask(visit, "person", title, login, loss, f"/people/{login}/remove", back=f"/students/{login}")


@router.post("/people/{login}/remove")
def remove_person(visit: StaffVisit, login: str, form: SentForm) -> Response:
    try:
        tidying.remove_person(*visit.in_course, login, form.text("confirm"))
    except Refusal as refusal:
        return removal_page(visit.refusing(form, refusal), login)
    return visit.go_to("/people", say("staff_tidying.person_done"))


@router.post("/archived")
def save_archived(visit: StaffVisit, form: SentForm) -> Response:
    tidying.set_archived(*visit.in_course, form.ticked("archived"))
    return visit.go_to("/settings", None if form.ticked("archived") else say("staff_tidying.reopened"))


@router.post("/copies")
def save_copy(visit: StaffVisit, form: SentForm) -> Response:
    require_admin(visit.actor)
    try:
        days = form.whole_number("shift_days", "staff_tidying.shift_days") or 0
        copy = copy_course(*visit.in_course, form.text("slug"), form.text("title"), days)
    except Refusal as refusal:
        return course_settings_page(visit.refusing(form, refusal))
    return redirect(visit.request, PREFIX.format(course=copy.slug), say("staff_tidying.copied"))


@router.get("/delete")
def course_deletion_page(visit: StaffVisit) -> Response:
    loss, title = tidying.course_loss(*visit.in_course), say("staff_tidying.course_title", title=visit.course.title)
    return _ask(visit, "course", title, visit.course.slug, loss, "/delete", back="/settings")


@router.post("/delete")
def delete_course(visit: StaffVisit, form: SentForm) -> Response:
    try:
        tidying.delete_course(*visit.in_course, form.text("confirm"))
    except Refusal as refusal:
        return course_deletion_page(visit.refusing(form, refusal))
    return redirect(visit.request, "/admin/courses", say("staff_tidying.course_done"))


def _ask(visit: Visit, kind: str, title: Message, name: str, loss: Loss, action: str, *, back: str) -> Response:
    tab = {"assignment": "dashboard", "person": "people", "course": "course"}[kind]
    return visit.render("deletion.html", tab, kind=kind, title=title, name=name, loss=loss, action=action, back=back)
