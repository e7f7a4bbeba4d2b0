"""Finds sent-back plans by their authors, boards by their project, and the ledger by its board."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    """Add a column and the indexes, and fill them for what is there."""
    op.add_column("plans", sa.Column("returned_to", sa.Text))
    op.drop_index("plans_unsettled", "plans")
    op.create_index("plans_unsettled", "plans", ["unsettled", "returned_to", "id"])
    op.create_index("ledger_by_board", "ledger", ["board"])
    _note_authors(op.get_bind())
    _note_projects(op.get_bind())


def _note_authors(db: sa.Connection) -> None:
    first = sa.text("SELECT body FROM revisions WHERE plan = :id ORDER BY number LIMIT 1")
    save = sa.text("UPDATE plans SET returned_to = :authors WHERE id = :id")
    for plan_id, body in db.execute(sa.text("SELECT id, body FROM plans WHERE unsettled")).all():
        plan = json.loads(body)
        if plan["sign_off"]["verdict"] == "revise":
            stamps = [plan[key] for key in ("submitted", "requested") if plan.get(key)]
            stamps = stamps or [json.loads(db.scalar(first, {"id": plan_id}))]
            authors = [[each.get("account"), each.get("service")] for each in stamps]
            db.execute(save, {"id": plan_id, "authors": json.dumps(authors)})


def _note_projects(db: sa.Connection) -> None:
    save = sa.text("UPDATE governed SET parent = :project WHERE kind = 'board' AND id = :id")
    for body in db.scalars(sa.text("SELECT body FROM governed WHERE kind = 'board'")).all():
        board = json.loads(body)
        db.execute(save, {"id": board["id"], "project": board["project"]})
