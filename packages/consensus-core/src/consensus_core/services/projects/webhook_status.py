"""Telling a project's Owners how its webhook is doing."""

from collections.abc import Iterable

from consensus_core.kernel.call import Call
from consensus_core.rules.events import Event
from consensus_core.rules.notices import webhooks
from consensus_core.rules.notices.webhooks import WebhookFailure
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.views import ProjectRef
from consensus_core.rules.values import recast


def failures(call: Call, projects: Iterable[Project]) -> tuple[WebhookFailure, ...]:
    """List the failing webhooks among those of some projects that the caller owns in person."""
    caller = call.caller
    owned = {p.id: p for p in projects if caller.is_person and p.roles.of(caller) == "Owners"}
    return tuple(
        WebhookFailure(
            project=recast(owned[latest.project], ProjectRef),
            messages=count,
            reason=latest.reason,
            given_up=latest.is_given_up,
        )
        for latest, count in (call.db.webhooks.failing(owned) if owned else ())
    )


def announce(call: Call, project_id: str) -> None:
    """Log that a project's webhook was chosen, has failed or works again."""
    call.db.events.append(Event(kind=webhooks.EVENT, project=project_id, audience=project_id))
