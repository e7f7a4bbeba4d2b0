"""A project's webhook, which is told when something starts to wait on a person."""

from collections.abc import Mapping, Sequence
from typing import Annotated

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.common import ProjectName
from consensus_core.operations.plans import notices
from consensus_core.rules.access.accounts import Account
from consensus_core.rules.access.roles import Right
from consensus_core.rules.events import Event
from consensus_core.rules.governance.workflows import destinations
from consensus_core.rules.notices.notices import Notices
from consensus_core.rules.notices.webhooks import Subscription, WebhookFailure
from consensus_core.rules.plans.projects import Project
from consensus_core.services.projects import webhook_status

_ROUTE = "/api/projects/{Project}/webhook"


@attrs.frozen(kw_only=True)
class ProjectWebhook:
    """A project's `destination`, the `choices` that it has, and its undelivered messages."""

    destination: str | None
    choices: tuple[str, ...]
    pending: int
    failure: WebhookFailure | None


@operation(f"GET {_ROUTE}", who=Right.MANAGE, for_people=True)
def read_webhook(call: Call, *, project: ProjectName) -> ProjectWebhook:
    """Show where a project sends its notifications, and whether they arrive."""
    home = call.project(project)
    chosen = call.db.webhooks.get(home.id)
    return ProjectWebhook(
        destination=chosen.destination if chosen else None,
        choices=tuple(
            each.name
            for each in call.db.governance.destinations.all()
            if each.kind == "webhook" and each.is_for(home.id)
        ),
        pending=len(call.db.webhooks.pending(home.id)),
        failure=next(iter(webhook_status.failures(call, [home])), None),
    )


@operation(f"PUT {_ROUTE}", who=Right.MANAGE, for_people=True)
def set_webhook(
    call: Call,
    *,
    project: ProjectName,
    destination: Annotated[str | None, About("a webhook destination's name, or null for none")],
) -> ProjectWebhook:
    """Choose where a project sends its notifications. Undelivered messages are tried at once."""
    home, records = call.project(project), call.db.webhooks
    if destination is None:
        records.delete(home.id)
    else:
        destinations.find(call.db.governance.destinations.all(), destination, "webhook", home.id)
        chosen = records.get(home.id) or Subscription(
            project=home.id,
            destination=destination,
            cursor=str(call.db.events.end()),
            known={who.id: seen.known for who, seen in looks(call, home, (), {})},
        )
        records.save(attrs.evolve(chosen, destination=destination))
        records.save_deliveries(attrs.evolve(d, due=call.now) for d in records.pending(home.id))
        call.then(call.world.worker.wake)
    webhook_status.announce(call, home.id)
    return read_webhook(call, project=home.id)


def looks(
    call: Call, project: Project, recent: Sequence[Event], known: Mapping[str, Sequence[str]]
) -> list[tuple[Account, Notices]]:
    """Look at the inbox of each person in a project, given the keys of the last look by account."""
    return [
        (each, notices.look(call.reading_as(each), project.id, recent, {*known.get(each.id, ())}))
        for each in call.accounts
        if each.type != "service" and project.roles.of_account(each)
    ]
