"""Plans, their revisions and their submissions."""

import json
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any

import attrs
from sqlalchemy import bindparam, func, insert, select, true, update

from consensus_core.adapters.sql import bodies, packing
from consensus_core.adapters.sql.records import Records, Unindexed, among, each_of
from consensus_core.adapters.sql.search import Rank, SqlSearch
from consensus_core.adapters.sql.tables import (
    STAGED,
    items,
    plans,
    readings,
    revisions,
    submissions,
)
from consensus_core.ports.plan_records import ReturnedPlans
from consensus_core.rules.plans import rounds
from consensus_core.rules.plans.plans import Plan, Revision, RevisionText
from consensus_core.rules.plans.reviewers import Author
from consensus_core.rules.plans.rounds import Submission
from consensus_core.rules.plans.tree import Shelf
from consensus_core.rules.text.visible import Block, Visible
from consensus_core.rules.values import recast
from consensus_core.rules.wire import format_time

_PLANS = select(plans.c.body, items.c.project, items.c.shelf).join_from(plans, items)
_GET = _PLANS.where(plans.c.id == bindparam("id"), items.c.shelf != STAGED)
_LATEST_FIRST = _PLANS.order_by(plans.c.updated.desc(), plans.c.id)
_ON = _LATEST_FIRST.where(
    items.c.shelf.in_(each_of("shelves")), items.c.project.in_(each_of("projects"))
)
_TRASHED = _LATEST_FIRST.where(items.c.shelf == "trash")
_IN_TREES = _LATEST_FIRST.where(
    items.c.shelf == "tree", Unindexed(items.c.project).in_(each_of("projects"))
)
_IN_REVIEW = _IN_TREES.where(plans.c.in_review == true())
_UNSETTLED = _IN_TREES.where(plans.c.unsettled == true())
_IS_CHANGED = (plans.c.unsettled == true()) & plans.c.returned_to.is_(None)
_CHANGED = _IN_TREES.where(_IS_CHANGED)
_RETURNED = (
    select(items.c.project, plans.c.returned_to, func.count())
    .join_from(plans, items)
    .where(plans.c.unsettled == true(), plans.c.returned_to.is_not(None), items.c.shelf == "tree")
    .group_by(plans.c.returned_to, Unindexed(items.c.project))
)
_RETURNED_TO = _UNSETTLED.add_columns(plans.c.returned_to).where(
    plans.c.returned_to.in_(each_of("authors"))
)
_CHILD = items.alias("child")
_PARENTS = among(
    _PLANS.add_columns(_CHILD.c.id).join(_CHILD, _CHILD.c.parent == plans.c.id), _CHILD.c.id
)
_MAY_BE_THEIRS = Unindexed(items.c.project).in_(each_of("owned")) | plans.c.body.contains(
    bindparam("account")
)
_UNDECIDED = (
    _IN_TREES.where((plans.c.in_review == true()) | _IS_CHANGED, _MAY_BE_THEIRS)
    .order_by(None)
    .limit(bindparam("limit"))
)
# For most saves. An index is written again whenever its column is set, even to what it was.
_UPDATE_UNINDEXED = update(plans).where(
    plans.c.id == bindparam("plan"),
    *(
        column.is_not_distinct_from(bindparam(f"same_{column.name}"))
        for column in plans.c["title", "in_review", "unsettled", "returned_to"]
    ),
)
_READING = select(readings.c.text, readings.c.blocks).where(readings.c.plan == bindparam("plan"))
_ADD_REVISION = insert(revisions)
_REVISIONS = (
    select(revisions.c.body)
    .where(revisions.c.plan == bindparam("plan"))
    .order_by(revisions.c.number)
)
_FIRST_REVISION = _REVISIONS.where(revisions.c.number == 1)
_BASE = revisions.alias("whole")
_TEXTS = (
    _REVISIONS.add_columns(revisions.c.content, _BASE.c.content)
    .outerjoin(_BASE, (_BASE.c.plan == revisions.c.plan) & (_BASE.c.number == revisions.c.base))
    .where(revisions.c.number.between(bindparam("first"), bindparam("last")))
)
_LAST_WHOLE = (
    select(*revisions.c[packing.Packed._fields])
    .where(revisions.c.plan == bindparam("plan"), revisions.c.base.is_(None))
    .order_by(revisions.c.number.desc())
    .limit(1)
)
_WITH_TEXT = select(func.max(revisions.c.number)).where(
    revisions.c.plan == bindparam("plan"),
    revisions.c.number > bindparam("after"),
    revisions.c.digest == bindparam("digest"),
)
_REVISIONS_BY = select(revisions.c.plan, revisions.c.body).where(
    revisions.c.body.contains(bindparam("account"))
)
_SUBMISSION = select(submissions).where(
    submissions.c.project == bindparam("project"), submissions.c.key == bindparam("key")
)


class SqlPlans(Records):
    """The `PlanRecords` port."""

    def get(self, plan_id: str) -> Plan | None:
        return next(map(_plan, self._rows(_GET, id=plan_id)), None)

    def on(self, shelves: Collection[Shelf], project_ids: Collection[str]) -> list[Plan]:
        return list(map(_plan, self._run(_ON, shelves=[*shelves], projects=[*project_ids])))

    def trashed(self) -> list[Plan]:
        return list(map(_plan, self._run(_TRASHED)))

    def in_review(self, project_ids: Collection[str]) -> list[Plan]:
        rows = self._run(_IN_REVIEW, projects=[*project_ids])
        return list(map(_plan, rows))

    def parents(self, plan_ids: Collection[str]) -> dict[str, Plan]:
        rows = self._rows_among(*_PARENTS, plan_ids)
        return {child: _plan(parent) for *parent, child in rows}

    def unsettled(self, project_ids: Collection[str]) -> list[Plan]:
        return list(map(_plan, self._run(_UNSETTLED, projects=[*project_ids])))

    def changed_since_approval(self, project_ids: Collection[str]) -> list[Plan]:
        return list(map(_plan, self._run(_CHANGED, projects=[*project_ids])))

    def returned(self, project_ids: Collection[str]) -> list[ReturnedPlans]:
        return [
            ReturnedPlans(project, tuple(map(Author._make, json.loads(authors))), count)
            for project, authors, count in self._rows(_RETURNED)
            if project in project_ids
        ]

    def returned_to(self, groups: Collection[ReturnedPlans]) -> list[Plan]:
        wanted = {(each.project, json.dumps(each.authors)) for each in groups}
        projects, authors = [each for each, _ in wanted], [each for _, each in wanted]
        rows = self._run(_RETURNED_TO, projects=projects, authors=authors).all() if wanted else ()
        return [_plan(row[:-1]) for row in rows if (row.project, row.returned_to) in wanted]

    def undecided(
        self, project_ids: Collection[str], owned: Collection[str], account_id: str, limit: int
    ) -> list[Plan]:
        wanted = {"projects": [*project_ids], "owned": [*owned], "account": account_id}
        return list(map(_plan, self._run(_UNDECIDED, limit=limit, **wanted)))

    def save(self, plan: Plan) -> None:
        row = {"updated": format_time(plan.updated), "body": bodies.dump(plan)}
        indexed = {
            "title": plan.title,
            "in_review": plan.review is not None,
            "unsettled": plan.is_unsettled,
            "returned_to": json.dumps(self._authors(plan)) if plan.is_sent_back else None,
        }
        same = {f"same_{name}": value for name, value in indexed.items()}
        if not self._change(_UPDATE_UNINDEXED, plan=plan.id, **same, **row):
            self._upsert(plans, ("id",), [{"id": plan.id, **indexed, **row}])
            SqlSearch(self._connection).index(plan.id, Rank.TITLE, {"": plan.title})

    def add_revisions(self, plan: Plan, added: Sequence[RevisionText], document: Visible) -> None:
        self.save(plan)
        base = next(map(packing.Packed._make, self._rows(_LAST_WHOLE, plan=plan.id)), None)
        packed = packing.pack(((each.revision, each.text) for each in added), base)
        rows = [
            {"plan": plan.id, "body": bodies.dump(recast(each, Revision)), **columns._asdict()}
            for each, columns in zip(added, packed, strict=True)
        ]
        self._run_each(_ADD_REVISION, rows)
        text, blocks = map(packing.compress, (document.text, json.dumps(document.blocks)))
        self._upsert(readings, ("plan",), [{"plan": plan.id, "text": text, "blocks": blocks}])
        SqlSearch(self._connection).index(plan.id, Rank.TEXT, {"": document.text})

    def document(self, plan_id: str) -> Visible:
        return _reading(*self._run(_READING, plan=plan_id).one())

    def revision(self, plan_id: str, number: int) -> RevisionText | None:
        return next(iter(self.texts(plan_id, number, number)), None)

    def revisions(self, plan_id: str) -> list[Revision]:
        return [
            bodies.load(body, Revision) for body in self._run(_REVISIONS, plan=plan_id).scalars()
        ]

    def texts(self, plan_id: str, first: int, last: int) -> list[RevisionText]:
        rows = self._rows(_TEXTS, plan=plan_id, first=first, last=last)
        return [bodies.load(body, RevisionText, text=packing.unpack(*rest)) for body, *rest in rows]

    def revision_with(self, plan_id: str, text: str, after: int) -> int | None:
        digest = packing.digest(text)
        number: int | None = self._value(_WITH_TEXT, plan=plan_id, digest=digest, after=after)
        return number

    def revisions_by(self, account_id: str) -> list[tuple[str, Revision]]:
        rows = self._run(_REVISIONS_BY, account=account_id)
        found = ((plan_id, bodies.load(body, Revision)) for plan_id, body in rows)
        return [(plan_id, each) for plan_id, each in found if each.account == account_id]

    def submission(self, project_id: str, key: str) -> Submission | None:
        row = self._run(_SUBMISSION, project=project_id, key=key).mappings().first()
        return Submission(**row) if row else None

    def save_submission(self, submission: Submission) -> None:
        self._upsert(submissions, ("project", "key"), [attrs.asdict(submission)])

    def _authors(self, plan: Plan) -> list[Author]:
        # Only an imported plan has a verdict before its revisions, and its names are no accounts.
        first = self._value(_FIRST_REVISION, plan=plan.id)
        stamps = rounds.authors(plan, bodies.load(first, Revision)) if first else []
        return [Author(each.account, each.service) for each in stamps]


def _plan(row: Sequence[Any]) -> Plan:
    body, project, shelf = row
    return bodies.recall(
        body, Plan, project=project, archived=shelf == "archive", trashed=shelf == "trash"
    )


@lru_cache(maxsize=1)  # a write reads it again on each attempt
def _reading(text: bytes, blocks: bytes) -> Visible:
    places = json.loads(packing.unpack(blocks))
    return Visible(packing.unpack(text), tuple(map(Block._make, places)))
