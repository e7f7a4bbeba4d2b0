"""Boards and what is on them, the ledger, and the audit."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_REFUSAL = "the audit is append-only"


def upgrade() -> None:
    """Add the tables."""
    serial = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    op.create_table(
        "governed",
        sa.Column("number", serial, primary_key=True),
        *_texts("kind", "id"),
        *_texts("board", "parent", "due", nullable=True),
        *_texts("body"),
        sa.UniqueConstraint("kind", "id", name="governed_by_id"),
    )
    op.create_index("governed_by_board", "governed", ["kind", "board", "number"])
    op.create_index("governed_by_parent", "governed", ["kind", "parent"])
    op.create_index("governed_by_due", "governed", ["kind", "due"])
    op.create_table(
        "ledger",
        sa.Column("number", serial, primary_key=True),
        *_texts("agent", "type", "board"),
        sa.Column("millionths", sa.BigInteger, nullable=False),
        *_texts("body"),
    )
    op.create_index("ledger_by_agent", "ledger", ["agent", "type"])
    op.create_table(
        "audit",
        sa.Column("number", sa.BigInteger, primary_key=True, autoincrement=False),
        *_texts("body", "hash", "type"),
        *_texts("board", "run", "decision", "job", nullable=True),
    )
    for label in ("type", "board", "run", "decision", "job"):
        op.create_index(f"audit_by_{label}", "audit", [label, "number"])
    _keep_audit()


def _texts(*names: str, nullable: bool = False) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=nullable) for name in names]


def _keep_audit() -> None:
    if op.get_bind().dialect.name == "sqlite":
        for change in ("UPDATE", "DELETE"):
            op.execute(
                f"CREATE TRIGGER audit_no_{change.lower()} BEFORE {change} ON audit "
                f"BEGIN SELECT RAISE(ABORT, '{_REFUSAL}'); END"
            )
        return
    op.execute(
        "CREATE FUNCTION audit_refuse() RETURNS trigger LANGUAGE plpgsql "
        f"AS $$ BEGIN RAISE '{_REFUSAL}'; END $$"
    )
    op.execute(
        "CREATE TRIGGER audit_no_change BEFORE UPDATE OR DELETE OR TRUNCATE ON audit "
        "EXECUTE FUNCTION audit_refuse()"
    )
