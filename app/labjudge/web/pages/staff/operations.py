"""The workers, the queue, and the submissions that the judge failed on."""

from fastapi import APIRouter, Response

from labjudge.domain.messages import say
from labjudge.services.site.operations import operations
from labjudge.services.teaching.judge_errors import judge_errors, retry_judge_errors
from labjudge.web.pages.staff.visit import PREFIX, PageNumber, StaffVisit, page_of

router = APIRouter(prefix=PREFIX + "/queue")


@router.get("")
def queue_page(visit: StaffVisit, page: PageNumber = 1) -> Response:
    failures = judge_errors(*visit.in_course, page_of(page, 50), visit.lang)
    return visit.render("queue.html", "queue", state=operations(visit.db, visit.actor), failures=failures)


@router.get("/state")
def queue_state(visit: StaffVisit) -> Response:
    return visit.render("queue_state.html", "queue", state=operations(visit.db, visit.actor))


@router.post("/retry")
def retry_every_judge_error(visit: StaffVisit) -> Response:
    return visit.go_to("/queue", say("staff_operations.retried", count=retry_judge_errors(*visit.in_course)))
