"""An assignment says whether students are told the line to change. Those that exist go on as they were."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("assignments", sa.Column("line_to_change", sa.Boolean(), nullable=False, server_default=sa.false()))
