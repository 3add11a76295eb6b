"""The people of a course, and their one-time links."""

import hashlib
from collections.abc import Callable
from functools import partial
from typing import Any, Literal, TypeVar

from fastapi import APIRouter, Response

from labjudge.db.tables.people import Role
from labjudge.domain.errors import Refusal
from labjudge.domain.messages import say
from labjudge.services.accounts.identity import Unconfirmed
from labjudge.services.accounts.links import Link, create_link
from labjudge.services.courses.people import PersonChanges, add_person, get_person, list_people, update_person
from labjudge.services.paging import EVERYTHING
from labjudge.services.scores.exports import export_links
from labjudge.services.scores.marks import get_marks
from labjudge.web.api.downloads import attachment
from labjudge.web.dependencies import BaseUrl
from labjudge.web.pages.staff.confirming import change_or_ask
from labjudge.web.pages.staff.edits import edits
from labjudge.web.pages.staff.forms import Form, SentForm
from labjudge.web.pages.staff.ordering import by_family_name, matches
from labjudge.web.pages.staff.visit import PREFIX, ChosenGroup, PageNumber, StaffVisit, Visit, page_of

router = APIRouter(prefix=PREFIX)

Saved = TypeVar("Saved")


@router.get("/people")
def people_page(visit: StaffVisit, group: ChosenGroup = "", search: str = "", page: PageNumber = 1) -> Response:
    everyone = list_people(*visit.in_course, EVERYTHING, lab_group=group).items
    found = [each for each in everyone if matches(search, each.name, each.login, each.email, each.student_id)]
    found.sort(key=lambda each: (not each.active, each.role is Role.STUDENT, by_family_name(each.name, each.login)))
    context = {"groups": visit.lab_groups(), "group": group, "search": search, "question": _question(visit)}
    return visit.render("people.html", "people", people=page_of(page, 200).of(found), **context)


@router.post("/people")
def save_new_person(visit: StaffVisit, form: SentForm) -> Response:
    try:
        details: dict[str, Any] = {name: form.text(name) for name in ("name", "email", "lab_group", "student_id")}
        role = form.choice("role", "staff_people.role", Role)
        person = _once_confirmed(form, partial(add_person, *visit.in_course, form.text("login"), role, **details))
    except Refusal as refusal:
        return people_page(visit.refusing(form, refusal))
    return visit.go_to(f"/students/{person.login}", say("staff_people.added", name=person.name or person.login))


@router.post("/exports/links")
def download_links_sheet(visit: StaffVisit, form: SentForm, base_url: BaseUrl) -> Response:
    kind: Literal["csv", "xlsx"] = "csv" if form.text("format") == "csv" else "xlsx"
    group, everyone = form.text("group") or None, form.ticked("everyone")
    try:
        return attachment(
            export_links(*visit.in_course, base_url, kind, visit.lang, lab_group=group, everyone=everyone)
        )
    except Refusal as refusal:
        return people_page(visit.refusing(form, refusal))


@router.get("/students/{login}")
def person_page(visit: StaffVisit, login: str) -> Response:
    return _person_page(visit, login)


@router.post("/students/{login}")
@edits(person_page)
def save_person(visit: StaffVisit, login: str, form: SentForm) -> Response:
    try:
        changes: PersonChanges = {
            "name": form.text("name"),
            "email": form.text("email"),
            "role": form.choice("role", "staff_people.role", Role),
            "lab_group": form.text("lab_group"),
            "student_id": form.text("student_id"),
        }
        update = partial(update_person, *visit.in_course, login, changes)
        back = f"/students/{login}"
        if question := _once_confirmed(form, lambda **how: change_or_ask(visit, form, partial(update, **how), back)):
            return question
    except Refusal as refusal:
        return _person_page(visit.refusing(form, refusal), login)
    return visit.go_to(f"/students/{login}", say("staff.saved"))


@router.post("/people/{login}/active")
def save_person_active(visit: StaffVisit, login: str, form: SentForm) -> Response:
    try:
        person = update_person(*visit.in_course, login, {"active": form.ticked("active")})
    except Refusal as refusal:
        return _person_page(visit.refusing(form, refusal), login)
    done = "staff_people.reactivated" if person.active else "staff_people.deactivated"
    return visit.go_to(f"/students/{login}", say(done, name=person.name or person.login))


@router.post("/people/{login}/link")
def show_new_link(visit: StaffVisit, login: str, form: SentForm, base_url: BaseUrl) -> Response:
    try:
        link = create_link(*visit.in_course, login, base_url)
    except Refusal as refusal:
        return _person_page(visit.refusing(form, refusal), login)
    return _person_page(visit, login, link)


def _person_page(visit: Visit, login: str, link: Link | None = None) -> Response:
    person = get_person(*visit.in_course, login)
    work = [(each, get_marks(*visit.in_course, each.slug, login)) for each in visit.assignments()]
    context = {"link": link, "groups": visit.lab_groups(), "question": _question(visit)}
    return visit.render("person.html", "people", person=person, work=work, **context)


def _once_confirmed(form: Form, save: Callable[..., Saved]) -> Saved:
    """A tick confirms only the doubts that stood above it, not those of details that were typed afterwards."""
    try:
        return save(warn=True)
    except Unconfirmed as doubts:
        if form.text("go_ahead") != _digest(doubts):
            raise
    return save(confirm=True)


def _question(visit: Visit) -> str | None:
    """What the form sends back to confirm the doubts that it was refused for."""
    refusal = visit.refused and visit.refused.refusal
    return _digest(refusal) if isinstance(refusal, Unconfirmed) else None


def _digest(doubts: Unconfirmed) -> str:
    return hashlib.sha256(str(doubts.message).encode()).hexdigest()
