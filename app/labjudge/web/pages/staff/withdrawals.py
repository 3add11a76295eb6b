"""Withdrawing a submission from its page, and reinstating it."""

from fastapi import APIRouter, Response

from labjudge.domain.errors import Refusal
from labjudge.domain.messages import say
from labjudge.services.access import staff_submission
from labjudge.services.teaching.withdrawals import reinstate, withdraw
from labjudge.web.dependencies import RowId
from labjudge.web.pages.rendering import redirect
from labjudge.web.pages.staff.confirming import change_or_ask
from labjudge.web.pages.staff.forms import SentForm
from labjudge.web.pages.staff.submission import SubmissionVisit

router = APIRouter()


@router.post("/submissions/{submission_id}/staff/withdrawal")
def save_withdrawal(visit: SubmissionVisit, submission_id: RowId, form: SentForm) -> Response:
    def change() -> None:
        if form.ticked("remove"):
            reinstate(visit.db, visit.actor, submission_id)
        else:
            withdraw(visit.db, visit.actor, submission_id, form.text("reason"))

    submission, page = staff_submission(visit.db, visit.actor, submission_id), f"/submissions/{submission_id}"
    work = f"/students/{submission.user.login}/{submission.assignment.slug}"
    try:
        question = change_or_ask(visit, form, change, back=work)
    except Refusal as refusal:
        return redirect(visit.request, page, refusal.message, "bad")
    done = "staff_withdrawal.reinstated" if form.ticked("remove") else "staff_withdrawal.withdrawn"
    return question or redirect(visit.request, page, say(done))
