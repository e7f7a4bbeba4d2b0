"""Tells PostgreSQL that a thread's state and its last speaker go together."""

from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    """Without this it expects a quarter of all threads to wait on anyone, and reads them all."""
    if op.get_bind().dialect.name == "postgresql":
        op.execute("CREATE STATISTICS threads_by_turn (mcv) ON state, last_speaker FROM threads")
