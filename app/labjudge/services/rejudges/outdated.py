"""Submissions whose score comes from another version, or other settings, than new uploads get."""

from dataclasses import dataclass

from sqlalchemy import select

from labjudge.db.database import Db
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.people import User
from labjudge.db.tables.submissions import HANDED_IN, Run, Submission
from labjudge.services.access import Actor, looked_after, staff_course
from labjudge.services.paging import FIRST_PAGE, Page, Paging


@dataclass(frozen=True, slots=True)
class OutdatedSubmission:
    submission: int
    assignment: str
    user: str
    name: str
    version: str
    """The digest of the one that it was graded on."""


def outdated_submissions(db: Db, actor: Actor, course: str, paging: Paging = FIRST_PAGE) -> Page[OutdatedSubmission]:
    """Newest first. A rejudge brings them into line."""
    course_id = staff_course(db, actor, course).id
    # Settings are compared as text first, which is quick, and then as values, as their order may differ.
    differs = (Run.version_digest != Assignment.version_digest) | (Run.problem_settings != Assignment.problem_settings)
    rows = db.execute(
        select(Submission.id, Assignment.slug, User.login, User.name, Run.version_digest, Run.problem_settings)
        .add_columns(Assignment.version_digest.label("published"), Assignment.problem_settings.label("in_force"))
        .join(Submission.assignment)
        .join(Submission.user)
        .join(Run, Run.id == Submission.run_id)
        .where(Assignment.course_id == course_id, looked_after(actor, course_id, Submission.user_id), HANDED_IN)
        .where(Submission.score.is_not(None), differs)
        .order_by(Submission.id.desc())
    )
    return paging.of(
        [
            OutdatedSubmission(row.id, row.slug, row.login, row.name, row.version_digest)
            for row in rows
            if (row.version_digest, row.problem_settings) != (row.published, row.in_force)
        ]
    )
