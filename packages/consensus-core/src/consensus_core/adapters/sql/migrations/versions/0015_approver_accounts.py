"""Ties the logins in each board's policy to their accounts, so that a rename is followed."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0013"


def upgrade() -> None:
    """Add `account_ids` to each policy."""
    db = op.get_bind()
    accounts = map(json.loads, db.scalars(sa.text("SELECT body FROM accounts")).all())
    people = {each["login"].lower(): each["id"] for each in accounts if each["type"] != "service"}
    save = sa.text("UPDATE governed SET body = :body WHERE kind = 'board' AND id = :id")
    for body in db.scalars(sa.text("SELECT body FROM governed WHERE kind = 'board'")).all():
        board = json.loads(body)
        if policy := board.get("policy"):
            names = (part.strip() for name in policy["participants"] for part in name.split(","))
            policy["account_ids"] = {n: people[n.lower()] for n in names if n.lower() in people}
            db.execute(save, {"id": board["id"], "body": json.dumps(board, ensure_ascii=False)})
