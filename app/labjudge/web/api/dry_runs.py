"""Whose scores a request would move. Each route takes what the one without `/dry-run` takes, and changes nothing."""

from fastapi import APIRouter, Request

from labjudge.problems.storage.packages import MAX_PACKAGE_BYTES
from labjudge.services.access import managed_assignment, staff_submission
from labjudge.services.assignments import assignment_settings, publishing
from labjudge.services.assignments.assignment_settings import SettingsChanges
from labjudge.services.scores import marks
from labjudge.services.standings.previews import ScorePreview, dry_run
from labjudge.services.teaching import withdrawals
from labjudge.web.api.marks import NewExtension
from labjudge.web.api.shapes import takes
from labjudge.web.api.withdrawals import NewWithdrawal
from labjudge.web.bodies import body_limit, chunks_of
from labjudge.web.dependencies import Caller, Db, RowId

router = APIRouter(prefix="/api/v1", tags=["dry runs"])

_ASSIGNMENT = "/courses/{course}/assignments/{slug}"
_EXTENSION = _ASSIGNMENT + "/students/{login}/extension/dry-run"
_WITHDRAWAL = "/submissions/{id}/withdrawal/dry-run"


@router.patch(_ASSIGNMENT + "/settings/dry-run")
def try_settings(db: Db, actor: Caller, course: str, slug: str, changes: SettingsChanges) -> ScorePreview:
    assignment_settings.get_settings(db, actor, course, slug)  # unpacks the problem before the lock is taken
    return dry_run(db, actor, course, lambda: assignment_settings.update_settings(db, actor, course, slug, changes))


@router.post(_ASSIGNMENT + "/versions/{digest}/publish/dry-run")
def try_publishing(db: Db, actor: Caller, course: str, slug: str, digest: str) -> ScorePreview:
    """Only the total can move. What the version's tests would do is shown by a rejudge."""
    return dry_run(db, actor, course, publishing.prepare_publishing(db, actor, course, slug, digest))


@router.put(_ASSIGNMENT + "/problem/dry-run", openapi_extra=takes("application/zip"))
@body_limit(MAX_PACKAGE_BYTES)
def try_problem(db: Db, actor: Caller, course: str, slug: str, request: Request) -> ScorePreview:
    """For an assignment that exists. The problem is verified now, and not again when it is sent for good."""
    managed_assignment(db, actor, course, slug)
    with publishing.received_zip(db, slug, chunks_of(request)) as problem:
        return dry_run(db, actor, course, publishing.prepare_replacing(db, actor, course, slug, problem))


@router.put(_EXTENSION)
def try_extension(db: Db, actor: Caller, course: str, slug: str, login: str, body: NewExtension) -> ScorePreview:
    return dry_run(db, actor, course, lambda: marks.set_extension(db, actor, course, slug, login, **dict(body)))


@router.delete(_EXTENSION)
def try_clearing_extension(db: Db, actor: Caller, course: str, slug: str, login: str) -> ScorePreview:
    return dry_run(db, actor, course, lambda: marks.clear_extension(db, actor, course, slug, login))


@router.put(_WITHDRAWAL)
def try_withdrawing(db: Db, actor: Caller, id: RowId, body: NewWithdrawal) -> ScorePreview:
    course = staff_submission(db, actor, id).assignment.course.slug
    return dry_run(db, actor, course, lambda: withdrawals.withdraw(db, actor, id, body.reason))


@router.delete(_WITHDRAWAL)
def try_reinstating(db: Db, actor: Caller, id: RowId) -> ScorePreview:
    course = staff_submission(db, actor, id).assignment.course.slug
    return dry_run(db, actor, course, lambda: withdrawals.reinstate(db, actor, id))
