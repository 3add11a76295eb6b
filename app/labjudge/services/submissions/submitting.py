"""Taking an upload. It is committed together with its job before anyone is told that it was taken."""

import hashlib
import math
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from sqlalchemy import bindparam, func, select

from labjudge.db import queue
from labjudge.db.database import Db
from labjudge.db.failures import require_room
from labjudge.db.tables.base import now
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.people import User
from labjudge.db.tables.submissions import Submission, Upload
from labjudge.domain.bounded import bounded
from labjudge.domain.encodings import Encodings, code_page_of_programs
from labjudge.domain.errors import Conflict, Refusal, Throttled
from labjudge.languages.registry import LANGUAGES
from labjudge.languages.uploads import read_upload
from labjudge.languages.uploads.stored import Chosen
from labjudge.services import audit
from labjudge.services.access import Actor, member_assignment, membership, require_not_archived, staff_assignment
from labjudge.services.names import clean_line
from labjudge.services.standings.standings import standing_of, why_closed
from labjudge.services.submissions.submissions import get_submission
from labjudge.services.times import to_utc

READING_SECONDS = 10

_MINUTE = timedelta(minutes=1)
_NTH_LATEST = (
    select(Submission.created_at)
    .where(Submission.user_id == bindparam("user"), Submission.created_at > bindparam("since"))
    .order_by(Submission.created_at.desc())
    .offset(bindparam("skipped"))
    .limit(1)
)
_LAST_OTHER = (
    select(func.max(Submission.id))
    .filter_by(assignment_id=bindparam("assignment"), user_id=bindparam("user"), trial=bindparam("trial"))
    .where((Submission.sha256 != bindparam("sha256")) | Submission.withdrawn)
)
_WITH_KEY = select(Submission).where(
    Submission.uploader_id == bindparam("uploader"), Submission.idempotency_key == bindparam("key")
)


@dataclass(frozen=True, slots=True)
class Receipt:
    id: int
    status: queue.Status


def submit(
    db: Db,
    actor: Actor,
    course: str,
    slug: str,
    filename: str,
    content: bytes,
    *,
    trial: bool = False,
    idempotency_key: str | None = None,
    received_at: datetime | None = None,
) -> Receipt:
    """`received_at` is when the last byte arrived, so that waiting in a busy server makes nobody late.

    A trial runs on the samples alone and uses no attempt. Staff are bound by no deadline or limit.
    """
    assert actor.id is not None
    at = received_at or now()
    assignment = member_assignment(db, actor, course, slug)
    require_not_archived(assignment.course)
    submission = _prepared(db, actor, assignment, actor.id, filename, content, idempotency_key)
    submission.trial, submission.created_at = trial, at
    student = not actor.is_staff(assignment.course_id)
    bound = student and not trial and (assignment.attempt_limit is not None or not assignment.accept_late)
    with db.writing():
        if earlier := _first_sent(db, actor, submission):
            return earlier
        if student:
            _refuse_a_flood(db, actor.id)
        if bound and (closed := why_closed(assignment, standing_of(db, actor, assignment, actor.id), at)):
            raise Conflict(closed)
        return _store(db, submission)


def submit_for(
    db: Db,
    actor: Actor,
    course: str,
    slug: str,
    login: str,
    filename: str,
    content: bytes,
    *,
    submitted_at: datetime | None = None,
    idempotency_key: str | None = None,
) -> Receipt:
    """On a student's behalf, past any deadline or limit. `submitted_at` is when they handed it in some other way."""
    assignment = staff_assignment(db, actor, course, slug)
    user_id = membership(db, actor, assignment.course, login).user_id
    at = to_utc(submitted_at, assignment.course.time_zone) if submitted_at else now()
    if at > now():
        raise Refusal("submissions.in_the_future")
    submission = _prepared(db, actor, assignment, user_id, filename, content, idempotency_key)
    submission.trial, submission.created_at = False, at
    with db.writing():
        if earlier := _first_sent(db, actor, submission):
            return earlier
        receipt = _store(db, submission)
        audit.record(
            db, actor, "submission.uploaded", assignment.course_id,
            assignment_id=assignment.id, user_id=user_id, submission=receipt.id, submitted_at=at,
        )  # fmt: skip
        return receipt


def last_other_upload(db: Db, actor: Actor, course: str, slug: str, content: bytes, *, trial: bool) -> int | None:
    """The caller's latest that was another file, or is withdrawn. To send this file after it is no mere repeat."""
    whose = {"assignment": member_assignment(db, actor, course, slug).id, "user": actor.id, "trial": trial}
    return db.connection().scalar(_LAST_OTHER, whose | {"sha256": hashlib.sha256(content).hexdigest()})


def _prepared(
    db: Db, actor: Actor, assignment: Assignment, user_id: int, filename: str, content: bytes, key: str | None
) -> Submission:
    languages = assignment.languages or tuple(LANGUAGES)
    encodings = Encodings(code_page_of_programs())
    shapes = assignment.version.shapes
    source = bounded(
        partial(read_upload, filename, content, languages, encodings, shapes), READING_SECONDS, urgent=True
    )
    require_room(db.database.engine, db.settings, len(content))
    return Submission(
        assignment_id=assignment.id,
        user_id=user_id,
        uploader_id=actor.id,
        filename=source.name,
        language=source.language.name,
        size=len(content),
        sha256=hashlib.sha256(content).hexdigest(),
        idempotency_key=clean_line(key, "idempotency_key") or None,
        upload=Upload(content=content, languages=languages, encodings=encodings, chosen=Chosen.of(source, shapes)),
    )


def _first_sent(db: Db, actor: Actor, new: Submission) -> Receipt | None:
    """If this is a retry. From here to the commit, the same user's other uploads wait."""
    if not db.database.sqlite:
        db.execute(select(User.id).where(User.id == new.uploader_id).with_for_update(key_share=True))
    if new.idempotency_key is None:
        return None
    old = db.scalar(_WITH_KEY, {"uploader": new.uploader_id, "key": new.idempotency_key})
    if old is None:
        return None
    if any(
        getattr(old, name) != getattr(new, name) for name in ("assignment_id", "user_id", "trial", "filename", "sha256")
    ):
        raise Refusal("submissions.key_reused", id=old.id)
    return Receipt(old.id, get_submission(db, actor, old.id).status)


def _refuse_a_flood(db: Db, user_id: int) -> None:
    limit, moment = db.settings.uploads_per_minute, now()
    if oldest := db.connection().scalar(
        _NTH_LATEST, {"user": user_id, "since": moment - _MINUTE, "skipped": limit - 1}
    ):
        raise Throttled(
            "submissions.too_often", limit=limit, seconds=math.ceil((oldest + _MINUTE - moment).total_seconds())
        )


def _store(db: Db, submission: Submission) -> Receipt:
    db.add(submission)
    db.flush()
    queue.enqueue(db, submission)
    return Receipt(submission.id, queue.Status.QUEUED)
