"""Leases, webhooks and their messages."""

from collections.abc import Collection, Iterable
from datetime import datetime
from hashlib import sha256

from sqlalchemy import bindparam, delete, func, select, true

from consensus_core.adapters.sql import bodies
from consensus_core.adapters.sql.records import Records
from consensus_core.adapters.sql.tables import deliveries, leases, webhooks
from consensus_core.rules.notices.webhooks import Delivery, Subscription
from consensus_core.rules.plans.listening import Lease
from consensus_core.rules.wire import format_time

_LIVE = select(leases.c.body).where(leases.c.until > bindparam("now"))
_LEASE = _LIVE.where(leases.c.id == bindparam("id"))
_FORGET = delete(leases).where(leases.c.until <= bindparam("now"))

_WEBHOOK = select(webhooks.c.body).where(webhooks.c.project == bindparam("project"))
_PROJECTS = select(webhooks.c.project)
_DELETE = delete(webhooks).where(webhooks.c.project == bindparam("project"))
_PENDING = (
    select(deliveries.c.body)
    .where(deliveries.c.project == bindparam("project"))
    .order_by(deliveries.c.number)
)
_DUE = _PENDING.where(deliveries.c.due <= bindparam("now")).limit(1)
_FAILED = (
    select(deliveries.c.project, func.max(deliveries.c.number), func.count())
    .where(deliveries.c.failed == true())
    .group_by(deliveries.c.project)
)
_NUMBERED = select(deliveries.c.body).where(deliveries.c.number == bindparam("number"))
_DELETE_DELIVERY = delete(deliveries).where(deliveries.c.id == bindparam("id"))


class SqlLeases(Records):
    """The `LeaseRecords` port."""

    def get(self, key: str, now: datetime) -> Lease | None:
        body = self._value(_LEASE, id=_digest(key), now=format_time(now))
        return bodies.recall(body, Lease) if body else None

    def live(self, now: datetime) -> list[Lease]:
        return [bodies.recall(body, Lease) for (body,) in self._rows(_LIVE, now=format_time(now))]

    def save(self, lease: Lease, now: datetime) -> None:
        until, body = format_time(lease.until), bodies.dump(lease)
        self._upsert(leases, ("id",), [{"id": _digest(lease.key), "until": until, "body": body}])
        self._change(_FORGET, now=format_time(now))


class SqlWebhooks(Records):
    """The `WebhookRecords` port."""

    def get(self, project_id: str) -> Subscription | None:
        body = self._value(_WEBHOOK, project=project_id)
        return bodies.load(body, Subscription) if body else None

    def projects(self) -> list[str]:
        return [project for (project,) in self._rows(_PROJECTS)]

    def save(self, subscription: Subscription) -> None:
        row = {"project": subscription.project, "body": bodies.dump(subscription)}
        self._upsert(webhooks, ("project",), [row])

    def delete(self, project_id: str) -> None:
        self._run(_DELETE, project=project_id)

    def pending(self, project_id: str) -> list[Delivery]:
        return [bodies.load(body, Delivery) for (body,) in self._rows(_PENDING, project=project_id)]

    def due(self, project_id: str, now: datetime) -> Delivery | None:
        body = self._run(_DUE, project=project_id, now=format_time(now)).scalar()
        return bodies.load(body, Delivery) if body else None

    def failing(self, project_ids: Collection[str]) -> list[tuple[Delivery, int]]:
        return [
            (bodies.load(self._value(_NUMBERED, number=latest), Delivery), count)
            for project, latest, count in self._rows(_FAILED)
            if project in project_ids
        ]

    def save_deliveries(self, changed: Iterable[Delivery], /) -> None:
        rows = [
            {
                "id": each.id,
                "project": each.project,
                "due": format_time(each.due),
                "failed": each.failures > 0,
                "body": bodies.dump(each),
            }
            for each in changed
        ]
        self._upsert(deliveries, ("id",), rows)

    def delete_delivery(self, delivery_id: str) -> None:
        self._run(_DELETE_DELIVERY, id=delivery_id)


def _digest(key: str) -> str:
    """Shorten a key, which holds a path, to what PostgreSQL can index."""
    return sha256(key.encode()).hexdigest()
