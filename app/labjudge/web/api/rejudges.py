"""Rejudges."""

from typing import Annotated

from fastapi import APIRouter, Header

from labjudge.db.tables.rejudges import Outcome
from labjudge.services.paging import Page
from labjudge.services.rejudges import deciding, outdated, preview, starting
from labjudge.services.rejudges.items import RejudgedSubmission
from labjudge.services.rejudges.preview import RejudgeSummary, RejudgeView
from labjudge.services.rejudges.starting import RejudgeFilter
from labjudge.web.dependencies import Caller, Db, Language, Pages, RowId

router = APIRouter(prefix="/api/v1", tags=["rejudges"])


@router.post("/courses/{course}/rejudges", status_code=202)
def start_rejudge(
    db: Db,
    actor: Caller,
    lang: Language,
    course: str,
    filters: RejudgeFilter | None = None,
    idempotency_key: Annotated[str | None, Header(description="A repeated request starts no second rejudge.")] = None,
) -> RejudgeView:
    """Grade submissions again, behind live uploads. No score changes until it is applied."""
    started = starting.start_rejudge(db, actor, course, filters or RejudgeFilter(), idempotency_key)
    return preview.read_rejudge(db, actor, started, lang)


@router.get("/courses/{course}/rejudges")
def list_rejudges(db: Db, actor: Caller, paging: Pages, course: str) -> Page[RejudgeSummary]:
    """Newest first."""
    return preview.list_rejudges(db, actor, course, paging)


@router.get("/courses/{course}/outdated-submissions")
def list_outdated_submissions(db: Db, actor: Caller, paging: Pages, course: str) -> Page[outdated.OutdatedSubmission]:
    """Those graded on another version, or other settings, than new uploads get. A rejudge brings them into line."""
    return outdated.outdated_submissions(db, actor, course, paging)


@router.get("/rejudges/{id}")
def get_rejudge(db: Db, actor: Caller, lang: Language, id: RowId) -> RejudgeView:
    """Its progress, and its preview: the submissions and the students' scores that differ."""
    return preview.read_rejudge(db, actor, id, lang)


@router.get("/rejudges/{id}/submissions")
def list_rejudged_submissions(
    db: Db, actor: Caller, lang: Language, paging: Pages, id: RowId, outcome: Outcome | None = None
) -> Page[RejudgedSubmission]:
    """Each of its submissions, before and after."""
    return preview.rejudged_submissions(db, actor, id, paging, outcome, lang)


@router.post("/rejudges/{id}/apply")
def apply_rejudge(db: Db, actor: Caller, lang: Language, id: RowId) -> RejudgeView:
    """Make its runs count, all at once. A judge error replaces nothing, and overrides stay."""
    deciding.apply_rejudge(db, actor, id)
    return preview.read_rejudge(db, actor, id, lang)


@router.post("/rejudges/{id}/discard")
def discard_rejudge(db: Db, actor: Caller, lang: Language, id: RowId) -> RejudgeView:
    """Stop it if it runs, and put it aside for good."""
    deciding.discard_rejudge(db, actor, id)
    return preview.read_rejudge(db, actor, id, lang)


@router.post("/rejudges/{id}/undo")
def undo_rejudge(db: Db, actor: Caller, lang: Language, id: RowId) -> RejudgeView:
    """Make the runs that it replaced count again."""
    deciding.undo_rejudge(db, actor, id)
    return preview.read_rejudge(db, actor, id, lang)
