"""Handing in the file of a trial run, which is done once for each."""

from datetime import datetime

from sqlalchemy import select

from labjudge.db.database import Db
from labjudge.db.tables.submissions import Submission
from labjudge.services.access import Actor, readable_submission
from labjudge.services.submissions.submissions import get_source
from labjudge.services.submissions.submitting import Receipt, submit

_KEY = "trial run {}"


def hand_in_trial(db: Db, actor: Actor, trial_id: int, received_at: datetime | None = None) -> Receipt:
    """As if the caller had uploaded the file again. A repeat gets the first receipt."""
    assignment, file = readable_submission(db, actor, trial_id).assignment, get_source(db, actor, trial_id)
    where, key = (assignment.course.slug, assignment.slug), _KEY.format(trial_id)
    return submit(db, actor, *where, file.filename, file.content, idempotency_key=key, received_at=received_at)


def handed_in_as(db: Db, actor: Actor, trial_id: int) -> int | None:
    """The submission that the caller has made of that trial run."""
    return db.scalar(select(Submission.id).filter_by(uploader_id=actor.id, idempotency_key=_KEY.format(trial_id)))
