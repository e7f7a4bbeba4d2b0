"""Which agent and which account a call comes from."""

from collections.abc import Iterable

from consensus_core.kernel.call import Call
from consensus_core.rules.errors import Forbidden
from consensus_core.rules.governance import agents
from consensus_core.rules.governance.agents import Agent


def registered(call: Call, names: Iterable[str | None]) -> list[Agent]:
    """Find the agents that have some ids."""
    return list(filter(None, map(call.db.governance.agents.get, filter(None, names))))


def holder(call: Call, named: str | None = None) -> str:
    """Find the agent that a call acts as, unless that or the caller is suspended."""
    name = agents.holder(call.caller, call.credentials, named)
    known = registered(call, [name, *agents.aliases(call.caller, call.credentials)])
    if why := agents.objection(known):
        raise Forbidden(why)
    return name


def asker(call: Call) -> str:
    """Give the account that a call comes from in the end: for a workflow, who started its run."""
    mandate = call.credentials.mandate
    return mandate.starter if mandate else call.caller.account.id
