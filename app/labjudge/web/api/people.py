"""The people of a course, for its staff."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query

from labjudge.db.tables.people import Role
from labjudge.services.accounts import links
from labjudge.services.courses import people
from labjudge.services.paging import Page
from labjudge.services.standings import previews
from labjudge.web.api.shapes import Body
from labjudge.web.dependencies import BaseUrl, Caller, Db, Pages

router = APIRouter(prefix="/api/v1/courses/{course}", tags=["people"])

Confirm = Annotated[bool, Query(description="Go ahead despite a 409 whose code is `accounts.unconfirmed`.")]
Warn = Annotated[
    bool, Query(description="Also answer that 409 if an account exists, or would lose its password or its link.")
]


class NewPerson(Body):
    login: str
    role: Literal["student", "ta"] = "student"
    name: str = ""
    email: str | None = None
    lab_group: str | None = None
    student_id: str | None = None


class LinksWish(Body):
    lab_group: str | None = None
    everyone: bool = False
    """Also the students who have a password."""


@router.get("/people")
def list_people(db: Db, actor: Caller, course: str, paging: Pages, lab_group: str | None = None) -> Page[people.Person]:
    return people.list_people(db, actor, course, paging, lab_group=lab_group)


@router.post("/people", status_code=201)
def add_person(
    db: Db, actor: Caller, course: str, body: NewPerson, confirm: Confirm = False, warn: Warn = False
) -> people.Person:
    """An account that has this login joins. Details that contradict it, or that another account has, get 409."""
    details = body.model_dump(exclude={"login", "role"})
    return people.add_person(db, actor, course, body.login, Role(body.role), **details, confirm=confirm, warn=warn)


@router.get("/people/{login}")
def get_person(db: Db, actor: Caller, course: str, login: str) -> people.Person:
    return people.get_person(db, actor, course, login)


@router.patch("/people/{login}")
def update_person(
    db: Db,
    actor: Caller,
    course: str,
    login: str,
    changes: people.PersonChanges,
    confirm: Confirm = False,
    warn: Warn = False,
) -> people.Person:
    """Move to another lab group, change the role, or deactivate. Submissions are kept."""
    return people.update_person(db, actor, course, login, changes, confirm=confirm, warn=warn)


@router.post("/people/{login}/dry-run")
def preview_person(
    db: Db, actor: Caller, course: str, login: str, changes: people.PersonChanges, confirm: Confirm = False
) -> previews.ScorePreview:
    """Whose scores that `PATCH` would change."""
    return previews.dry_run(db, actor, course, lambda: update_person(db, actor, course, login, changes, confirm))


@router.post("/people/{login}/link", status_code=201)
def create_link(db: Db, actor: Caller, course: str, login: str, base_url: BaseUrl) -> links.Link:
    """A one-time link that sets this person's password. It replaces their earlier link."""
    return links.create_link(db, actor, course, login, base_url)


@router.post("/links", status_code=201)
def create_class_links(db: Db, actor: Caller, course: str, base_url: BaseUrl, body: LinksWish) -> links.ClassLinks:
    """A one-time link for each student who has no password yet."""
    return links.create_class_links(db, actor, course, base_url, lab_group=body.lab_group, everyone=body.everyone)
