"""Reviewing: a course's submissions, and what staff can do on the page of one."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Request, Response

from labjudge.db import database
from labjudge.domain.errors import NotFound, Refusal
from labjudge.domain.messages import say
from labjudge.domain.verdicts import Verdict
from labjudge.services.access import Actor, staff_submission
from labjudge.services.paging import Paging
from labjudge.services.submissions.submissions import SubmissionSummary, list_submissions
from labjudge.services.teaching.comments import add_comment, delete_comment
from labjudge.services.teaching.judge_errors import retry_submission
from labjudge.services.teaching.reviews import SubmissionFilter, course_submissions, review_of, set_reviewed
from labjudge.web.dependencies import Db, RowId
from labjudge.web.pages.access import SignedIn
from labjudge.web.pages.rendering import redirect
from labjudge.web.pages.staff.forms import Form, SentForm
from labjudge.web.pages.staff.visit import PREFIX, PageNumber, StaffVisit, Visit, page_of, visit_to

router = APIRouter()

_ONE = "/submissions/{submission_id}/staff"


def _visit_to_its_course(request: Request, db: Db, actor: SignedIn, submission_id: RowId) -> Visit:
    return visit_to(request, db, actor, staff_submission(db, actor, submission_id).assignment.course.slug)


SubmissionVisit = Annotated[Visit, Depends(_visit_to_its_course)]


@router.get(PREFIX + "/submissions")
def submissions_page(
    visit: StaffVisit,
    assignment: str = "",
    group: str = "",
    verdict: Verdict | Literal[""] = "",
    unreviewed: bool = False,
    counted: bool = False,
    page: PageNumber = 1,
) -> Response:
    only = SubmissionFilter(
        assignment or None,
        lab_group=group or None,
        verdict=verdict or None,
        reviewed=False if unreviewed else None,
        counted=counted,
    )
    return visit.render(
        "submissions.html",
        "submissions",
        submissions=course_submissions(*visit.in_course, only, page_of(page, 50)),
        only=only,
        assignments=visit.assignments(),
        groups=visit.lab_groups(),
        verdicts=list(Verdict),
    )


def actions_context(db: database.Db, actor: Actor, submission: SubmissionSummary) -> dict[str, object]:
    """What `staff/submission_actions.html` finds under the name `staff`."""
    review = review_of(db, actor, submission.id)
    try:
        sent = list_submissions(db, actor, submission.course, submission.assignment, login=submission.user).items
    except NotFound:  # an admin's own upload: they are in no course
        return {"review": review, "earlier": None, "in_course": False}
    earlier = (each.id for each in sent if not each.trial and each.created_at < submission.created_at)
    return {"review": review, "earlier": next(earlier, None), "in_course": submission.user != actor.login}


@router.post(_ONE + "/comments")
def save_comment(visit: SubmissionVisit, submission_id: RowId, form: SentForm) -> Response:
    if refused := _comment(visit, submission_id, form):
        return refused
    return redirect(visit.request, f"/submissions/{submission_id}", say("staff_review.commented"))


@router.post(_ONE + "/comments/{comment_id}/delete")
def remove_comment(visit: SubmissionVisit, comment_id: RowId) -> Response:
    submission_id = delete_comment(visit.db, visit.actor, comment_id)
    return redirect(visit.request, f"/submissions/{submission_id}", say("staff.removed"))


@router.post(_ONE + "/review")
def save_review(visit: SubmissionVisit, submission_id: RowId, form: SentForm) -> Response:
    """With `next`, it goes on to another of this assignment that counts and has not been reviewed."""
    if form.text("text").strip() and (refused := _comment(visit, submission_id, form)):
        return refused
    set_reviewed(visit.db, visit.actor, submission_id, not form.ticked("remove"))
    if not form.ticked("next"):
        return redirect(visit.request, f"/submissions/{submission_id}")
    slug = staff_submission(visit.db, visit.actor, submission_id).assignment.slug
    waiting = course_submissions(*visit.in_course, SubmissionFilter(slug, reviewed=False, counted=True), Paging(1))
    if not waiting.items:
        return visit.go_to(f"/assignments/{slug}", say("staff_review.all_reviewed"))
    left = say("staff_review.left", count=waiting.total)
    return redirect(visit.request, f"/submissions/{waiting.items[0].id}", left, "info")


@router.post(_ONE + "/retry")
def retry_judge_error(visit: SubmissionVisit, submission_id: RowId, form: SentForm) -> Response:
    count = retry_submission(visit.db, visit.actor, submission_id)
    back = form.text("back") or f"/submissions/{submission_id}"
    return redirect(visit.request, back, say("staff_operations.retried", count=count))


def _comment(visit: Visit, submission_id: int, form: Form) -> Response | None:
    """Adds it, or answers with a page that says why not and keeps its text."""
    try:
        add_comment(visit.db, visit.actor, submission_id, form.text("text"))
    except Refusal as refusal:
        return visit.refusing(form, refusal).render("comment.html", "submissions", submission_id=submission_id)
    return None
