"""Identities at other systems, handshakes with them, and LTI: platforms, linked courses and the queue of grades."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

WHOLE_NUMBER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "identities",
        sa.Column("kind", sa.String(32), nullable=False),
        *_texts("issuer", "subject"),
        _reference("identities", "user_id", "users.id"),
        sa.Column("rests_on", sa.Text()),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("kind", "issuer", "subject", name=op.f("pk_identities")),
        _unique("identities", "user_id", "kind", "issuer"),
    )
    op.create_table(
        "handshakes",
        *_texts("secret_hash", "purpose", "browser", "data"),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("secret_hash", name=op.f("pk_handshakes")),
    )
    op.create_index("ix_handshakes_expires_at", "handshakes", ["expires_at"])
    op.create_table(
        "lti_keys",
        sa.Column("id", WHOLE_NUMBER, nullable=False, autoincrement=False),
        *_texts("private_pem"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_lti_keys")),
    )
    op.create_table(
        "lti_platforms",
        sa.Column("id", WHOLE_NUMBER, nullable=False),
        *_texts("name", "issuer", "client_id", "deployments"),
        *_texts("authorization_url", "token_url", "keys_url", "other_origins"),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_lti_platforms")),
        _unique("lti_platforms", "issuer", "client_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "lti_courses",
        _reference("lti_courses", "course_id", "courses.id"),
        _reference("lti_courses", "platform_id", "lti_platforms.id"),
        *_texts("context_id", "title"),
        sa.Column("members_url", sa.Text()),
        sa.Column("line_items_url", sa.Text()),
        sa.Column("line_items_due_at", sa.DateTime(), nullable=False),
        sa.Column("due_at", sa.DateTime(), nullable=False),
        sa.Column("leased_until", sa.DateTime()),
        sa.Column("failures", WHOLE_NUMBER, nullable=False),
        sa.Column("trouble", sa.Text()),
        sa.PrimaryKeyConstraint("course_id", name=op.f("pk_lti_courses")),
        _unique("lti_courses", "platform_id", "context_id"),
    )
    op.create_table(
        "lti_line_items",
        sa.Column("id", WHOLE_NUMBER, nullable=False),
        _reference("lti_line_items", "course_id", "lti_courses.course_id"),
        _reference("lti_line_items", "assignment_id", "assignments.id"),
        *_texts("url"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_lti_line_items")),
        _unique("lti_line_items", "course_id", "url"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "lti_grades",
        _reference("lti_grades", "line_item_id", "lti_line_items.id"),
        _reference("lti_grades", "user_id", "users.id"),
        sa.Column("subject", sa.Text()),
        sa.Column("score", sa.Double()),
        sa.Column("out_of", sa.Double(), nullable=False),
        sa.Column("state", sa.String(32), nullable=False),
        sa.Column("reason", sa.Text()),
        sa.Column("failures", WHOLE_NUMBER, nullable=False),
        sa.Column("due_at", sa.DateTime(), nullable=False),
        sa.Column("stamped_at", sa.DateTime()),
        sa.PrimaryKeyConstraint("line_item_id", "user_id", name=op.f("pk_lti_grades")),
    )
    op.create_index("ix_lti_grades_user_id", "lti_grades", ["user_id"])


def _texts(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text(), nullable=False) for name in names]


def _reference(table: str, column: str, target: str) -> sa.Column[int]:
    key = sa.ForeignKey(target, name=op.f(f"fk_{table}_{column}"), ondelete="CASCADE")
    return sa.Column(column, WHOLE_NUMBER, key, nullable=False)


def _unique(table: str, *columns: str) -> sa.UniqueConstraint:
    return sa.UniqueConstraint(*columns, name=op.f("_".join(["uq", table, *columns])))
