"""Reading submissions: one with its report, its source, and a student's history."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import Any

from sqlalchemy import bindparam, select
from sqlalchemy.orm import aliased

from labjudge.db import queue
from labjudge.db.database import Db
from labjudge.db.tables.base import MAX_ID
from labjudge.db.tables.courses import Assignment, Course
from labjudge.db.tables.people import User
from labjudge.db.tables.submissions import Run, RunExplanation, Submission, Upload
from labjudge.db.tables.versions import ProblemVersion
from labjudge.domain.bounded import TooCostly, bounded
from labjudge.domain.errors import NotFound
from labjudge.domain.messages import Lang
from labjudge.domain.samples import of_samples
from labjudge.domain.verdicts import Verdict
from labjudge.domain.views import Feedback, ReportView, view
from labjudge.languages.source import Source
from labjudge.services.access import (
    Actor,
    may_read,
    member_assignment,
    membership,
    readable_submission,
    require_staff,
)
from labjudge.services.names import lookup_key
from labjudge.services.paging import FIRST_PAGE, Page, Paging
from labjudge.services.standings.counting import Rules, Sent
from labjudge.services.standings.standings import Standing, standing_of
from labjudge.services.standings.withholding import failed_in_sight, holds_attempt, shown_runs, withheld_from
from labjudge.services.submissions.sources import stored_upload


@dataclass(frozen=True, slots=True)
class SubmissionSummary:
    id: int
    course: str
    assignment: str
    user: str
    name: str
    uploaded_by: str | None
    filename: str
    language: str
    size: int
    created_at: datetime
    trial: bool
    status: queue.Status
    verdict: Verdict | None
    score: float | None
    """Before any penalty. A trial run has none."""
    late: bool
    """This and the next three are filled in once it is graded."""
    penalty: float
    """In percent."""
    points: float | None
    """After the penalty."""
    counts: bool
    uses_attempt: bool
    max_score: float | None
    """Of the version that graded it."""
    outdated: bool
    """It was graded on another version, or other settings, than new uploads get."""
    withdrawal_reason: str | None
    """None unless staff withdrew it. Then it has no points and uses no attempt."""
    withheld: bool
    """Its results are withheld from the caller: `verdict` is that of the samples, and it has no score."""


@dataclass(frozen=True, slots=True)
class SubmissionView(SubmissionSummary):
    progress: queue.Progress | None
    """None once it is done."""
    version: str | None
    """The digest of the problem version that it was judged on."""
    report: ReportView | None
    """There as soon as the tests have run; its diagnosis and counterexample come by the time it is done."""


@dataclass(frozen=True, slots=True)
class SourceFile:
    filename: str
    language: str
    content: bytes


# Columns and not objects, built once: a whole class polls this.
_uploader = aliased(User)
_CHOOSING_SECONDS = 2
_FACTS = (
    select(
        *(Submission.id, Submission.assignment_id, Submission.user_id, Submission.filename, Submission.language),
        *(Submission.size, Submission.created_at, Submission.trial, Submission.run_id, Submission.verdict),
        *(Submission.score, queue.STATUS, Assignment.course_id, Assignment.slug, Course.slug.label("course")),
        *(User.login, User.name, _uploader.login.label("uploader")),
        *(Submission.withdrawn, Submission.withdrawal_reason, Submission.points_use_attempt),
        *(Run.max_score, Run.version_digest, Run.problem_settings),
        *(Assignment.version_digest.label("published"), Assignment.problem_settings.label("settings_in_force")),
        *(Assignment.results_at, Assignment.results_on_hold),
    )
    .join_from(Submission, Assignment)
    .join(Course, Course.id == Assignment.course_id)
    .join(User, User.id == Submission.user_id)
    .outerjoin(_uploader, _uploader.id == Submission.uploader_id)
    .outerjoin(Run, Run.id == Submission.run_id)
)
_FACTS_OF_ONE = _FACTS.where(Submission.id == bindparam("id"))


def get_submission(db: Db, actor: Actor, submission_id: int, lang: Lang = "en") -> SubmissionView:
    """A student's report is cut to the assignment's level of feedback, and to the samples while it is withheld."""
    row = db.connection().execute(_FACTS_OF_ONE, {"id": submission_id}).first() if 0 < submission_id <= MAX_ID else None
    if row is None or not may_read(actor, row.course_id, row.user_id):
        raise NotFound("access.no_submission", id=submission_id)
    if _is_withheld(actor, row):
        return _withheld_view(db, actor, row, lang)
    progress = None if row.status is queue.Status.DONE else queue.progress(db, row.id)
    if row.run_id is None:
        return SubmissionView(**_summary(row, None, Standing()), progress=progress, version=None, report=None)
    assignment = db.get_one(Assignment, row.assignment_id)
    version, report, explanation = db.execute(
        select(Run.version_digest, Run.report, RunExplanation.explanation)
        .outerjoin(RunExplanation, RunExplanation.run_id == Run.id)
        .where(Run.id == row.run_id)
    ).one()
    feedback = Feedback.STAFF if actor.is_staff(row.course_id) else assignment.feedback
    if explanation and not assignment.line_to_change:
        explanation = explanation.without_line_to_change()
    summary = _summary(row, Rules.of(assignment), standing_of(db, actor, assignment, row.user_id))
    return SubmissionView(
        **summary, progress=progress, version=version, report=view(report, explanation, feedback, lang)
    )


def get_source(db: Db, actor: Actor, submission_id: int) -> SourceFile:
    """The bytes as uploaded."""
    submission = readable_submission(db, actor, submission_id)
    return SourceFile(submission.filename, submission.language, db.get_one(Upload, submission.id).content)


def get_program(db: Db, actor: Actor, submission_id: int) -> Source:
    """The upload as the judge read it: a rejudge on another version may have chosen other files from it."""
    submission = readable_submission(db, actor, submission_id)
    upload = stored_upload(db, submission.id)
    graded_on = select(ProblemVersion.shapes).join(Run, Run.version_digest == ProblemVersion.digest)
    shapes = db.scalar(graded_on.where(Run.id == submission.run_id))
    if shapes is not None and upload.chosen and upload.chosen.shapes != shapes:
        with suppress(TooCostly):
            return bounded(partial(upload.source_for, shapes), _CHOOSING_SECONDS)
    return upload.source()


def list_submissions(
    db: Db, actor: Actor, course: str, slug: str, paging: Paging = FIRST_PAGE, *, login: str | None = None
) -> Page[SubmissionSummary]:
    """The caller's own, or for staff anyone's; newest first, with trial runs."""
    assignment = member_assignment(db, actor, course, slug)
    user_id = actor.id
    if login and lookup_key(login) != actor.login:
        require_staff(actor, assignment.course_id)
        user_id = membership(db, actor, assignment.course, login).user_id
    own = _FACTS.where(Submission.assignment_id == assignment.id, Submission.user_id == user_id)
    rows, total = paging.fetch(db, own.order_by(Submission.created_at.desc(), Submission.id.desc()))
    rules, standing = Rules.of(assignment), standing_of(db, actor, assignment, user_id)
    withheld = [row.id for row in rows if _is_withheld(actor, row)]
    runs = shown_runs(db, Submission.id.in_(withheld), with_reports=True) if withheld else {}
    summaries = [
        _withheld_summary(row, runs.get(row.id), rules, standing)
        if row.id in withheld
        else _summary(row, rules, standing)
        for row in rows
    ]
    return paging.page([SubmissionSummary(**summary) for summary in summaries], total)


def _is_withheld(actor: Actor, row: Any) -> bool:
    """The row stands in for its assignment, so that a class that waits in the queue does not load that at each poll."""
    return not row.trial and withheld_from(actor, row)


def _withheld_view(db: Db, actor: Actor, row: Any, lang: Lang) -> SubmissionView:
    assignment = db.get_one(Assignment, row.assignment_id)
    run = shown_runs(db, Submission.id == row.id, with_reports=True).get(row.id) if row.run_id else None
    standing = standing_of(db, actor, assignment, row.user_id) if run else Standing()
    summary = _withheld_summary(row, run, Rules.of(assignment), standing)
    progress = None if summary["status"] is queue.Status.DONE else queue.progress(db, row.id)
    return SubmissionView(
        **summary,
        # The count of tests leaps where a limit was exceeded.
        progress=progress and replace(progress, done=0, total=0, explaining=False),
        version=run.version_digest if run else None,
        report=view(of_samples(run.report), None, assignment.feedback, lang) if run else None,
    )


def _withheld_summary(row: Any, run: Run | None, rules: Rules, standing: Standing) -> dict[str, Any]:
    """It is done with its samples' verdict: an explanation or a retry that is under way would tell of a failure."""
    settled = run is not None and not failed_in_sight(run)
    sent = Sent(row.created_at, row.id, None, None)
    weighed = rules.weigh(sent, standing.deadline) if settled and not row.withdrawn else None
    return _upload_facts(row) | {
        "status": queue.Status.DONE if settled else row.status,
        "verdict": of_samples(run.report).verdict if run else None,
        "score": None,
        "late": weighed.late if weighed else False,
        "penalty": weighed.penalty if weighed else 0.0,
        "points": None,
        "counts": False,
        "uses_attempt": not row.withdrawn and holds_attempt(run),
        "max_score": run.max_score if run else None,
        "outdated": False,
        "withheld": True,
    }


def _summary(row: Any, rules: Rules | None, standing: Standing) -> dict[str, Any]:
    sent = Sent(row.created_at, row.id, row.verdict, row.score, row.points_use_attempt)
    handed_in = not row.trial and not row.withdrawn
    weighed = rules.weigh(sent, standing.deadline) if rules and handed_in and row.score is not None else None
    graded_as_now = (row.version_digest, row.problem_settings) == (row.published, row.settings_in_force)
    return _upload_facts(row) | {
        "status": row.status,
        "verdict": row.verdict,
        "score": row.score,
        "late": weighed.late if weighed else False,
        "penalty": weighed.penalty if weighed else 0.0,
        "points": weighed.points if weighed else None,
        "counts": standing.submission == row.id,
        "uses_attempt": handed_in and sent.uses_attempt,
        "max_score": row.max_score,
        "outdated": weighed is not None and not graded_as_now,
        "withheld": False,
    }


def _upload_facts(row: Any) -> dict[str, Any]:
    """Those that owe nothing to grading."""
    return {
        "id": row.id,
        "course": row.course,
        "assignment": row.slug,
        "user": row.login,
        "name": row.name,
        "uploaded_by": row.uploader,
        "filename": row.filename,
        "language": row.language,
        "size": row.size,
        "created_at": row.created_at,
        "trial": row.trial,
        "withdrawal_reason": row.withdrawal_reason,
    }
