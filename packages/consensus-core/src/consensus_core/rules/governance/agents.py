"""Registered agents, and which of them a call is made by."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal, TypeAlias

import attrs

from consensus_core.rules import limits
from consensus_core.rules.access.callers import Caller, Credentials
from consensus_core.rules.errors import Forbidden
from consensus_core.rules.wire import SPARSE, Camel, Json

AgentKind: TypeAlias = Literal["internal", "external"]
AgentStatus: TypeAlias = Literal["active", "suspended"]


@attrs.frozen(kw_only=True)
class Agent(Camel):
    """An agent. Its `scopes` are the types of action that it may take; with none, any."""

    id: str
    name: str
    kind: AgentKind
    scopes: tuple[str, ...]
    api_key_hash: str | None = attrs.field(default=None, metadata=SPARSE, repr=False)
    metadata: Json = attrs.Factory(dict)
    status: AgentStatus = "active"
    created_at: datetime


def aliases(caller: Caller, credentials: Credentials) -> tuple[str, ...]:
    """List every name that a caller goes by, its own choice first.

    A limit on any of them holds, so that an agent cannot shed one by calling itself something else.
    """
    chosen = credentials.agent and limits.label(
        limits.storable(credentials.agent), "the agent's id"
    )
    return tuple(filter(None, (chosen, caller.service, caller.account.login)))


def holder(caller: Caller, credentials: Credentials, named: str | None) -> str:
    """Find whose credits and votes a call uses. Signed in, nobody chooses that for themselves."""
    login = caller.account.login
    if caller.is_vouched_for and named not in (None, login) and not caller.is_administrator:
        raise Forbidden(f"you are signed in as {login}, and cannot act as another agent")
    if named is not None:
        return limits.label(named, "agentId")
    return login if caller.is_vouched_for else aliases(caller, credentials)[0]


def objection(agents: Iterable[Agent], action_type: str | None = None) -> str | None:
    """Say why one of some agents may not act: at all, or in some way."""
    for agent in agents:
        if agent.status == "suspended":
            return f"the agent {agent.id} is suspended"
        if action_type and agent.scopes and action_type not in agent.scopes:
            return f"{action_type} is not among the scopes of the agent {agent.id}"
    return None
