"""The full-text index: FTS5 on SQLite, and tsvector on PostgreSQL.

Both are given our own terms, which hold no ASCII punctuation and so no query syntax.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import IntEnum

from sqlalchemy import (
    ColumnElement,
    FromClause,
    bindparam,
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
from consensus_core.rules.text.terms import terms

# A term this long also finds the words that begin with it.
_PREFIX = 3
# A tsvector must stay under 1 MB, and a term can take 160 bytes.
_TERMS_IN_VECTOR = 5000
# More words than this are a quotation, which stands in one place.
_SPREAD_TERMS = 12

_FORGET = delete(entries).where(
    entries.c.plan == bindparam("plan"),
    entries.c.rank == bindparam("rank"),
    entries.c.thread == bindparam("thread"),
)
_ADD = insert(entries)
_SOURCES = select(entries.c.plan, entries.c.thread, entries.c.rank)
_FTS = table("search_words", column("rowid"), column("search_words"))


class Rank(IntEnum):
    """Where words stand, in the order that results are shown."""

    TITLE = 0
    TEXT = 1
    THREAD = 2


class SqlSearch(Records):
    """The `SearchIndex` port, and the writing of it."""

    def index(self, plan_id: str, rank: Rank, texts: Mapping[str, str]) -> None:
        """Replace the words of a title or a text (under ""), or of threads (under their ids)."""
        keys = {thread: {"plan": plan_id, "rank": rank.value, "thread": thread} for thread in texts}
        self._run_each(_FORGET, list(keys.values()))
        rows = [
            {**keys[t], "words": words} for t in texts for words in self.pieces(terms(texts[t]))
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
        if not 1 < len(wanted) <= _SPREAD_TERMS:
            return together
        of_plan = select(entries.c.plan).where(entries.c.rank != Rank.THREAD.value)
        spread = intersect(*(of_plan.where(has(term)) for term in wanted)).subquery()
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
