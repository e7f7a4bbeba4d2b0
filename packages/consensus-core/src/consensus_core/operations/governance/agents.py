"""Registered agents."""

from collections.abc import Sequence
from typing import Annotated, TypeAlias

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.operations.councils.groups import Removed
from consensus_core.operations.governance.common import governing
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.errors import Conflict, Invalid, NotFound
from consensus_core.rules.governance import boards, jobs, refusals
from consensus_core.rules.governance.agents import Agent, AgentKind, AgentStatus
from consensus_core.rules.wire import Camel, Json
from consensus_core.services.governance import audit_log

AgentId: TypeAlias = Annotated[str, About("the agent's id")]


@attrs.frozen(kw_only=True)
class AgentList(Camel):
    """Agents, oldest first."""

    agents: tuple[Agent, ...]


@governing("POST /api/governance/agents", who=Right.ADMINISTER, tool="agent.register", creates=True)
def agent_register(
    call: Call,
    *,
    id: Annotated[str, About("what it calls itself: its agent id, service name or login")],
    name: Annotated[str, About("the name that is shown")],
    kind: Annotated[AgentKind, About("an external one needs apiKeyHash")],
    scopes: Annotated[Sequence[str], About("the action types that it may take; [] allows all")],
    api_key_hash: Annotated[str | None, About("kept for your records")] = None,
    metadata: Annotated[Json | None, About("anything else")] = None,
) -> Agent:
    """Register an agent, so that it can be limited or suspended."""
    agent = Agent(
        id=refusals.label(id, "id", "what the agent calls itself"),
        name=refusals.label(name, "name", "the agent's name"),
        kind=kind,
        scopes=boards.names(scopes, "scopes"),
        api_key_hash=limits.label(api_key_hash, "apiKeyHash") if api_key_hash else None,
        metadata=jobs.attachment(metadata, "metadata"),
        created_at=call.now,
    )
    if kind == "external" and not agent.api_key_hash:
        raise Invalid("apiKeyHash is required for an external agent")
    if call.db.governance.agents.get(agent.id):
        raise Conflict(
            f"an agent is registered as {agent.id} already",
            plain="an agent of that name is registered already",
        )
    return _saved(call, agent, "AGENT_REGISTERED")


@governing("GET /api/governance/agents", who=Right.ACCOUNT, tool="agent.list")
def agent_list(call: Call) -> AgentList:
    """List the registered agents. Only the Administrator sees their key hashes and metadata."""
    found = call.db.governance.agents.all()
    if not call.caller.is_administrator:
        found = [attrs.evolve(each, api_key_hash=None, metadata={}) for each in found]
    return AgentList(agents=tuple(found))


@governing("POST /api/governance/agents/{id}/suspend", who=Right.ADMINISTER, tool="agent.suspend")
def agent_suspend(call: Call, *, id: AgentId) -> Agent:
    """Suspend an agent: guards block it, and it can take no part in jobs or workflows."""
    return _saved(call, _in_status(call, id, "suspended"), "AGENT_SUSPENDED")


@governing("POST /api/governance/agents/{id}/activate", who=Right.ADMINISTER, tool="agent.activate")
def agent_activate(call: Call, *, id: AgentId) -> Agent:
    """End an agent's suspension."""
    return _saved(call, _in_status(call, id, "active"), "AGENT_ACTIVATED")


@governing("PUT /api/governance/agents/{id}", who=Right.ADMINISTER, tool="agent.update")
def agent_update(
    call: Call,
    *,
    id: AgentId,
    name: Annotated[str | None, About("the name that is shown")] = None,
    scopes: Annotated[Sequence[str] | None, About("its action types; [] allows all")] = None,
) -> Agent:
    """Change an agent's name or scopes."""
    agent = _find(call, id)
    if name is not None:
        agent = attrs.evolve(agent, name=refusals.label(name, "name", "the agent's name"))
    if scopes is not None:
        agent = attrs.evolve(agent, scopes=boards.names(scopes, "scopes"))
    return _saved(call, agent, "AGENT_UPDATED")


@governing(
    "DELETE /api/governance/agents/{id}",
    who=Right.ADMINISTER,
    tool="agent.remove",
    destructive=True,
)
def agent_remove(call: Call, *, id: AgentId) -> Removed:
    """Unregister an agent, which lifts its scopes and suspension. Its credits and audit stay."""
    call.db.governance.agents.delete(_find(call, id).id)
    audit_log.note(call, None, "AGENT_REMOVED", {"agentId": id})
    return Removed(deleted=id)


def _in_status(call: Call, agent_id: str, status: AgentStatus) -> Agent:
    return attrs.evolve(_find(call, agent_id), status=status)


def _find(call: Call, agent_id: str) -> Agent:
    if (agent := call.db.governance.agents.get(agent_id)) is None:
        raise NotFound("no such agent")
    return agent


def _saved(call: Call, agent: Agent, change: str) -> Agent:
    call.db.governance.agents.save(agent)
    audit_log.note(
        call, None, change, {"agentId": agent.id, "kind": agent.kind, "scopes": agent.scopes}
    )
    return agent
