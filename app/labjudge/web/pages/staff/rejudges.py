"""Starting a rejudge, watching it, and deciding on it."""

from typing import Literal

from fastapi import APIRouter, Response

from labjudge.db.tables.rejudges import Outcome
from labjudge.domain.errors import Conflict, NotFound, Refusal
from labjudge.domain.messages import say
from labjudge.domain.verdicts import Verdict
from labjudge.services.courses.people import list_people
from labjudge.services.paging import EVERYTHING
from labjudge.services.rejudges.deciding import apply_rejudge, discard_rejudge, undo_rejudge
from labjudge.services.rejudges.outdated import OutdatedSubmission, outdated_submissions
from labjudge.services.rejudges.preview import (
    RejudgeStatus,
    RejudgeView,
    list_rejudges,
    read_rejudge,
    rejudged_submissions,
)
from labjudge.services.rejudges.starting import RejudgeFilter, start_rejudge
from labjudge.web.dependencies import RowId
from labjudge.web.pages.staff.forms import SentForm
from labjudge.web.pages.staff.visit import PREFIX, PageNumber, StaffVisit, Visit, page_of

router = APIRouter(prefix=PREFIX + "/rejudges")

_DECISIONS = {"apply": apply_rejudge, "discard": discard_rejudge, "undo": undo_rejudge}


@router.get("")
def rejudges_page(visit: StaffVisit, assignment: str = "", page: PageNumber = 1) -> Response:
    return visit.render(
        "rejudges.html",
        "rejudges",
        rejudges=list_rejudges(*visit.in_course, page_of(page, 30)),
        assignments=visit.assignments(),
        assignment=assignment,
        logins=[person.login for person in list_people(*visit.in_course, EVERYTHING).items],
        verdicts=list(Verdict),
    )


@router.post("")
def begin_rejudge(visit: StaffVisit, form: SentForm) -> Response:
    try:
        chosen = RejudgeFilter(
            assignment=form.text("assignment") or None,
            user=form.text("user").strip() or None,
            verdict=form.choice("verdict", "staff.verdict", Verdict) if form.text("verdict") else None,
            only_counted=form.ticked("only_counted"),
            version=form.text("version") or None,
        )
        return visit.go_to(f"/rejudges/{start_rejudge(*visit.in_course, chosen)}")
    except Refusal as refusal:
        return rejudges_page(visit.refusing(form, refusal))


@router.get("/{rejudge_id}")
def rejudge_page(visit: StaffVisit, rejudge_id: RowId, page: PageNumber = 1) -> Response:
    rejudge = _read(visit, rejudge_id)
    changed, failed = (
        rejudged_submissions(visit.db, visit.actor, rejudge_id, page_of(number), outcome, visit.lang)
        for outcome, number in ((Outcome.CHANGED, page), (Outcome.ERROR, 1))
    )
    outdated = _left_outdated(visit, rejudge)
    return visit.render("rejudge.html", "rejudges", rejudge=rejudge, changed=changed, failed=failed, outdated=outdated)


@router.get("/{rejudge_id}/progress")
def rejudge_progress(visit: StaffVisit, rejudge_id: RowId) -> Response:
    """Polled by the page, which is loaded again when the rejudge ends."""
    rejudge = _read(visit, rejudge_id)
    if rejudge.status is not RejudgeStatus.RUNNING:
        return Response(headers={"HX-Refresh": "true"})
    return visit.render("rejudge_progress.html", "rejudges", rejudge=rejudge)


@router.post("/{rejudge_id}/{decision}")
def decide_on_rejudge(visit: StaffVisit, rejudge_id: RowId, decision: Literal["apply", "discard", "undo"]) -> Response:
    _read(visit, rejudge_id)
    try:
        _DECISIONS[decision](visit.db, visit.actor, rejudge_id)
    except Conflict as refusal:
        return visit.go_to(f"/rejudges/{rejudge_id}", refusal.message, "bad")
    if decision != "discard" and _left_outdated(visit, _read(visit, rejudge_id)):
        return visit.go_to(f"/rejudges/{rejudge_id}", say(f"staff_rejudge.after_{decision}_outdated"), "warn")
    return visit.go_to(f"/rejudges/{rejudge_id}", say(f"staff_rejudge.after_{decision}"))


def _left_outdated(visit: Visit, rejudge: RejudgeView) -> list[OutdatedSubmission]:
    """In its assignments, once it has been decided on."""
    if rejudge.status in (RejudgeStatus.RUNNING, RejudgeStatus.DONE):
        return []
    outdated = outdated_submissions(*visit.in_course, EVERYTHING).items
    return [each for each in outdated if rejudge.filters.assignment in (None, each.assignment)]


def _read(visit: Visit, rejudge_id: int) -> RejudgeView:
    rejudge = read_rejudge(visit.db, visit.actor, rejudge_id, visit.lang)
    if rejudge.course != visit.course.slug:
        raise NotFound("rejudge.not_found", id=rejudge_id)
    return rejudge
