"""Who stands behind an address, for single sign-on."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column("users", sa.Column("email_from_admin", sa.Text()))
    op.add_column("users", sa.Column("sign_on_detail", sa.Text()))
    op.add_column("memberships", sa.Column("listed_email", sa.Text()))
    # Only for someone in one course is it known which course's staff gave the address.
    op.execute(
        "UPDATE memberships SET listed_email = (SELECT lower(email) FROM users WHERE users.id = memberships.user_id) "
        "WHERE user_id IN (SELECT user_id FROM memberships GROUP BY user_id HAVING count(*) = 1)"
    )
