"""All that was written to and by students, as one spreadsheet: notes with marks, comments, and appeals."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, select

from labjudge.db.database import Db
from labjudge.db.tables.courses import Assignment
from labjudge.db.tables.people import Membership, User
from labjudge.db.tables.rubrics import RubricMarks
from labjudge.db.tables.submissions import Submission
from labjudge.db.tables.teaching import Comment
from labjudge.domain.messages import Lang, Message, say
from labjudge.services.access import Actor, staff_course
from labjudge.services.groups import chosen_members
from labjudge.services.paging import EVERYTHING
from labjudge.services.scores.exports import download_name
from labjudge.services.scores.spreadsheets import Cell, Download, Format, spreadsheet
from labjudge.services.teaching.appeals import AppealFilter, AppealView, list_appeals
from labjudge.services.teaching.comments import signature
from labjudge.services.times import spelled

_IN_COURSE = (Membership.user_id == User.id) & (Membership.course_id == Assignment.course_id)


class _Row(NamedTuple):
    login: str
    name: str
    assignment: str
    kind: Message
    submission: int | None
    text: str
    author: str | None = None
    time: datetime | None = None
    file: str | None = None
    line: int | None = None


def export_feedback(
    db: Db, actor: Actor, course: str, format: Format, lang: Lang = "en", *, lab_group: str | None = None
) -> Download:
    found = staff_course(db, actor, course)
    members = chosen_members(db, actor, found.id, lab_group)
    appeals = list_appeals(db, actor, course, AppealFilter(lab_group=lab_group), EVERYTHING).items
    rows = [*_notes(db, members), *_comments(db, members), *_messages(appeals)]
    cells: list[list[Cell]] = [[say(f"feedback_export.{name}").render(lang) for name in _Row._fields]]
    for row in sorted(rows, key=lambda row: (row.login, row.assignment)):
        about: list[Cell] = [row.login, row.name, row.assignment, row.kind.render(lang), row.submission]
        time = spelled(row.time, found.time_zone) if row.time else None
        cells.append([*about, row.text, row.author, time, row.file, row.line])
    return spreadsheet(download_name(course, lab_group, "feedback"), cells, format, lang)


def _notes(db: Db, members: ColumnElement[bool]) -> Iterator[_Row]:
    query = (
        select(User.login, User.name, Assignment.slug, RubricMarks.submission_id, RubricMarks.note)
        .join_from(RubricMarks, Assignment)
        .join(User, User.id == RubricMarks.user_id)
        .join(Membership, _IN_COURSE)
        .where(members, RubricMarks.note != "")
    )
    for login, name, slug, submission, note in db.execute(query):
        yield _Row(login, name, slug, say("feedback_export.note"), submission, note)


def _comments(db: Db, members: ColumnElement[bool]) -> Iterator[_Row]:
    query = (
        select(User.login, User.name, Assignment.slug, Comment)
        .join_from(Comment, Submission)
        .join(Assignment)
        .join(User, User.id == Submission.user_id)
        .join(Membership, _IN_COURSE)
        .where(members)
        .order_by(Comment.id)
    )
    for login, name, slug, each in db.execute(query):
        about = (login, name, slug, say("feedback_export.comment"), each.submission_id)
        yield _Row(*about, each.text, signature(each.author), each.created_at, each.file, each.line)


def _messages(appeals: list[AppealView]) -> Iterator[_Row]:
    for appeal in appeals:
        kind = say("feedback_export.appeal", id=appeal.id, state=say(f"appeals.state_{appeal.state}"))
        about = (appeal.user, appeal.name, appeal.assignment, kind, appeal.submission)
        yield from (_Row(*about, each.text, each.author, each.created_at) for each in appeal.messages)
