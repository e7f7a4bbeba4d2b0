"""Records when folders were renamed. From here on secrets are encrypted, as the store opens."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    """Add the column, and note that a database in use may have old secrets in its free pages."""
    op.add_column("items", sa.Column("name_changes", sa.Text))
    op.execute(
        "INSERT INTO settings (name, body) SELECT 'purge', 'true' "
        "WHERE EXISTS (SELECT 1 FROM accounts)"
    )
