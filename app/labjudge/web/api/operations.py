"""Workers, the queue and judge errors."""

from dataclasses import dataclass

from fastapi import APIRouter

from labjudge.services.paging import Page
from labjudge.services.site import operations
from labjudge.services.site.operations import Operations
from labjudge.services.teaching import judge_errors
from labjudge.services.teaching.judge_errors import JudgeErrorView
from labjudge.web.dependencies import Caller, Db, Language, Pages, RowId

router = APIRouter(prefix="/api/v1", tags=["operation"])


@dataclass(frozen=True, slots=True)
class Retried:
    queued: int
    """Submissions put back in the queue; one that is there already is not counted."""


@router.get("/operations")
def get_operations(db: Db, actor: Caller) -> Operations:
    """The site's workers and queue, for the staff of any course."""
    return operations.operations(db, actor)


@router.get("/courses/{course}/judge-errors")
def list_judge_errors(db: Db, actor: Caller, lang: Language, paging: Pages, course: str) -> Page[JudgeErrorView]:
    """Submissions that have no score because the judge failed, newest first."""
    return judge_errors.judge_errors(db, actor, course, paging, lang)


@router.post("/courses/{course}/judge-errors/retry", status_code=202)
def retry_judge_errors(db: Db, actor: Caller, course: str) -> Retried:
    """Grade them all again."""
    return Retried(judge_errors.retry_judge_errors(db, actor, course))


@router.post("/submissions/{id}/retry", status_code=202)
def retry_submission(db: Db, actor: Caller, id: RowId) -> Retried:
    """Grade one judge error again."""
    return Retried(judge_errors.retry_submission(db, actor, id))
