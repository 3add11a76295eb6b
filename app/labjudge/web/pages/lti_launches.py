"""Where a launch from a platform ends: a student enters, and a teacher links the course or goes on to it."""

from fastapi import APIRouter, Request, Response

from labjudge.domain.errors import Unauthenticated
from labjudge.domain.messages import say
from labjudge.services.access import Actor
from labjudge.services.campus.lti import course_links, entering
from labjudge.web.dependencies import Db
from labjudge.web.pages import access
from labjudge.web.pages.access import SignedIn, Visitor
from labjudge.web.pages.browser.binding import browser_key
from labjudge.web.pages.fields import Text
from labjudge.web.pages.rendering import language_of, redirect, render

router = APIRouter(prefix="/lti")


@router.get("/enter/{ticket}")
def enter_from_platform(request: Request, db: Db, visitor: Visitor, ticket: str) -> Response:
    return _enter(request, db, visitor, ticket, confirmed=False)


@router.post("/enter/{ticket}")
def connect_to_platform(request: Request, db: Db, actor: SignedIn, ticket: str) -> Response:
    return _enter(request, db, actor, ticket, confirmed=True)


@router.get("/link/{ticket}")
def link_course_page(request: Request, db: Db, visitor: Visitor, ticket: str) -> Response:
    launch = course_links.teachers_launch(db, ticket, language_of(request))
    if launch.course and not launch.is_choosing:
        return redirect(request, _page_of(launch.course, launch.assignment))
    if visitor is None:
        raise Unauthenticated("accounts.bad_session")
    return render(request, "lti/link.html", launch=launch, courses=course_links.linkable_courses(db, visitor))


@router.post("/link/{ticket}")
def save_course_link(request: Request, db: Db, actor: SignedIn, ticket: str, course: Text = "") -> Response:
    course_links.link_course(db, actor, course, ticket)
    launch = course_links.teachers_launch(db, ticket)
    done = say("lti_page.linked_go_back" if launch.is_choosing else "lti_page.linked")
    return redirect(request, f"/courses/{launch.course}/staff/lti", done)


def _enter(request: Request, db: Db, visitor: Actor | None, ticket: str, confirmed: bool) -> Response:
    try:
        entry = entering.enter(db, visitor, ticket, browser_key(request), confirmed=confirmed)
    except entering.NeedsProof as needed:
        return render(request, "lti/proof.html", proof=needed.proof, message=needed.message)
    page, flash = _page_of(entry.course, entry.assignment), say("lti_page.closed") if entry.is_closed else None
    if entry.session is None:
        return redirect(request, page, flash, "info")
    return access.enter(request, db, entry.session, page, flash)


def _page_of(course: str, assignment: str | None) -> str:
    return f"/courses/{course}/assignments/{assignment}" if assignment else f"/courses/{course}"
