"""What staff write to a student about one submission. Its author sees it at every level of feedback."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select

from labjudge.db.database import Db
from labjudge.db.tables.base import MAX_ID
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.people import User
from labjudge.db.tables.submissions import Submission
from labjudge.db.tables.teaching import Comment
from labjudge.domain.errors import NotFound, Refusal
from labjudge.services.access import Actor, member_course, readable_submission, staff_submission
from labjudge.services.names import clean_note
from labjudge.services.paging import FIRST_PAGE, Page, Paging
from labjudge.services.teaching.reviews import record_about, set_reviewed


@dataclass(frozen=True, slots=True)
class CommentView:
    id: int
    submission_id: int
    author: str | None
    """Their name; None for the command line."""
    text: str
    created_at: datetime


def signature(author: User | None) -> str | None:
    return (author.name or author.login) if author else None


def list_comments(db: Db, actor: Actor, submission_id: int, paging: Paging = FIRST_PAGE) -> Page[CommentView]:
    """Oldest first."""
    submission = readable_submission(db, actor, submission_id)
    rows, total = paging.fetch(db, select(Comment).where(Comment.submission_id == submission.id).order_by(Comment.id))
    return paging.page([_view(comment) for (comment,) in rows], total)


def commented_submissions(db: Db, actor: Actor, course: str) -> dict[int, str]:
    """The caller's own that have comments, so that none goes unnoticed: each one's assignment, by its id."""
    query = (
        select(Submission.id, Assignment.slug)
        .join_from(Submission, Assignment)
        .join(Comment, Comment.submission_id == Submission.id)
        .where(Submission.user_id == actor.id, Assignment.course_id == member_course(db, actor, course).id)
    )
    return dict(db.execute(query).all())


def add_comment(db: Db, actor: Actor, submission_id: int, text: str) -> CommentView:
    """Whoever comments has read the submission, so this also marks it reviewed."""
    with db.writing():
        submission = staff_submission(db, actor, submission_id)
        comment = Comment(submission_id=submission.id, author_id=actor.id, text=clean_note(text, "note"))
        if not comment.text:
            raise Refusal("teaching.empty_comment")
        db.add(comment)
        record_about(db, actor, "comment.added", submission, text=comment.text)
        set_reviewed(db, actor, submission.id, True)
        return _view(comment)


def delete_comment(db: Db, actor: Actor, comment_id: int) -> int:
    """Returns the id of the submission that it was on. The audit log keeps its text."""
    missing = NotFound("teaching.no_comment", id=comment_id)
    with db.writing():
        comment = db.get(Comment, comment_id, with_for_update={"of": Comment}) if 0 < comment_id <= MAX_ID else None
        if comment is None:
            raise missing
        try:
            submission = staff_submission(db, actor, comment.submission_id)
        except NotFound:
            raise missing from None
        db.delete(comment)
        record_about(db, actor, "comment.deleted", submission, text=comment.text)
    return submission.id


def _view(comment: Comment) -> CommentView:
    return CommentView(comment.id, comment.submission_id, signature(comment.author), comment.text, comment.created_at)
