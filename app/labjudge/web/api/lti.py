"""LTI platforms, and a course's link to one."""

from fastapi import APIRouter

from labjudge.services.campus.lti import class_lists, course_links, deliveries, platforms, registration
from labjudge.services.paging import Page
from labjudge.web.api.shapes import Body
from labjudge.web.dependencies import BaseUrl, Caller, Db, Language, Pages, RowId

router = APIRouter(prefix="/api/v1", tags=["lti"])


class PlatformBody(Body):
    name: str = ""
    issuer: str
    client_id: str
    deployments: tuple[str, ...] = ()
    authorization_url: str
    token_url: str
    keys_url: str
    other_origins: tuple[str, ...] = ()
    """Where else it may be called, such as a university's own Canvas address."""


class NewInvitation(Body):
    name: str = ""
    addresses: list[str]
    """Every origin that the platform uses. No other is called."""


class PlatformImport(Body):
    digest: str | None = None
    """That of a dry run. If the list has changed since, nothing is imported."""
    corrected: tuple[str, ...] = ()
    """`ROW:LOGIN` for each of `doubts` that corrects that student's number."""


@router.get("/lti/platforms")
def list_platforms(db: Db, actor: Caller, paging: Pages) -> Page[platforms.PlatformView]:
    return platforms.list_platforms(db, actor, paging)


@router.post("/lti/platforms", status_code=201)
def add_platform(db: Db, actor: Caller, body: PlatformBody) -> platforms.PlatformView:
    return platforms.save_platform(db, actor, platforms.PlatformValues(**body.model_dump()))


@router.get("/lti/platforms/{id}")
def get_platform(db: Db, actor: Caller, id: RowId) -> platforms.PlatformView:
    return platforms.get_platform(db, actor, id)


@router.put("/lti/platforms/{id}")
def replace_platform(db: Db, actor: Caller, id: RowId, body: PlatformBody) -> platforms.PlatformView:
    return platforms.save_platform(db, actor, platforms.PlatformValues(**body.model_dump()), id)


@router.delete("/lti/platforms/{id}", status_code=204)
def remove_platform(db: Db, actor: Caller, id: RowId) -> None:
    """Its courses are unlinked."""
    platforms.remove_platform(db, actor, id)


@router.post("/lti/invitations", status_code=201)
def invite_platform(db: Db, actor: Caller, body: NewInvitation, base_url: BaseUrl) -> registration.Invitation:
    """An address for dynamic registration."""
    return registration.invite_platform(db, actor, body.name, body.addresses, base_url)


@router.get("/courses/{course}/lti")
def get_lti_status(db: Db, actor: Caller, lang: Language, course: str) -> deliveries.LtiStatus:
    return deliveries.lti_status(db, actor, course, lang)


@router.delete("/courses/{course}/lti", status_code=204)
def unlink_course(db: Db, actor: Caller, course: str) -> None:
    course_links.unlink_course(db, actor, course)


@router.get("/courses/{course}/lti/grades")
def list_unsent_grades(
    db: Db, actor: Caller, lang: Language, course: str, paging: Pages
) -> Page[deliveries.UnsentGrade]:
    """Those that are waiting or were refused, and why."""
    return deliveries.unsent_grades(db, actor, course, paging, lang)


@router.post("/courses/{course}/lti/send-again", status_code=204)
def send_grades_again(db: Db, actor: Caller, course: str) -> None:
    deliveries.send_again(db, actor, course)


@router.post("/courses/{course}/lti/roster")
def import_platform_roster(
    db: Db, actor: Caller, lang: Language, course: str, body: PlatformImport, dry_run: bool = False
) -> class_lists.PlatformRoster:
    """Import the class list from the platform."""
    return class_lists.import_from_platform(
        db, actor, course, dry_run=dry_run, digest=body.digest, corrected=body.corrected, lang=lang
    )


@router.delete("/courses/{course}/lti/students/{login}", status_code=204)
def disconnect_student(db: Db, actor: Caller, course: str, login: str) -> None:
    """From the platform's user. Their sessions and tokens end."""
    course_links.disconnect_student(db, actor, course, login)
