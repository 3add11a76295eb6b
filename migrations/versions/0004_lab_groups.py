"""Lab groups as rows of their own, and TAs who are tied to them or lead a course."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

WHOLE_NUMBER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "lab_groups",
        sa.Column("id", WHOLE_NUMBER, nullable=False),
        sa.Column("course_id", WHOLE_NUMBER, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["course_id"], ["courses.id"], name=op.f("fk_lab_groups_course_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_lab_groups")),
        sa.UniqueConstraint("course_id", "name", name=op.f("uq_lab_groups_course_id_name")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "former_group_names",
        sa.Column("course_id", WHOLE_NUMBER, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("group_id", WHOLE_NUMBER, nullable=False),
        sa.ForeignKeyConstraint(["course_id"], ["courses.id"], name=op.f("fk_former_group_names_course_id")),
        sa.ForeignKeyConstraint(["group_id"], ["lab_groups.id"], name=op.f("fk_former_group_names_group_id")),
        sa.PrimaryKeyConstraint("course_id", "name", name=op.f("pk_former_group_names")),
    )
    op.create_table(
        "taught_groups",
        sa.Column("user_id", WHOLE_NUMBER, nullable=False),
        sa.Column("group_id", WHOLE_NUMBER, nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("fk_taught_groups_user_id")),
        sa.ForeignKeyConstraint(["group_id"], ["lab_groups.id"], name=op.f("fk_taught_groups_group_id")),
        sa.PrimaryKeyConstraint("user_id", "group_id", name=op.f("pk_taught_groups")),
    )
    # Each spelling becomes a group. Merging two could change a deadline, and so a score.
    op.execute(
        "INSERT INTO lab_groups (course_id, name)"
        " SELECT course_id, lab_group FROM memberships WHERE lab_group IS NOT NULL"
        " UNION SELECT course_id, lab_group FROM group_deadlines JOIN assignments ON assignments.id = assignment_id"
    )
    op.add_column("courses", sa.Column("ta_access", sa.String(32), nullable=False, server_default="everything"))
    op.add_column("memberships", sa.Column("lead", sa.Boolean(), nullable=False, server_default=sa.false()))
    # Today's TAs keep their rights even when their course begins to limit its TAs.
    op.execute("UPDATE memberships SET lead = true WHERE role = 'ta'")
