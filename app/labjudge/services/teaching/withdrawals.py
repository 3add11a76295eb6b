"""Taking a submission out of the count, and putting it back. It stays where its author and staff can read it."""

from labjudge.db.database import Db
from labjudge.db.tables.submissions import Submission
from labjudge.domain.errors import Conflict, Refusal
from labjudge.services.access import Actor, staff_submission
from labjudge.services.names import clean_note
from labjudge.services.teaching.reviews import record_about


def withdraw(db: Db, actor: Actor, submission_id: int, reason: str) -> None:
    """It then uses no attempt and is in no score. The student reads the reason."""
    submission = staff_submission(db, actor, submission_id)
    if submission.trial:
        raise Conflict("withdrawals.trial", id=submission.id)
    if not (reason := clean_note(reason, "reason")):
        raise Refusal("withdrawals.no_reason")
    with db.writing():
        db.refresh(submission, with_for_update={"key_share": True, "of": Submission})
        if reason != submission.withdrawal_reason:
            submission.withdrawn, submission.withdrawal_reason = True, reason
            record_about(db, actor, "submission.withdrawn", submission, reason=reason)


def reinstate(db: Db, actor: Actor, submission_id: int) -> None:
    """Even if that takes the student past their limit of attempts."""
    submission = staff_submission(db, actor, submission_id)
    with db.writing():
        db.refresh(submission, with_for_update={"key_share": True, "of": Submission})
        if submission.withdrawn:
            submission.withdrawn, submission.withdrawal_reason = False, None
            record_about(db, actor, "submission.reinstated", submission)
