"""Courses are archived, copied and deleted, assignments renamed and ordered, and people erased."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
# SQLite would otherwise give a deleted row's id to the next one, and an old address would lead to another's work.
_IDS_NEVER_REUSED = {"sqlite_autoincrement": True}
# Without these, each deleted submission or run would cost a search through the whole of the table that refers to it.
_INDEXED = {
    "appeals": ["submission_id"],
    "rubric_marks": ["submission_id"],
    "rejudge_items": ["submission_id", "old_run_id", "new_run_id", "replaced_run_id"],
}


def upgrade() -> None:
    op.add_column("courses", _flag("archived"))
    op.add_column("assignments", _flag("outside_total"))
    op.add_column("assignments", sa.Column("position", _ID))
    op.add_column("audit_log", _flag("actor_erased"))
    for table in ("courses", "assignments"):
        with op.batch_alter_table(table, table_kwargs=_IDS_NEVER_REUSED) as altered:
            altered.add_column(sa.Column("copied_from_id", _ID))
            altered.create_foreign_key(f"fk_{table}_copied_from_id", table, ["copied_from_id"], ["id"])
    if op.get_bind().dialect.name == "sqlite":
        for table in ("users", "submissions", "rejudges"):
            with op.batch_alter_table(table, recreate="always", table_kwargs=_IDS_NEVER_REUSED):
                pass
    for table, columns in _INDEXED.items():
        for column in columns:
            op.create_index(f"ix_{table}_{column}", table, [column])
    op.create_table(
        "former_slugs",
        sa.Column("course_id", _ID, nullable=False),
        sa.Column("slug", sa.Text(), nullable=False),
        sa.Column("assignment_id", _ID, nullable=False),
        sa.PrimaryKeyConstraint("course_id", "slug", name="pk_former_slugs"),
        sa.ForeignKeyConstraint(["course_id"], ["courses.id"], name="fk_former_slugs_course_id"),
        sa.ForeignKeyConstraint(["assignment_id"], ["assignments.id"], name="fk_former_slugs_assignment_id"),
    )


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
