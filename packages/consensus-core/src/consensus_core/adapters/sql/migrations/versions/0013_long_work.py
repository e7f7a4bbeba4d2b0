"""Adds assignments of work, failed sign-ins, and projects that answer by themselves."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    """Make the tables. No project answers by itself."""
    serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    op.create_table(
        "assignments",
        sa.Column("work", sa.Text, primary_key=True),
        sa.Column("holder", sa.Text),
        sa.Column("crashes", sa.Integer, nullable=False),
    )
    op.create_table(
        "sign_in_failures",
        sa.Column("number", serial, primary_key=True),
        sa.Column("address", sa.Text, nullable=False),
        sa.Column("at", sa.Text, nullable=False),
    )
    op.create_index("sign_in_failures_by_address", "sign_in_failures", ["address"])
    of_project = sa.ForeignKey("projects.id", ondelete="CASCADE")
    op.create_table(
        "auto_answers",
        sa.Column("project", sa.Text, of_project, primary_key=True),
        sa.Column("body", sa.Text, nullable=False),
    )
    of_setting = sa.ForeignKey("auto_answers.project", ondelete="CASCADE")
    op.create_table(
        "pending_posts",
        sa.Column("number", serial, primary_key=True),
        sa.Column("project", sa.Text, of_setting, nullable=False),
        sa.Column("post", sa.Text, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.UniqueConstraint("post", name="pending_posts_by_post"),
    )
