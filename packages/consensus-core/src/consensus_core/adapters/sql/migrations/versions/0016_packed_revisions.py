"""Packs the texts of revisions and readings, and gives progress events a time to expire.

An old table goes only once every text in it has been read back and compared. All of this is
one transaction, so a kill leaves the database as it was.
"""

from collections.abc import Iterator
from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

from consensus_core.adapters.sql import packing
from consensus_core.rules.errors import Unavailable
from consensus_core.rules.events import PROGRESS_LASTS
from consensus_core.rules.wire import format_time

revision = "0016"
down_revision = "0015"

_old = sa.table("revisions", *map(sa.column, ("plan", "number", "body", "text")))
_readings = sa.table("readings", *map(sa.column, ("plan", "blocks", "text")))
_events = sa.table("events", *map(sa.column, ("body", "expires")))


def upgrade() -> None:
    """Go through the texts one at a time, so that few are in memory."""
    _pack_revisions(op.get_bind())
    _pack_readings(op.get_bind())
    _expire_progress()


def _of_plan() -> sa.Column[str]:
    owner = sa.ForeignKey("plans.id", ondelete="CASCADE")
    return sa.Column("plan", sa.Text, owner, primary_key=True)


def _pack_revisions(connection: sa.Connection) -> None:
    new = op.create_table(
        "packed_revisions",
        _of_plan(),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("base", sa.Integer),
        sa.Column("digest", sa.LargeBinary, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    for plan in connection.scalars(sa.select(_old.c.plan).distinct()).all():
        _copy(connection, new, plan)
        _compare(connection, new, plan)
    op.drop_table("revisions")
    op.rename_table("packed_revisions", "revisions")


def _pack_readings(connection: sa.Connection) -> None:
    columns = [sa.Column(name, sa.LargeBinary, nullable=False) for name in ("blocks", "text")]
    new = op.create_table("packed_readings", _of_plan(), *columns)
    for plan in connection.scalars(sa.select(_readings.c.plan)).all():
        _, *was = connection.execute(_readings.select().where(_readings.c.plan == plan)).one()
        connection.execute(new.insert().values((plan, *map(packing.compress, was))))
        _, *now = connection.execute(new.select().where(new.c.plan == plan)).one()
        if [*map(packing.unpack, now)] != was:
            raise _misread(f"the visible text of {plan}")
    op.drop_table("readings")
    op.rename_table("packed_readings", "readings")


def _expire_progress() -> None:
    op.add_column("events", sa.Column("expires", sa.Text))
    progress = _events.update().where(_events.c.body.contains('"progress":true'))
    op.execute(progress.values(expires=format_time(datetime.now(UTC) + PROGRESS_LASTS)))
    some = sa.text("expires IS NOT NULL")
    op.create_index(
        "events_by_expiry", "events", ["expires"], sqlite_where=some, postgresql_where=some
    )


def _copy(connection: sa.Connection, new: sa.Table, plan: str) -> None:
    own = sa.select(_old.c.number, _old.c.body).where(_old.c.plan == plan)
    bodies = {row.number: row.body for row in connection.execute(own)}
    for packed in packing.pack(_texts(connection, plan)):
        row = {"plan": plan, "body": bodies[packed.number], **packed._asdict()}
        connection.execute(new.insert(), row)


def _compare(connection: sa.Connection, new: sa.Table, plan: str) -> None:
    base = new.alias()
    joined = new.outerjoin(base, (base.c.plan == new.c.plan) & (base.c.number == new.c.base))
    stored = sa.select(new.c.content, base.c.content).select_from(joined)
    stored = stored.where(new.c.plan == plan, new.c.number == sa.bindparam("number"))
    for number, text in _texts(connection, plan):
        if packing.unpack(*connection.execute(stored, {"number": number}).one()) != text:
            raise _misread(f"revision {number} of {plan}")


def _misread(what: str) -> Unavailable:
    return Unavailable(f"{what} did not read back as it was stored; the database was left as it is")


def _texts(connection: sa.Connection, plan: str) -> Iterator[tuple[int, str]]:
    numbers = sa.select(_old.c.number).where(_old.c.plan == plan).order_by(_old.c.number)
    text = sa.select(_old.c.text).where(_old.c.plan == plan, _old.c.number == sa.bindparam("n"))
    for number in connection.scalars(numbers).all():
        yield number, connection.execute(text, {"n": number}).scalar_one()
