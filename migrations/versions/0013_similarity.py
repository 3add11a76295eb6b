"""An assignment's programs are compared, by a job that belongs to no submission."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    with op.batch_alter_table("jobs") as jobs:
        jobs.alter_column("submission_id", existing_type=_ID, nullable=True)
        jobs.add_column(sa.Column("assignment_id", _ID))
        jobs.create_foreign_key("fk_jobs_assignment_id", "assignments", ["assignment_id"], ["id"])
    op.create_table(
        "similarity_checks",
        sa.Column("assignment_id", _ID, nullable=False),
        sa.Column("failure", sa.Text()),
        sa.Column("read_at", sa.DateTime()),
        sa.Column("spread", sa.Text()),
        sa.Column("earlier_programs", _ID, nullable=False),
        sa.Column("common", sa.Text(), nullable=False),
        sa.Column("incomplete", sa.Text(), nullable=False),
        sa.Column("solutions", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("assignment_id", name="pk_similarity_checks"),
        sa.ForeignKeyConstraint(["assignment_id"], ["assignments.id"], name="fk_similarity_checks_assignment_id"),
    )
    referred = {
        "assignment_id": "assignments.id",
        "submission_id": "submissions.id",
        "other_submission_id": "submissions.id",
        "reviewer_id": "users.id",
    }
    op.create_table(
        "similar_pairs",
        sa.Column("assignment_id", _ID, nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("submission_id", _ID, nullable=False),
        sa.Column("other_submission_id", _ID),
        sa.Column("solution", sa.Text()),
        sa.Column("similarity", sa.Double(), nullable=False),
        sa.Column("outdated", sa.Boolean(), nullable=False),
        sa.Column("dismissed", sa.Boolean(), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("reviewer_id", _ID),
        sa.Column("reviewed_at", sa.DateTime()),
        sa.PrimaryKeyConstraint("assignment_id", "key", name="pk_similar_pairs"),
        *(sa.ForeignKeyConstraint([own], [other], name=f"fk_similar_pairs_{own}") for own, other in referred.items()),
    )
    for column in ("submission_id", "other_submission_id"):
        op.create_index(f"ix_similar_pairs_{column}", "similar_pairs", [column])
