"""An assignment may withhold its results until a time, or until staff release them."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("assignments", sa.Column("results_at", sa.DateTime()))
    op.add_column("assignments", sa.Column("results_on_hold", sa.Boolean(), nullable=False, server_default=sa.false()))
