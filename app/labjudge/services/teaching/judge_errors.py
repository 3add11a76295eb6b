"""Submissions that the judge failed on, and trying them again. They have no score, so no preview is needed."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, select

from labjudge.db import queue
from labjudge.db.database import Db
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.people import User
from labjudge.db.tables.submissions import HANDED_IN, Run, Submission
from labjudge.domain.errors import Conflict
from labjudge.domain.messages import Lang
from labjudge.domain.verdicts import Verdict
from labjudge.services.access import Actor, looked_after, staff_course, staff_submission
from labjudge.services.paging import FIRST_PAGE, Page, Paging
from labjudge.services.teaching.reviews import record_about

FAILED = (Submission.verdict == Verdict.JUDGE_ERROR) & HANDED_IN


@dataclass(frozen=True, slots=True)
class JudgeErrorView:
    submission: int
    assignment: str
    user: str
    name: str
    filename: str
    failed_at: datetime
    worker: str
    failure: str
    retrying: bool


def judge_errors(
    db: Db, actor: Actor, course: str, paging: Paging = FIRST_PAGE, lang: Lang = "en"
) -> Page[JudgeErrorView]:
    """Newest first, without trial runs or withdrawn submissions."""
    course_id = staff_course(db, actor, course).id
    rows, total = paging.fetch(
        db,
        select(Submission.id, Assignment.slug, User.login, User.name, Submission.filename, queue.STATUS)
        .add_columns(Run.created_at, Run.worker, Run.report)
        .join(Submission.assignment)
        .join(Submission.user)
        .join(Run, Run.id == Submission.run_id)
        .where(FAILED, Assignment.course_id == course_id, looked_after(actor, course_id, User.id))
        .order_by(Submission.id.desc()),
    )
    items = [
        JudgeErrorView(
            submission=row.id,
            assignment=row.slug,
            user=row.login,
            name=row.name,
            filename=row.filename,
            failed_at=row.created_at,
            worker=row.worker,
            failure=(row.report.failure or Verdict.JUDGE_ERROR.label).render(lang),
            retrying=row.status is not queue.Status.DONE,
        )
        for row in rows
    ]
    return paging.page(items, total)


def retry_submission(db: Db, actor: Actor, submission_id: int) -> int:
    """Returns 1, or 0 if it is being tried already."""
    submission = staff_submission(db, actor, submission_id)
    if submission.verdict is not Verdict.JUDGE_ERROR:
        raise Conflict("operations.not_a_judge_error", id=submission.id)
    return _retry(db, actor, Submission.id == submission.id)


def retry_judge_errors(db: Db, actor: Actor, course: str) -> int:
    """Returns how many were put back in the queue."""
    course_id = staff_course(db, actor, course).id
    assignments = select(Assignment.id).where(Assignment.course_id == course_id)
    theirs = Submission.assignment_id.in_(assignments) & looked_after(actor, course_id, Submission.user_id)
    return _retry(db, actor, FAILED & theirs)


def _retry(db: Db, actor: Actor, which: ColumnElement[bool]) -> int:
    chosen = select(Submission).where(which, Submission.verdict == Verdict.JUDGE_ERROR).order_by(Submission.id)
    with db.writing():
        # Locked first and read second, so as to see the jobs of whoever pressed the same button a moment earlier.
        db.execute(chosen.with_for_update(key_share=True))
        failed = db.scalars(chosen.where(queue.STATUS == queue.Status.DONE)).all()
        for submission in failed:
            queue.enqueue_retry(db, submission)
            record_about(db, actor, "submission.retried", submission)
    return len(failed)
