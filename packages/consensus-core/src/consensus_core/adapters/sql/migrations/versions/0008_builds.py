"""Adds the rounds of builds, and the fingerprints that lead from code to them."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def _of_log() -> tuple[sa.Column[str], sa.Column[str], sa.ForeignKeyConstraint]:
    return (
        sa.Column("plan", sa.Text, primary_key=True),
        sa.Column("log", sa.Text, primary_key=True),
        sa.ForeignKeyConstraint(
            ["plan", "log"], ["threads.plan", "threads.id"], ondelete="CASCADE"
        ),
    )


def upgrade() -> None:
    """Add the tables. The build logs that are there have no rounds."""
    op.create_table(
        "build_rounds",
        *_of_log(),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("diff", sa.Text, nullable=False),
    )
    op.create_table(
        "build_fingerprints", *_of_log(), sa.Column("fingerprint", sa.Text, primary_key=True)
    )
    op.create_index("builds_by_fingerprint", "build_fingerprints", ["fingerprint"])
