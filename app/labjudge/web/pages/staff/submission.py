"""Reviewing: a course's submissions, and what staff can do on the page of one."""

from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Request, Response

from labjudge.db import database
from labjudge.domain.errors import NotFound, Refusal
from labjudge.domain.messages import say
from labjudge.domain.verdicts import Verdict
from labjudge.services.access import Actor, staff_submission
from labjudge.services.assignments.assignments import assignment_of_submission
from labjudge.services.courses.people import get_person, lab_groups
from labjudge.services.names import shown
from labjudge.services.paging import EVERYTHING
from labjudge.services.submissions.submissions import SubmissionSummary, list_submissions
from labjudge.services.teaching.comments import add_comment, delete_comment
from labjudge.services.teaching.judge_errors import retry_submission
from labjudge.services.teaching.reviews import SubmissionFilter, course_submissions, review_of, set_reviewed
from labjudge.web.dependencies import Db, RowId
from labjudge.web.pages.access import SignedIn
from labjudge.web.pages.rendering import redirect
from labjudge.web.pages.staff.forms import Form, SentForm
from labjudge.web.pages.staff.ordering import alphabetical
from labjudge.web.pages.staff.visit import PREFIX, ChosenGroup, PageNumber, StaffVisit, Visit, page_of, visit_to

router = APIRouter()

_ONE = "/submissions/{submission_id}/staff"


def _visit_to_its_course(request: Request, db: Db, actor: SignedIn, submission_id: RowId) -> Visit:
    return visit_to(request, db, actor, staff_submission(db, actor, submission_id).assignment.course.slug)


SubmissionVisit = Annotated[Visit, Depends(_visit_to_its_course)]


@router.get(PREFIX + "/submissions")
def submissions_page(
    visit: StaffVisit,
    assignment: str = "",
    group: ChosenGroup = "",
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


def actions_context(
    db: database.Db, actor: Actor, submission: SubmissionSummary, group: str | None
) -> dict[str, object]:
    """What `staff/submission_actions.html` finds under the name `staff`. By default `group` is the author's."""
    context = {
        "review": review_of(db, actor, submission.id),
        "groups": sorted(lab_groups(db, actor, submission.course), key=alphabetical),
    }
    try:
        sent = list_submissions(db, actor, submission.course, submission.assignment, login=submission.user).items
    except NotFound:  # an admin's own upload: they are in no course
        return {**context, "group": group, "earlier": None, "in_course": False}
    earlier = (each.id for each in sent if not each.trial and each.created_at < submission.created_at)
    if group is None and submission.user != actor.login:
        group = get_person(db, actor, submission.course, submission.user).lab_group
    return {**context, "group": group, "earlier": next(earlier, None), "in_course": submission.user != actor.login}


@router.post(_ONE + "/comments")
def save_comment(visit: SubmissionVisit, submission_id: RowId, form: SentForm) -> Response:
    if refused := _comment(visit, submission_id, form):
        return refused
    return redirect(visit.request, _page_of_review(submission_id, form), say("staff_review.commented"))


@router.post(_ONE + "/comments/{comment_id}/delete")
def remove_comment(visit: SubmissionVisit, comment_id: RowId) -> Response:
    submission_id = delete_comment(visit.db, visit.actor, comment_id)
    return redirect(visit.request, f"/submissions/{submission_id}", say("staff.removed"))


@router.post(_ONE + "/review")
def save_review(visit: SubmissionVisit, submission_id: RowId, form: SentForm) -> Response:
    """With `next` it goes on to another submission, and with `skip` it does only that."""
    if form.ticked("skip"):
        return _open_the_next(visit, submission_id, form)
    before = review_of(visit.db, visit.actor, submission_id)
    if form.text("text").strip() and (refused := _comment(visit, submission_id, form)):
        return refused
    set_reviewed(visit.db, visit.actor, submission_id, not form.ticked("remove"))
    if not form.ticked("next"):
        return redirect(visit.request, _page_of_review(submission_id, form))
    overtaken = before.reviewed and before.reviewer != visit.actor.login and not form.ticked("was_reviewed")
    return _open_the_next(visit, submission_id, form, before.reviewer if overtaken else None)


def _open_the_next(visit: Visit, submission_id: int, form: Form, overtaken_by: str | None = None) -> Response:
    """Of those that count and are not reviewed, in this assignment and the chosen lab group.

    It goes on down the list and only then back to its top, so what was skipped comes last.
    """
    slug, group = staff_submission(visit.db, visit.actor, submission_id).assignment.slug, form.text("group")
    only = SubmissionFilter(slug, lab_group=group or None, reviewed=False, counted=True)
    waiting = [each.id for each in course_submissions(*visit.in_course, only, EVERYTHING).items]
    where = say("staff_review.in_group", group=shown(group)) if group else say("staff_review.in_assignment")
    if not waiting:
        return visit.go_to(f"/assignments/{slug}", say("staff_review.all_reviewed", where=where))
    page = _page_of_review(next((each for each in waiting if each < submission_id), waiting[0]), form)
    left = say("staff_review.left", count=len(waiting), where=where)
    if overtaken_by:
        warning = say("staff_review.overtaken", id=submission_id, login=overtaken_by, left=left)
        return redirect(visit.request, page, warning, "warn")
    return redirect(visit.request, page, left, "info")


def _page_of_review(submission_id: int, form: Form) -> str:
    """It remembers the lab group that was chosen, also if that is all of them."""
    query = "?" + urlencode({"group": form.text("group")}) if "group" in form.fields else ""
    return f"/submissions/{submission_id}{query}"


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
        assignment = assignment_of_submission(visit.db, visit.actor, submission_id, visit.lang)
        return visit.refusing(form, refusal).render(
            "comment.html", "submissions", submission_id=submission_id, assignment=assignment
        )
    return None
