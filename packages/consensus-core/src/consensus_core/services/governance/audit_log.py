"""Writing to the audit."""

import attrs

from consensus_core.kernel.call import Call
from consensus_core.rules.events import Event
from consensus_core.rules.governance import audit
from consensus_core.rules.governance.audit import AuditEvent
from consensus_core.rules.governance.boards import Board
from consensus_core.rules.wire import Json, to_wire


def note(
    call: Call,
    on: Board | None,
    kind: str,
    details: Json,
    *,
    agent: str | None = None,
    job: str | None = None,
) -> None:
    """Add an event to the audit. Only what concerns people stirs every screen."""
    event = AuditEvent(
        id=call.new_id("evt"),
        at=call.now,
        type=kind,
        by=call.caller.speaker,
        details=({"boardId": on.id} if on else {}) | to_wire(details),
        job_id=job,
        actor_agent_id=agent,
    )
    log, asks = call.db.governance.audit, kind.startswith("HITL_")
    log.append(audit.linked(event, log.head()))
    stir = Event(kind="approval" if asks else "board", progress=bool(on) and not asks)
    call.log(attrs.evolve(stir, board=on.id, audience=on.project) if on else stir)
