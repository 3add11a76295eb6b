"""What staff write to a student about one submission, or one line of it. No level of feedback hides it."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import case, func, select

from labjudge.db.database import Db
from labjudge.db.tables.base import MAX_ID
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.people import User
from labjudge.db.tables.submissions import Submission
from labjudge.db.tables.teaching import Comment
from labjudge.domain.errors import NotFound, Refusal
from labjudge.services.access import (
    Actor,
    looked_after,
    member_course,
    readable_submission,
    staff_assignment,
    staff_submission,
)
from labjudge.services.names import clean_note, shown
from labjudge.services.paging import FIRST_PAGE, Page, Paging
from labjudge.services.standings.withholding import RESULTS_ARE_OUT
from labjudge.services.submissions.submissions import get_program
from labjudge.services.teaching.reviews import record_about, set_reviewed

_NOT_KEPT_BACK = Assignment.marks_kept_since.is_(None) | (Comment.created_at < Assignment.marks_kept_since)
# Staff comment on the submission that counts, and on its results, so even that there is a comment is withheld.
RELEASED = _NOT_KEPT_BACK & RESULTS_ARE_OUT
"""Of a `Comment` joined to its `Assignment`: its student may read it."""


@dataclass(frozen=True, slots=True)
class CommentView:
    id: int
    submission_id: int
    author: str | None
    """Their name; None for the command line."""
    text: str
    created_at: datetime
    file: str | None
    line: int | None
    """From 1. Both are None for a comment on the whole submission."""


@dataclass(frozen=True, slots=True)
class EarlierComment:
    text: str
    uses: int
    """In this assignment."""


def signature(author: User | None) -> str | None:
    return (author.name or author.login) if author else None


def list_comments(db: Db, actor: Actor, submission_id: int, paging: Paging = FIRST_PAGE) -> Page[CommentView]:
    """Oldest first."""
    submission = readable_submission(db, actor, submission_id)
    query = select(Comment).where(Comment.submission_id == submission.id).order_by(Comment.id)
    if not actor.is_staff(submission.assignment.course_id):
        query = query.join(Submission).join(Assignment).where(RELEASED)
    rows, total = paging.fetch(db, query)
    return paging.page([_view(comment) for (comment,) in rows], total)


def commented_submissions(db: Db, actor: Actor, course: str) -> dict[int, str]:
    """The caller's own that have comments, so that none goes unnoticed: each one's assignment, by its id."""
    query = (
        select(Submission.id, Assignment.slug)
        .join_from(Submission, Assignment)
        .join(Comment, Comment.submission_id == Submission.id)
        .where(Submission.user_id == actor.id, Assignment.course_id == member_course(db, actor, course).id)
        .where(RELEASED)
    )
    return dict(db.execute(query).all())


def earlier_comments(db: Db, actor: Actor, course: str, slug: str, paging: Paging = FIRST_PAGE) -> Page[EarlierComment]:
    """To use again: anyone's in this assignment, the commonest first, and then the caller's own from the others."""
    assignment = staff_assignment(db, actor, course, slug)
    here = Submission.assignment_id == assignment.id
    uses = func.count(case((here, 1))).label("uses")
    query = (
        select(Comment.text, uses)
        .join_from(Comment, Submission)
        .join(Assignment)
        .where(Assignment.course_id == assignment.course_id, here | (Comment.author_id == actor.id))
        .where(looked_after(actor, assignment.course_id, Submission.user_id))
        .group_by(Comment.text)
        .order_by(uses.desc(), func.max(Comment.id).desc())
    )
    rows, total = paging.fetch(db, query)
    return paging.page([EarlierComment(*row) for row in rows], total)


def add_comment(
    db: Db, actor: Actor, submission_id: int, text: str, file: str | None = None, line: int | None = None
) -> CommentView:
    """A line with no file is in the main one. Whoever comments has read the submission, so it is marked reviewed."""
    with db.writing():
        submission = staff_submission(db, actor, submission_id)
        comment = Comment(submission_id=submission.id, author_id=actor.id, text=clean_note(text, "note"))
        if not comment.text:
            raise Refusal("teaching.empty_comment")
        if file or line is not None:
            comment.file, comment.line = _file_with_line(db, actor, submission.id, file, line), line
        db.add(comment)
        record_about(db, actor, "comment.added", submission, **_details(comment))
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
        record_about(db, actor, "comment.deleted", submission, **_details(comment))
    return submission.id


def _file_with_line(db: Db, actor: Actor, submission_id: int, file: str | None, line: int | None) -> str:
    """Its name in the program. A program of one file is also known by the name that it was uploaded under."""
    program, uploaded_as = get_program(db, actor, submission_id), db.get_one(Submission, submission_id).filename
    name = program.main if not file or (file == uploaded_as and len(program.files) == 1) else file
    if name not in program.files:
        raise Refusal("teaching.no_file", file=shown(name), files=shown(", ".join(program.files)))
    lines = program.files[name].removesuffix("\n").count("\n") + 1
    if line is None or not 1 <= line <= lines:
        raise Refusal("teaching.no_line", file=shown(name), lines=lines)
    return name


def _details(comment: Comment) -> dict[str, object]:
    return (
        {"text": comment.text, "file": comment.file, "line": comment.line} if comment.line else {"text": comment.text}
    )


def _view(comment: Comment) -> CommentView:
    author, place = signature(comment.author), (comment.file, comment.line)
    return CommentView(comment.id, comment.submission_id, author, comment.text, comment.created_at, *place)
