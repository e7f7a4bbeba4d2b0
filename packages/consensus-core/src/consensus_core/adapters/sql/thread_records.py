"""Threads."""

import json
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from sqlalchemy import Text, bindparam, delete, or_, select, true

from consensus_core.adapters.sql import bodies
from consensus_core.adapters.sql.records import Records, Rows, Unindexed, among, each_of
from consensus_core.adapters.sql.search import Rank, SqlSearch
from consensus_core.adapters.sql.tables import STAGED, items, threads
from consensus_core.rules.plans.threads import Thread, ThreadState
from consensus_core.rules.plans.turns import ThreadSummary
from consensus_core.rules.wire import format_time

_OF_PLAN = threads.c.plan == bindparam("plan")
_THIS = _OF_PLAN & (threads.c.id == bindparam("id"))
_GET = select(threads.c.body).where(_THIS)
_OF = select(threads.c.body).where(_OF_PLAN).order_by(threads.c.number)
_GISTS = among(select(threads.c.plan, threads.c.gist).order_by(threads.c.number), threads.c.plan)
_PLACED = select(threads.c.plan, threads.c.body).join(items, items.c.id == threads.c.plan)
_LAST, _SPEAKER = threads.c.last_speaker, bindparam("speaker", type_=Text)
_IN_STATES = threads.c.state.in_(each_of("states"))
# As ranges of the index, so that the threads which the speaker ended are never read.
_OPEN_TO = or_(
    _IN_STATES & (_LAST < _SPEAKER),
    _IN_STATES & (_LAST > _SPEAKER),
    (threads.c.state == bindparam("to_apply", type_=Text)) & (_LAST == _SPEAKER),
)
_FEW = 1000
_MANY_OPEN = select(threads.c.number).where(_OPEN_TO).offset(_FEW).limit(1)
_UNANSWERED = _PLACED.add_columns(threads.c.number).where(_OPEN_TO, items.c.shelf == "tree")
_BY_STATE = _UNANSWERED.where(Unindexed(items.c.project).in_(each_of("projects")))
_BY_PROJECT = _UNANSWERED.where(items.c.project.in_(each_of("projects")))
_PROJECT = Unindexed(items.c.project)
_UNANSWERED_GISTS = (
    select(items.c.project, threads.c.gist)
    .join_from(threads, items, items.c.id == threads.c.plan)
    .where(_OPEN_TO, items.c.shelf == "tree", _PROJECT.in_(each_of("projects")))
    .where(_PROJECT.in_(each_of("whole")) | threads.c.gist.contains(bindparam("quoted")))
    .limit(bindparam("limit"))
)
_SETTLED = (
    _PLACED.where(
        threads.c.decided.is_not(None),
        items.c.shelf != "trash",
        items.c.project == bindparam("project"),
    )
    .order_by(threads.c.decided.desc(), threads.c.number.desc())
    .limit(bindparam("limit"))
)
_STAMPED = _PLACED.where(threads.c.body.contains(bindparam("account")), items.c.shelf != STAGED)
_MENTIONING = _STAMPED.add_columns(items.c.project).where(
    threads.c.mentions == true(), items.c.shelf == "tree"
)
# In a string the quotes would be escaped, so only a log's own field matches.
_LOGS = among(
    select(threads.c.plan, threads.c.body)
    .where(threads.c.body.contains(bindparam("field")))
    .order_by(threads.c.number),
    threads.c.plan,
)
_DELETE = delete(threads).where(_THIS)


class SqlThreads(Records):
    """The `ThreadRecords` port."""

    def get(self, plan_id: str, thread_id: str) -> Thread | None:
        body = self._value(_GET, plan=plan_id, id=thread_id)
        return bodies.recall(body, Thread) if body else None

    def of(self, plan_id: str) -> list[Thread]:
        return [bodies.recall(body, Thread) for (body,) in self._rows(_OF, plan=plan_id)]

    def gists(self, plan_ids: Collection[str]) -> Mapping[str, list[ThreadSummary]]:
        found: dict[str, list[ThreadSummary]] = {plan_id: [] for plan_id in plan_ids}
        for plan_id, gist in self._rows_among(*_GISTS, plan_ids):
            found[plan_id].append(_gist(gist))
        return found

    def unanswered(
        self, project_ids: Collection[str], states: Collection[ThreadState], speaker: str
    ) -> list[tuple[str, Thread]]:
        wanted = _open_to(states, speaker)
        # Start from whichever is likely fewer: the server's open threads, or the projects' plans.
        query = _BY_PROJECT if self._run(_MANY_OPEN, **wanted).first() else _BY_STATE
        rows = sorted(self._run(query, projects=[*project_ids], **wanted), key=lambda r: r.number)
        return [(row.plan, bodies.recall(row.body, Thread)) for row in rows]

    def latest_logs(self, plan_ids: Collection[str]) -> dict[str, Thread]:
        rows = self._rows_among(*_LOGS, plan_ids, field='"build":{')
        logs = [(plan_id, bodies.recall(body, Thread)) for plan_id, body in rows]
        # A merge may store an older log after a newer one.
        return dict(sorted(logs, key=lambda each: each[1].created))

    def unanswered_gists(
        self,
        project_ids: Collection[str],
        whole: Collection[str],
        states: Collection[ThreadState],
        speaker: str,
        limit: int,
    ) -> list[tuple[str, ThreadSummary]]:
        quoted = json.dumps(speaker)
        wanted = {"projects": [*project_ids], "whole": [*whole], "quoted": quoted, "limit": limit}
        rows = self._run(_UNANSWERED_GISTS, **wanted, **_open_to(states, speaker))
        return [(project, _gist(gist)) for project, gist in rows]

    def mentioning(self, project_ids: Collection[str], account_id: str) -> list[tuple[str, Thread]]:
        rows = self._rows(_MENTIONING, account=account_id)
        found = ((plan, bodies.recall(body, Thread)) for plan, body, p in rows if p in project_ids)
        return [(p, t) for p, t in found if any(each.account == account_id for each in t.mentions)]

    def settled(self, project_id: str, limit: int) -> list[tuple[str, Thread]]:
        return _placed(self._run(_SETTLED, project=project_id, limit=limit))

    def stamped_by(self, account_id: str) -> list[tuple[str, Thread]]:
        return _placed(self._run(_STAMPED, account=account_id))

    def save(self, plan_id: str, changed: Iterable[Thread]) -> None:
        changed = list(changed)
        self.save_places(plan_id, changed)
        SqlSearch(self._connection).index(plan_id, Rank.THREAD, {t.id: t.words for t in changed})

    def save_places(self, plan_id: str, changed: Iterable[Thread]) -> None:
        self._upsert(threads, ("plan", "id"), [_row(plan_id, thread) for thread in changed])

    def delete(self, plan_id: str, thread_id: str) -> None:
        self._run(_DELETE, plan=plan_id, id=thread_id)
        SqlSearch(self._connection).index(plan_id, Rank.THREAD, {thread_id: ""})


def _open_to(states: Collection[ThreadState], speaker: str) -> dict[str, object]:
    to_apply = "resolved" if "resolved" in states else ""
    return {"states": [*states], "speaker": speaker, "to_apply": to_apply}


def _row(plan_id: str, thread: Thread) -> dict[str, object]:
    gist = ThreadSummary.of(thread)
    return {
        "plan": plan_id,
        "id": thread.id,
        "state": thread.state,
        "last_speaker": gist.last_speaker,
        "decided": format_time(thread.resolved.at)
        if thread.resolved and not thread.is_on_build
        else None,
        "mentions": bool(thread.mentions),
        "gist": json.dumps(gist),
        "body": bodies.dump(thread),
    }


def _placed(rows: Rows) -> list[tuple[str, Thread]]:
    return [(plan_id, bodies.load(body, Thread)) for plan_id, body in rows]


@lru_cache(maxsize=4096)  # most threads boil down to one of a few
def _gist(text: str) -> ThreadSummary:
    return ThreadSummary._make(json.loads(text))
