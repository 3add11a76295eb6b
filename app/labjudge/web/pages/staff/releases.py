"""Releasing an assignment's withheld results."""

from functools import partial

from fastapi import APIRouter, Response

from labjudge.domain.messages import Message, say
from labjudge.services.assignments.releases import release_results, still_working, warning_about
from labjudge.web.pages.staff.confirming import change_or_ask
from labjudge.web.pages.staff.forms import SentForm
from labjudge.web.pages.staff.visit import PREFIX, StaffVisit, Visit

router = APIRouter(prefix=PREFIX + "/assignments/{slug}")


@router.post("/release")
def release(visit: StaffVisit, slug: str, form: SentForm) -> Response:
    page = f"/assignments/{slug}"
    warning = release_warning(visit, slug) if visit.assignment(slug).withheld else None
    question = change_or_ask(visit, form, partial(release_results, *visit.in_course, slug), page, warning)
    return question or visit.go_to(page, say("withheld_page.released"))


def release_warning(visit: Visit, slug: str) -> Message:
    """Of a release at this moment, which cannot be taken back from whoever has looked."""
    working = still_working(*visit.in_course, slug)
    return say("withheld_page.releasing", others=warning_about(working) if working else "")
