"""Finding the secrets that this process cannot decrypt."""

from collections.abc import Iterator

from consensus_core.kernel.call import Call
from consensus_core.rules.secrets import UnreadableSecret, is_unreadable


def find(call: Call) -> Iterator[UnreadableSecret]:
    """List what holds one."""
    kept = call.db.governance
    for connection in call.connections:
        if is_unreadable(connection.key):
            yield UnreadableSecret(kind="connection", id=connection.id, name=connection.name)
    for place in kept.destinations.all():
        if not place.is_readable:
            yield UnreadableSecret(kind="destination", id=place.name, name=place.name)
    inputs = {each.workflow_id: each.input for each in kept.schedules.all()}
    for workflow in kept.workflows.on(kept.boards.keys()):
        if is_unreadable(workflow.source):
            yield UnreadableSecret(kind="workflow", id=workflow.id, name=workflow.name)
        if is_unreadable(inputs.get(workflow.id)):
            yield UnreadableSecret(kind="schedule", id=workflow.id, name=workflow.name)
