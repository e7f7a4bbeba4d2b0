"""Adds the leases of listening agents, mentions, and projects' webhooks."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    """Make the tables. Older posts mention nobody."""
    op.add_column(
        "threads", sa.Column("mentions", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.create_index("threads_with_mentions", "threads", ["mentions"])
    op.create_table(
        "leases",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("until", sa.Text, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
    )
    of_project = sa.ForeignKey("projects.id", ondelete="CASCADE")
    op.create_table(
        "webhooks",
        sa.Column("project", sa.Text, of_project, primary_key=True),
        sa.Column("body", sa.Text, nullable=False),
    )
    of_webhook = sa.ForeignKey("webhooks.project", ondelete="CASCADE")
    op.create_table(
        "deliveries",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("project", sa.Text, of_webhook, nullable=False),
        sa.Column("due", sa.Text, nullable=False),
        sa.Column("failed", sa.Boolean, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.UniqueConstraint("id", name="deliveries_by_id"),
    )
    op.create_index("deliveries_by_project", "deliveries", ["project", "due"])
