"""Rubrics and their marks, marks that are kept back, comments on lines, appeals, and what students have seen."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

WHOLE_NUMBER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("assignments", sa.Column("rubric", sa.Text(), nullable=False, server_default="[]"))
    op.add_column("assignments", sa.Column("marks_kept_since", sa.DateTime()))
    op.add_column("comments", sa.Column("file", sa.Text()))
    op.add_column("comments", sa.Column("line", WHOLE_NUMBER))
    op.create_table(
        "rubric_marks",
        _reference("rubric_marks", "assignment_id", "assignments"),
        _reference("rubric_marks", "user_id", "users"),
        sa.Column("points", sa.Double()),
        sa.Column("given", sa.Text(), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        _reference("rubric_marks", "submission_id", "submissions", nullable=True),
        _reference("rubric_marks", "marker_id", "users", nullable=True),
        sa.PrimaryKeyConstraint("assignment_id", "user_id", name=op.f("pk_rubric_marks")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "appeals",
        sa.Column("id", WHOLE_NUMBER, nullable=False),
        _reference("appeals", "assignment_id", "assignments"),
        _reference("appeals", "user_id", "users"),
        _reference("appeals", "submission_id", "submissions", nullable=True),
        sa.Column("state", sa.String(32), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_appeals")),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_appeals_assignment_id_user_id", "appeals", ["assignment_id", "user_id"])
    op.create_table(
        "appeal_messages",
        sa.Column("id", WHOLE_NUMBER, nullable=False),
        _reference("appeal_messages", "appeal_id", "appeals"),
        _reference("appeal_messages", "author_id", "users", nullable=True),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_appeal_messages")),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_appeal_messages_appeal_id", "appeal_messages", ["appeal_id"])
    op.create_table(
        "last_visits",
        _reference("last_visits", "course_id", "courses"),
        _reference("last_visits", "user_id", "users"),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("seen", sa.Text(), nullable=False),
        sa.Column("seen_before", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("course_id", "user_id", name=op.f("pk_last_visits")),
    )


def _reference(table: str, column: str, target: str, nullable: bool = False) -> sa.Column[int]:
    key = sa.ForeignKey(f"{target}.id", name=op.f(f"fk_{table}_{column}"))
    return sa.Column(column, WHOLE_NUMBER, key, nullable=nullable)
