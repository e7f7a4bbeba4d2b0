"""The full-text index: FTS5 on SQLite, and tsvector on PostgreSQL.

Both are given our own terms, which hold no ASCII punctuation and so no query syntax.

A plan's text is indexed in chunks, so that an edit rewrites only the rows of those that it changes.
In those rows, `thread` holds the chunk's digest.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import IntEnum
from hashlib import blake2b
from typing import Any

from sqlalchemy import (
    ColumnElement,
    FromClause,
    Select,
    bindparam,
    case,
    column,
    delete,
    func,
    insert,
    intersect,
    literal,
    select,
    table,
    text,
    union_all,
)

from consensus_core.adapters.sql.records import Records
from consensus_core.adapters.sql.tables import items, plans
from consensus_core.adapters.sql.tables import search_entries as entries
from consensus_core.ports import Match
from consensus_core.rules.text.chunks import chunks
from consensus_core.rules.text.terms import terms

# A term this long also finds the words that begin with it.
_PREFIX = 3
# A tsvector must stay under 1 MB, and a term can take 160 bytes.
_TERMS_IN_VECTOR = 5000
# More words than this are a quotation, which stands in one place.
_SPREAD_TERMS = 12
# SQLite joins at most 500 queries into one.
_QUERIES_JOINED = 400

_FORGET = delete(entries).where(
    entries.c.plan == bindparam("plan"),
    entries.c.rank == bindparam("rank"),
    entries.c.thread == bindparam("thread"),
)
_ADD = insert(entries)
_KEYS = select(entries.c.thread).where(
    entries.c.plan == bindparam("plan"), entries.c.rank == bindparam("rank")
)
_FTS = table("search_words", column("rowid"), column("search_words"))


class Rank(IntEnum):
    """Where words stand, in the order that results are shown."""

    TITLE = 0
    TEXT = 1
    THREAD = 2


_THREAD = case((entries.c.rank == Rank.THREAD.value, entries.c.thread), else_="")
_SOURCES = select(entries.c.plan, _THREAD.label("thread"), entries.c.rank)


class SqlSearch(Records):
    """The `SearchIndex` port, and the writing of it."""

    def index(self, plan_id: str, rank: Rank, texts: Mapping[str, str]) -> None:
        """Replace the words of a title or a text (under ""), or of threads (under their ids)."""
        stale: Collection[str] = texts.keys()
        if rank is Rank.TEXT:
            stored = {key for (key,) in self._rows(_KEYS, plan=plan_id, rank=rank.value)}
            due = {_digest(chunk): chunk for chunk in chunks(texts[""])}
            stale, texts = stored - due.keys(), {k: due[k] for k in due if k not in stored}
        source = {"plan": plan_id, "rank": rank.value}
        self._run_each(_FORGET, [{**source, "thread": key} for key in stale])
        rows = [
            {**source, "thread": key, "words": words}
            for key in texts
            for words in self.pieces(terms(texts[key]))
        ]
        self._run_each(_ADD, rows)

    def find(self, wanted: Sequence[str], project_ids: Collection[str], limit: int) -> list[Match]:
        hits = self._hits(wanted)
        # Looked up hit by hit, since a join would tempt either database to read every plan.
        project = select(items.c.project).where(items.c.id == hits.c.plan, items.c.shelf != "trash")
        updated = select(plans.c.updated).where(plans.c.id == hits.c.plan).scalar_subquery()
        statement = (
            select(hits.c.plan, hits.c.thread)
            .where(project.scalar_subquery().in_([*project_ids]))
            .group_by(hits.c.plan, hits.c.thread)
            .order_by(func.min(hits.c.rank), updated.desc(), hits.c.plan, hits.c.thread)
            .limit(limit)
        )
        return [Match(plan_id, thread or None) for plan_id, thread in self._run(statement)]

    def pieces(self, found: list[str]) -> Iterator[str]:
        """Join terms into as many rows as this database needs."""
        size = len(found) + 1 if self._is_sqlite else _TERMS_IN_VECTOR
        return (" ".join(found[start : start + size]) for start in range(0, len(found), size))

    def _hits(self, wanted: Sequence[str]) -> FromClause:
        """Select each title, text or thread with every term, and each plan that has them all."""
        has = self._sqlite_has if self._is_sqlite else self._postgresql_has
        if self._is_sqlite:
            together = _SOURCES.where(self._sqlite_has(*wanted)).subquery()
        else:  # term by term, because a long text's terms lie in several rows
            together = intersect(*(_SOURCES.where(has(term)) for term in wanted)).subquery()
        if len(wanted) == 1:
            return together
        ranks = [Rank.TEXT] if len(wanted) > _SPREAD_TERMS else [Rank.TITLE, Rank.TEXT]
        of_plan = select(entries.c.plan).where(entries.c.rank.in_([*map(int, ranks)]))
        spread = _in_all([of_plan.where(has(term)) for term in wanted])
        as_texts = select(spread.c.plan, literal(""), literal(Rank.TEXT.value))
        return union_all(select(together), as_texts).subquery()

    @staticmethod
    def _sqlite_has(*wanted: str) -> ColumnElement[bool]:
        query = " AND ".join(f'"{term}"{"*" * (len(term) >= _PREFIX)}' for term in wanted)
        numbers = select(_FTS.c.rowid).where(_FTS.c.search_words.op("MATCH")(query))
        return entries.c.number.in_(numbers)

    @staticmethod
    def _postgresql_has(term: str) -> ColumnElement[bool]:
        query = f"'{term}'{':*' * (len(term) >= _PREFIX)}"
        as_query = text("CAST(:query AS tsquery)").bindparams(
            bindparam("query", query, unique=True)
        )
        return entries.c.words.bool_op("@@")(as_query)


def _digest(chunk: str) -> str:
    return blake2b(chunk.encode(), digest_size=12).hexdigest()


def _in_all(queries: Sequence[Select[Any]]) -> FromClause:
    starts = range(0, len(queries), _QUERIES_JOINED)
    groups = [intersect(*queries[at : at + _QUERIES_JOINED]).subquery() for at in starts]
    return intersect(*map(select, groups)).subquery() if groups[1:] else groups[0]
