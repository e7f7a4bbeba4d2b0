"""The rounds of builds, and their fingerprints."""

from collections.abc import Collection, Iterable

import attrs
from sqlalchemy import bindparam, func, insert, select

from consensus_core.adapters.sql import bodies
from consensus_core.adapters.sql.records import Records, Unindexed, each_of
from consensus_core.adapters.sql.tables import build_fingerprints as marks
from consensus_core.adapters.sql.tables import build_rounds as rounds
from consensus_core.adapters.sql.tables import items
from consensus_core.rules.builds import fingerprints
from consensus_core.rules.builds.rounds import BuildRound
from consensus_core.rules.builds.snapshots import Snapshot

_BODIES = (
    select(rounds.c.body)
    .where(rounds.c.plan == bindparam("plan"))
    .order_by(rounds.c.log, rounds.c.number)
)
_OF = _BODIES.add_columns(rounds.c.diff)
_LISTED = _BODIES.where(rounds.c.log == bindparam("log"))
_GET = _OF.where(rounds.c.log == bindparam("log"), rounds.c.number == bindparam("number"))
_INDEXED = select(marks.c.fingerprint).where(
    marks.c.plan == bindparam("plan"), marks.c.log == bindparam("log")
)
_INDEX = insert(marks)
_IN_VIEW = (
    items.c.id == Unindexed(marks.c.plan),
    items.c.shelf != "trash",
    Unindexed(items.c.project).in_(each_of("projects")),
)
_HAVING = (
    select(marks.c.plan, marks.c.log)
    .where(marks.c.fingerprint.in_(each_of("marks")), *_IN_VIEW)
    .group_by(marks.c.log, marks.c.plan)
    .order_by(func.count().desc(), marks.c.plan, marks.c.log)
    .limit(bindparam("limit"))
)
_STARTING = (
    select(marks.c.fingerprint)
    .distinct()
    .where(marks.c.fingerprint.between(bindparam("first"), bindparam("last")), *_IN_VIEW)
)


class SqlBuilds(Records):
    """The `BuildRecords` port."""

    def get(self, plan_id: str, log_id: str, number: int) -> BuildRound | None:
        rows = self._rows(_GET, plan=plan_id, log=log_id, number=number)
        return next((_round(*row) for row in rows), None)

    def listed(self, plan_id: str, log_id: str) -> list[BuildRound]:
        rows = self._rows(_LISTED, plan=plan_id, log=log_id)
        return [bodies.load(body, BuildRound) for (body,) in rows]

    def of(self, plan_id: str) -> list[BuildRound]:
        found = (_round(*row) for row in self._rows(_OF, plan=plan_id))
        return sorted(found, key=lambda each: (each.log, each.number))  # whatever the collation

    def save(self, plan_id: str, saved: Iterable[BuildRound]) -> None:
        for each in saved:
            key = {"plan": plan_id, "log": each.log}
            body, diff = bodies.dump(attrs.evolve(each, diff=Snapshot())), bodies.dump(each.diff)
            row = {**key, "number": each.number, "body": body, "diff": diff}
            self._upsert(rounds, ("plan", "log", "number"), [row])
            new = fingerprints.of_round(each) - {mark for (mark,) in self._rows(_INDEXED, **key)}
            self._run_each(_INDEX, [{**key, "fingerprint": mark} for mark in sorted(new)])

    def having(
        self, fingerprints: Collection[str], project_ids: Collection[str], limit: int
    ) -> list[tuple[str, str]]:
        rows = self._run(_HAVING, marks=[*fingerprints], projects=[*project_ids], limit=limit)
        return [(row.plan, row.log) for row in rows]

    def starting_with(self, start: str, project_ids: Collection[str]) -> list[str]:
        rows = self._run(_STARTING, first=start, last=f"{start}z", projects=[*project_ids])
        return [mark for mark in rows.scalars() if mark.startswith(start)]


def _round(body: str, diff: str) -> BuildRound:
    return attrs.evolve(bodies.load(body, BuildRound), diff=bodies.load(diff, Snapshot))
