"""Reading students' programs: the list of them, diffs, comments and reviewed marks."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query

from labjudge.db.tables.base import MAX_ID
from labjudge.services.paging import Page
from labjudge.services.submissions import diffs
from labjudge.services.submissions.diffs import Diff
from labjudge.services.teaching import comments, reviews
from labjudge.services.teaching.comments import CommentView
from labjudge.services.teaching.reviews import ListedSubmission, ReviewView, SubmissionFilter
from labjudge.web.api.shapes import Body
from labjudge.web.dependencies import Caller, Db, Pages, RowId

router = APIRouter(prefix="/api/v1", tags=["teaching"])


class NewComment(Body):
    text: str
    file: str | None = None
    """By default, the main one."""
    line: int | None = None
    """From 1. Without it, the comment is on the whole submission."""


@router.get("/courses/{course}/submissions")
def list_course_submissions(
    db: Db, actor: Caller, paging: Pages, course: str, only: Annotated[SubmissionFilter, Depends()]
) -> Page[ListedSubmission]:
    """Active students' submissions, or one user's, newest first. `reviewed=false&counted=true` are left to read."""
    return reviews.course_submissions(db, actor, course, only, paging)


@router.get("/submissions/{id}/diff")
def diff_submissions(
    db: Db, actor: Caller, id: RowId, against: Annotated[int, Query(ge=1, le=MAX_ID, description="The older one.")]
) -> Diff:
    """What changed since another submission."""
    return diffs.diff_submissions(db, actor, against, id)


@router.get("/submissions/{id}/comments")
def list_comments(db: Db, actor: Caller, paging: Pages, id: RowId) -> Page[CommentView]:
    """Oldest first."""
    return comments.list_comments(db, actor, id, paging)


@router.post("/submissions/{id}/comments", status_code=201)
def add_comment(db: Db, actor: Caller, id: RowId, comment: NewComment) -> CommentView:
    """Write to the submission's author, and mark it reviewed."""
    return comments.add_comment(db, actor, id, comment.text, comment.file, comment.line)


@router.delete("/comments/{id}", status_code=204)
def delete_comment(db: Db, actor: Caller, id: RowId) -> None:
    """The audit log keeps its text."""
    comments.delete_comment(db, actor, id)


@router.get("/submissions/{id}/review")
def get_review(db: Db, actor: Caller, id: RowId) -> ReviewView:
    """Whether someone on the staff has read it."""
    return reviews.review_of(db, actor, id)


@router.put("/submissions/{id}/review")
def mark_reviewed(db: Db, actor: Caller, id: RowId) -> ReviewView:
    """An earlier reviewer's mark stays."""
    return reviews.set_reviewed(db, actor, id, True)


@router.delete("/submissions/{id}/review", status_code=204)
def unmark_reviewed(db: Db, actor: Caller, id: RowId) -> None:
    """Put it back among those to read."""
    reviews.set_reviewed(db, actor, id, False)
