"""Withdrawn submissions, attempts used by any upload with points, and records of rejudges and of versions' settings."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for name in ("withdrawn", "points_use_attempt"):
        op.add_column("submissions", sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("submissions", sa.Column("withdrawal_reason", sa.Text()))
    whole_number = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    op.add_column("submissions", sa.Column("stamp", whole_number, nullable=False, server_default=sa.text("1")))
    op.drop_index("ix_submissions_by_score", "submissions")
    op.drop_index("ix_submissions_by_time", "submissions")
    # With equal stamps, a server would take a restored backup's submissions for those whose tallies it remembers.
    drawn = f"abs(random() % {2**40})" if op.get_bind().dialect.name == "sqlite" else f"floor(random() * {2**40})"
    op.execute(f"UPDATE submissions SET stamp = {drawn}")
    ordered = ["assignment_id", "user_id", "trial", "created_at", "id"]
    op.create_index(
        "ix_submissions_by_time", "submissions", [*ordered, "score", "verdict", "withdrawn", "points_use_attempt"]
    )
    op.create_index("ix_submissions_stamps", "submissions", ["assignment_id", "user_id", "stamp"])
    op.add_column("rejudges", sa.Column("moved_scores", sa.Text()))
    op.add_column("assignment_versions", sa.Column("problem_settings", sa.Text()))
