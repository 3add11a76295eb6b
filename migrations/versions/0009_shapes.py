"""A version of a problem says what is handed in for it. Those that exist take a program, in any language."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("problem_versions", sa.Column("shapes", sa.Text(), nullable=False, server_default="{}"))
