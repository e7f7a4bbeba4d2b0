"""A project's webhook, and the messages that are still to be delivered to it."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from hashlib import sha256

import attrs

from consensus_core.rules import limits
from consensus_core.rules.notices.notices import Notice
from consensus_core.rules.plans.views import ProjectRef
from consensus_core.rules.wire import SPARSE, Json, format_time

EVENT = "webhook"

_PAUSES = (5, 30, 120, 600, 3600)
# About three days' worth.
_MOST_FAILURES = 77
_NEVER = datetime(9999, 1, 1, tzinfo=UTC)


@attrs.frozen(kw_only=True)
class Subscription:
    """A project's destination, how far the event log was read, and what then waited on whom."""

    project: str
    destination: str
    cursor: str
    # The keys of `Notices.known`, by account id.
    known: dict[str, tuple[str, ...]]


@attrs.frozen(kw_only=True)
class Delivery:
    """A message that its receiver has not yet accepted. `id` is its `webhook-id`."""

    id: str
    project: str
    body: Json
    due: datetime
    failures: int = 0
    reason: str = ""

    @property
    def is_given_up(self) -> bool:
        """Whether it is sent again only when an Owner asks."""
        return self.due == _NEVER


@attrs.frozen(kw_only=True)
class WebhookFailure:
    """How many of a project's messages have failed so far, and why one of them did."""

    project: ProjectRef
    messages: int
    reason: str
    # Whether even the latest of them is no longer tried.
    given_up: bool = attrs.field(default=False, metadata=SPARSE)

    @property
    def sentence(self) -> str:
        """What to tell the project's Owners."""
        count = "1 message is" if self.messages == 1 else f"{self.messages} messages are"
        next_step = "to be sent again"
        if self.given_up:
            next_step = "and no longer tried. Save the webhook to try again"
        return (
            f"The webhook of {self.project.name} is failing: {self.reason.rstrip('.')}. "
            f"{count} kept, {next_step}."
        )


def deliveries(new: Mapping[str, Sequence[Notice]], address: str, now: datetime) -> list[Delivery]:
    """Make one message for each thing, given each login's notices. None holds a plan's words."""
    found: dict[str, tuple[Notice, list[str]]] = {}
    for login, notices in new.items():
        for each in notices:
            found.setdefault(each.id, (each, []))[1].append(login)
    return [
        Delivery(
            id=f"msg_{sha256(each.id.encode()).hexdigest()[:32]}",
            project=each.project.id,
            due=now,
            body={
                "type": f"waiting.{each.kind}",
                "timestamp": format_time(now),
                "data": {
                    "project": each.project.name,
                    "title": each.title,
                    "link": address.rstrip("/") + each.path,
                    "waitsOn": logins,
                },
            },
        )
        for each, logins in found.values()
    ]


def failed(delivery: Delivery, reason: str, now: datetime, asked: int = 0) -> Delivery:
    """Put a message off, for longer after each failure and at least as its receiver `asked`.

    After many failures it waits until an Owner asks.
    """
    pause = max(asked, _PAUSES[min(delivery.failures, len(_PAUSES) - 1)])
    return attrs.evolve(
        delivery,
        failures=delivery.failures + 1,
        reason=limits.storable(reason[: limits.NAME_CHARACTERS]),
        due=now + timedelta(seconds=pause) if delivery.failures + 1 < _MOST_FAILURES else _NEVER,
    )
