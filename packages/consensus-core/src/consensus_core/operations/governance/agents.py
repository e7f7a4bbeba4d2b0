"""Registered agents."""

from collections.abc import Sequence
from typing import Annotated, TypeAlias

import attrs

from consensus_core.call import Call
from consensus_core.operations.governance import common
from consensus_core.operations.governance.common import governing
from consensus_core.registry import About
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.errors import Conflict, Invalid, NotFound
from consensus_core.rules.governance import boards, jobs
from consensus_core.rules.governance.agents import Agent, AgentKind, AgentStatus
from consensus_core.rules.wire import Camel, Json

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
    scopes: Annotated[Sequence[str], About("the types of action that it may take; none is all")],
    api_key_hash: Annotated[str | None, About("kept for your records")] = None,
    metadata: Annotated[Json | None, About("anything else")] = None,
) -> Agent:
    """Register an agent, so that it can be limited or suspended."""
    agent = Agent(
        id=limits.label(id, "id"),
        name=limits.label(name, "name"),
        kind=kind,
        scopes=boards.names(scopes, "scopes"),
        api_key_hash=limits.label(api_key_hash, "apiKeyHash") if api_key_hash else None,
        metadata=jobs.attachment(metadata, "metadata"),
        created_at=call.now,
    )
    if kind == "external" and not agent.api_key_hash:
        raise Invalid("apiKeyHash is required for an external agent")
    if call.db.governance.agents.get(agent.id):
        raise Conflict(f"an agent is registered as {agent.id} already")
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


def _in_status(call: Call, agent_id: str, status: AgentStatus) -> Agent:
    if (agent := call.db.governance.agents.get(agent_id)) is None:
        raise NotFound("no such agent")
    return attrs.evolve(agent, status=status)


def _saved(call: Call, agent: Agent, change: str) -> Agent:
    call.db.governance.agents.save(agent)
    common.note(
        call, None, change, {"agentId": agent.id, "kind": agent.kind, "scopes": agent.scopes}
    )
    return agent
