"""Deleting a row together with all that depends on it, by following the foreign keys.

A row goes when one that it must refer to goes. Where a key may be null, the two lists below say what happens, and a
test fails for one that is in neither. The keys have no ON DELETE, so no other statement can take students' work along.
"""

from collections.abc import Iterator
from typing import Any, cast

from sqlalchemy import Column, ColumnElement, Select, Table, func, or_, select

from labjudge.db.database import Db
from labjudge.db.tables import Base

GOES_TOO = {
    "appeals.submission_id",
    "audit_log.course_id",
    "audit_log.user_id",
    "credentials.issuer_id",  # a link without its issuer would have the rights of the command line
    "jobs.assignment_id",
    "jobs.rejudge_id",
    "jobs.run_id",
    "jobs.submission_id",
    "rejudge_items.new_run_id",
    "rejudge_items.replaced_run_id",
    "rejudges.assignment_id",
    "rejudges.user_id",
    "rejudges.version_digest",
    "similar_pairs.other_submission_id",
}
CLEARED = {
    "appeal_messages.author_id",
    "assignment_versions.uploader_id",
    "assignments.copied_from_id",
    "audit_log.actor_id",
    "audit_log.assignment_id",
    "comments.author_id",
    "courses.copied_from_id",
    "mistake_notes.author_id",
    "rejudges.creator_id",
    "reviews.reviewer_id",
    "rubric_marks.marker_id",
    "rubric_marks.submission_id",
    "similar_pairs.reviewer_id",
    "submissions.uploader_id",
}

Rows = dict[Table, ColumnElement[bool]]
"""A condition for each table. A table follows those that it refers to."""


def table_of(model: type[Base]) -> Table:
    return cast(Table, model.__table__)


def with_dependants(model: type[Base], row_id: int) -> Rows:
    """That row, and all that would go with it."""
    root = table_of(model)
    rows: Rows = {root: root.c.id == row_id}
    for table in Base.metadata.sorted_tables:
        if reasons := [column.in_(going) for column, going in _references(table, rows) if _goes_too(column)]:
            rows[table] = or_(*reasons)
    return rows


def in_both(first: Rows, second: Rows) -> Rows:
    return {table: which & second[table] for table, which in first.items() if table in second}


def count_rows(db: Db, rows: Rows, model: type[Base]) -> int:
    table = table_of(model)
    return db.scalars(select(func.count()).select_from(table).where(rows[table])).one() if table in rows else 0


def lock_rows(db: Db, rows: Rows) -> None:
    """Until the commit nothing new can refer to them, so what is counted next is what will be deleted."""
    if db.database.sqlite:
        return
    referred_to = {key.column.table for table in rows for key in table.foreign_keys}
    for table, which in rows.items():
        if table in referred_to:
            db.execute(select(*table.primary_key).where(which).with_for_update(of=table))


def delete_rows(db: Db, rows: Rows) -> None:
    """Call it while writing, after `lock_rows`."""
    db.flush()
    for table in reversed(Base.metadata.sorted_tables):
        for column, going in _references(table, rows):
            if not _goes_too(column):
                db.execute(table.update().where(column.in_(going)).values({column: None}))
        if table in rows:
            db.execute(table.delete().where(rows[table]))


def _goes_too(column: Column[Any]) -> bool:
    return not column.nullable or str(column) in GOES_TOO


def _references(table: Table, rows: Rows) -> Iterator[tuple[Column[Any], Select[Any]]]:
    """Each column of the table that may refer to one of the rows, with the values by which it would."""
    for key in table.foreign_keys:
        if key.column.table in rows:
            yield key.parent, select(key.column).where(rows[key.column.table]).correlate(None)
