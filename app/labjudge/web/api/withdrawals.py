"""Withdrawing a submission, for staff."""

from fastapi import APIRouter

from labjudge.services.submissions.submissions import SubmissionView, get_submission
from labjudge.services.teaching import withdrawals
from labjudge.web.api.shapes import Body
from labjudge.web.dependencies import Caller, Db, Language, RowId

router = APIRouter(prefix="/api/v1/submissions/{id}/withdrawal", tags=["reviews"])


class NewWithdrawal(Body):
    reason: str
    """The student reads it."""


@router.put("")
def withdraw_submission(db: Db, actor: Caller, id: RowId, body: NewWithdrawal, lang: Language) -> SubmissionView:
    """It is kept, but uses no attempt and is in no score."""
    withdrawals.withdraw(db, actor, id, body.reason)
    return get_submission(db, actor, id, lang)


@router.delete("")
def reinstate_submission(db: Db, actor: Caller, id: RowId, lang: Language) -> SubmissionView:
    withdrawals.reinstate(db, actor, id)
    return get_submission(db, actor, id, lang)
