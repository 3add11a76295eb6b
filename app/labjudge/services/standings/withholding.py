"""Whether an assignment's results are withheld, and what a student is shown of their submissions meanwhile.

The rule: two students whose programs differ only on secret tests see the same. So what they are shown is never the
truth with parts struck out. It is built from the upload and from `of_samples`, and a new field is missing from it
until someone adds it. `standings_of` and the readers in `submissions` do that for every caller.
"""

from datetime import datetime

from sqlalchemy import ColumnElement, bindparam, select
from sqlalchemy.orm import undefer

from labjudge.db.database import Db
from labjudge.db.tables.base import now
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.submissions import HANDED_IN, Run, Submission
from labjudge.domain.samples import of_samples
from labjudge.domain.verdicts import Verdict
from labjudge.services.access import Actor
from labjudge.services.standings.counting import Tally

_NOW = bindparam("moment", callable_=now, type_=Assignment.results_at.type)
RESULTS_ARE_OUT = ~Assignment.results_on_hold & (Assignment.results_at.is_(None) | (Assignment.results_at <= _NOW))
"""Of an `Assignment` in a query: the opposite of `is_withheld`."""


def withholds(on_hold: bool, results_at: datetime | None) -> bool:
    return on_hold or (results_at is not None and now() < results_at)


def is_withheld(assignment: Assignment) -> bool:
    """From students."""
    return withholds(assignment.results_on_hold, assignment.results_at)


def withheld_from(actor: Actor, assignment: Assignment) -> bool:
    return is_withheld(assignment) and not actor.is_staff(assignment.course_id)


def release_time(assignment: Assignment) -> datetime | None:
    """None if it waits for staff, or if there is nothing to wait for."""
    return None if assignment.results_on_hold else assignment.results_at


def is_due_after_release(assignment: Assignment, deadline: datetime | None) -> bool:
    """Whoever has that deadline could upload in time, knowing their results."""
    release = release_time(assignment)
    return deadline is not None and release is not None and deadline > max(now(), release)


def shown_runs(db: Db, *which: ColumnElement[bool], with_reports: bool = False) -> dict[int, Run]:
    """By the id of each of those submissions that is graded: the run whose samples its author sees.

    That is its first, as a rejudge may take only the submissions that count, or only those with some verdict. If the
    first stopped short of the secret tests, it is the present one.
    """
    query = select(Run, Submission.run_id).join(Submission, Submission.id == Run.submission_id)
    query = query.where(*which, Submission.run_id.is_not(None)).order_by(Run.id)
    shown: dict[int, Run] = {}
    for run, present_id in db.execute(query.options(undefer(Run.report)) if with_reports else query):
        first = shown.setdefault(run.submission_id, run)
        if run.id == present_id and not holds_attempt(first):
            shown[run.submission_id] = run
    return shown


def holds_attempt(run: Run | None) -> bool:
    """Also a format error, or the judge's failure on a secret test: an attempt given back would tell of it."""
    return run is None or not (run.verdict is Verdict.COMPILE_ERROR or failed_in_sight(run))


def failed_in_sight(run: Run) -> bool:
    """The judge failed before any secret test, so the student may be told."""
    return run.verdict is Verdict.JUDGE_ERROR and of_samples(run.report).verdict is Verdict.JUDGE_ERROR


def withheld_tally(db: Db, assignment_id: int, user_id: int) -> Tally:
    own = (Submission.assignment_id == assignment_id, Submission.user_id == user_id, HANDED_IN)
    ids, shown = db.scalars(select(Submission.id).where(*own)).all(), shown_runs(db, *own)
    runs = [shown.get(submission_id) for submission_id in ids]
    return Tally(
        counted=None,
        submissions=len(runs),
        ungraded=len([run for run in runs if run is None or failed_in_sight(run)]),
        attempts=len([run for run in runs if holds_attempt(run)]),
    )
