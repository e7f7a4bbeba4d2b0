"""Who is listening, and what is to be sent to webhooks."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Protocol

from consensus_core.rules.notices.webhooks import Delivery, Subscription
from consensus_core.rules.plans.listening import Lease


class LeaseRecords(Protocol):
    """The leases of agents that are listening."""

    def get(self, key: str, now: datetime) -> Lease | None:
        """Find a lease that has not run out."""

    def live(self, now: datetime) -> list[Lease]:
        """List the leases that have not run out."""

    def save(self, lease: Lease, now: datetime) -> None:
        """Save a lease, and forget all that have run out."""


class WebhookRecords(Protocol):
    """Projects' webhooks, and their undelivered messages."""

    def get(self, project_id: str) -> Subscription | None:
        """Find a project's webhook."""

    def projects(self) -> list[str]:
        """List the ids of the projects that have a webhook."""

    def save(self, subscription: Subscription) -> None:
        """Save a project's webhook."""

    def delete(self, project_id: str) -> None:
        """Remove a project's webhook and its messages."""

    def pending(self, project_id: str) -> list[Delivery]:
        """List a project's messages, oldest first."""

    def due(self, project_id: str, now: datetime) -> Delivery | None:
        """Find a project's oldest message that is due."""

    def failing(self, project_ids: Collection[str]) -> list[tuple[Delivery, int]]:
        """Give each project's latest message that has failed, and how many have."""

    def save_deliveries(self, deliveries: Iterable[Delivery], /) -> None:
        """Save messages."""

    def delete_delivery(self, delivery_id: str) -> None:
        """Remove a message."""
