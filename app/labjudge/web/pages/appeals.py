"""Appeals: a student's form and list, the list for staff, and the page of one, which both share."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from labjudge.db.tables.appeals import AppealState
from labjudge.db.tables.base import MAX_ID
from labjudge.domain.errors import Forbidden, NotFound, Refusal
from labjudge.domain.messages import say
from labjudge.services.access import Actor
from labjudge.services.assignments.assignments import get_assignment, list_assignments
from labjudge.services.courses.courses import get_course
from labjudge.services.paging import EVERYTHING
from labjudge.services.teaching import appeals
from labjudge.services.teaching.appeals import AppealFilter
from labjudge.web.dependencies import Db, RowId
from labjudge.web.errors import status_of
from labjudge.web.pages.access import SignedIn
from labjudge.web.pages.rendering import language_of, redirect, render
from labjudge.web.pages.staff.forms import Refused, SentForm
from labjudge.web.pages.staff.visit import PREFIX, ChosenGroup, PageNumber, StaffVisit, page_of

router = APIRouter()

_NEW = "/courses/{course}/assignments/{slug}/appeal"
_ONE = "/appeals/{appeal_id}"


@router.get(PREFIX + "/appeals")
def staff_appeals_page(
    visit: StaffVisit,
    group: ChosenGroup = "",
    assignment: str = "",
    state: AppealState | Literal["all"] = AppealState.OPEN,
    page: PageNumber = 1,
) -> Response:
    only = AppealFilter(assignment or None, lab_group=group or None, state=None if state == "all" else state)
    assignments = visit.assignments()
    return visit.render(
        "appeals.html",
        "appeals",
        appeals=appeals.list_appeals(*visit.in_course, only, page_of(page, 50)),
        only=only,
        assignments=assignments,
        titles={each.slug: each.title for each in assignments},
        groups=visit.lab_groups(),
    )


@router.get("/courses/{course}/appeals")
def own_appeals_page(request: Request, db: Db, actor: SignedIn, course: str) -> Response:
    return render(
        request,
        "appeals.html",
        course=get_course(db, actor, course),
        appeals=appeals.list_appeals(db, actor, course, AppealFilter(user=actor.login), EVERYTHING).items[::-1],
        titles=_titles(request, db, actor, course),
    )


@router.get(_NEW)
def new_appeal_page(
    request: Request,
    db: Db,
    actor: SignedIn,
    course: str,
    slug: str,
    submission: Annotated[int | None, Query(ge=1, le=MAX_ID)] = None,
) -> Response:
    return _new_appeal(request, db, actor, course, slug, submission, None)


@router.post(_NEW)
def make_appeal(request: Request, db: Db, actor: SignedIn, course: str, slug: str, form: SentForm) -> Response:
    submission = form.whole_number("submission", "appeal_page.submission")
    try:
        appeal = appeals.open_appeal(db, actor, course, slug, form.text("text"), submission)
    except (Forbidden, NotFound):
        raise
    except Refusal as refusal:
        return _new_appeal(request, db, actor, course, slug, submission, Refused(request.scope["path"], refusal, form))
    return redirect(request, f"/appeals/{appeal.id}", say("appeal_page.sent"))


@router.get(_ONE)
def appeal_page(request: Request, db: Db, actor: SignedIn, appeal_id: RowId) -> Response:
    return _appeal(request, db, actor, appeal_id, None)


@router.post(_ONE)
def reply_to_appeal_form(request: Request, db: Db, actor: SignedIn, appeal_id: RowId, form: SentForm) -> Response:
    """Staff are led back to those that still wait."""
    send = appeals.close_appeal if form.ticked("close") else appeals.reply
    try:
        appeal = send(db, actor, appeal_id, form.text("text"), form.whole_number("last_read", "appeal_page.message"))
    except Refusal as refusal:
        return _appeal(request, db, actor, appeal_id, Refused(request.scope["path"], refusal, form))
    if appeal.user == actor.login:
        return redirect(request, f"/appeals/{appeal.id}", say("appeal_page.sent"))
    done = say("appeal_page.closed" if form.ticked("close") else "appeal_page.answered", id=appeal.id)
    return redirect(request, PREFIX.format(course=appeal.course) + "/appeals", done)


def _new_appeal(
    request: Request, db: Db, actor: Actor, course: str, slug: str, submission: int | None, refused: Refused | None
) -> Response:
    assignment = get_assignment(db, actor, course, slug, language_of(request))
    return render(
        request,
        "new_appeal.html",
        status_code=status_of(refused.refusal) if refused else 200,
        course=get_course(db, actor, course),
        assignment=assignment,
        submission=submission,
        appeals=appeals.list_appeals(db, actor, course, AppealFilter(slug, actor.login), EVERYTHING).items[::-1],
        titles={assignment.slug: assignment.title},
        refused=refused,
    )


def _appeal(request: Request, db: Db, actor: Actor, appeal_id: int, refused: Refused | None) -> Response:
    appeal = appeals.get_appeal(db, actor, appeal_id)
    return render(
        request,
        "appeal.html",
        status_code=status_of(refused.refusal) if refused else 200,
        course=get_course(db, actor, appeal.course),
        tab="appeals",
        appeal=appeal,
        titles=_titles(request, db, actor, appeal.course),
        refused=refused,
    )


def _titles(request: Request, db: Db, actor: Actor, course: str) -> dict[str, str]:
    """Of the assignments that the reader can see, by their short names."""
    return {
        each.slug: each.title for each in list_assignments(db, actor, course, EVERYTHING, language_of(request)).items
    }
