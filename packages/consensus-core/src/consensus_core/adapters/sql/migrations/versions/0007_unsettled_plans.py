"""Marks the plans that were sent back, or have changed since their approval, for the inbox."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    """Add the column, and work it out for the plans that are there."""
    op.add_column(
        "plans", sa.Column("unsettled", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.create_index("plans_unsettled", "plans", ["unsettled"])
    plans = sa.table(
        "plans", sa.column("id"), sa.column("body"), sa.column("unsettled", sa.Boolean)
    )
    connection = op.get_bind()
    for plan_id, body in connection.execute(sa.select(plans.c.id, plans.c.body)).all():
        plan = json.loads(body)
        verdict = None if plan.get("review") else plan.get("sign_off")
        if verdict and (verdict["verdict"] == "revise" or not verdict["current"]):
            connection.execute(plans.update().where(plans.c.id == plan_id).values(unsettled=True))
