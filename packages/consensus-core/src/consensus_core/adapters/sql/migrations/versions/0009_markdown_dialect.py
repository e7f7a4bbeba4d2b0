"""Reads each plan again, now that formulas, more HTML and a row's extra cells are drawn.

Where a plan's visible text changes, its reading, its search index and its threads move with it.
"""

import json
from typing import Any

import attrs
import sqlalchemy as sa
from alembic import op

from consensus_core.adapters.sql import bodies
from consensus_core.adapters.sql.search import Rank, SqlSearch
from consensus_core.rules.plans.anchors import Anchor, Found
from consensus_core.rules.plans.rereading import Rereading, respelled
from consensus_core.rules.text.visible import Block, Span, Visible

revision = "0009"
down_revision = "0008"

_readings = sa.table("readings", *map(sa.column, ("plan", "text", "blocks")))
_revisions = sa.table("revisions", *map(sa.column, ("plan", "number", "text")))
_threads = sa.table("threads", *map(sa.column, ("plan", "number", "gist", "body")))
# Where a thread's gist says whether it is detached.
_DETACHED = 1


def upgrade() -> None:
    """Go through the plans one at a time, so that only one is in memory."""
    connection = op.get_bind()
    for plan in connection.scalars(sa.select(_readings.c.plan)).all():
        _reread(connection, plan)


def _reread(connection: sa.Connection, plan: str) -> None:
    stored = connection.execute(sa.select(_readings).where(_readings.c.plan == plan)).one()
    then = Visible(stored.text, tuple(map(Block._make, json.loads(stored.blocks))))
    texts = sa.select(_revisions.c.text).where(_revisions.c.plan == plan)
    latest, *earlier = connection.scalars(texts.order_by(_revisions.c.number.desc()))
    history = [head := Rereading(latest, then), *map(Rereading, earlier)]
    if head.now != then:
        reading = {"text": head.now.text, "blocks": json.dumps(head.now.blocks)}
        connection.execute(_readings.update().where(_readings.c.plan == plan).values(reading))
        SqlSearch(connection).index(plan, Rank.TEXT, {"": head.now.text})
    for row in connection.execute(sa.select(_threads).where(_threads.c.plan == plan)).all():
        thread, gist = json.loads(row.body), json.loads(row.gist)
        if thread.get("anchor") and (moved := thread | _places(thread, history)) != thread:
            gist[_DETACHED] = moved["found"] is None
            values = {"body": bodies.dump(moved), "gist": json.dumps(gist)}
            connection.execute(_threads.update().where(_threads.c.number == row.number), values)


def _places(thread: dict[str, Any], history: list[Rereading]) -> dict[str, Any]:
    def gone(anchor: dict[str, Any]) -> dict[str, Any]:
        return attrs.asdict(respelled(Anchor(**anchor), history))

    head, found = history[0], thread.get("found")
    former = {"former": [*map(gone, thread["former"])]} if thread.get("former") else {}
    if not found:
        return former | {"anchor": gone(thread["anchor"]), "found": None}
    if head.now.text == head.then.text:
        return former
    if not (span := head.moved(Span(found["start_char"], found["end_char"]))):
        return former | {"found": None}
    anchor, place = Anchor.at(head.now, span), Found.at(head.now, span)
    return former | {"anchor": attrs.asdict(anchor), "found": attrs.asdict(place)}
