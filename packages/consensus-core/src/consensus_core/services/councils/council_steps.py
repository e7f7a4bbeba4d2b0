"""A council's checkpoints, and its searches of a project."""

import attrs

from consensus_core.kernel.call import Call
from consensus_core.rules.access import accounts
from consensus_core.rules.access.callers import Caller
from consensus_core.rules.councils import research, verdicts
from consensus_core.rules.councils.councils import Council, Source
from consensus_core.rules.councils.record import Record
from consensus_core.rules.events import Event

BYLINE = "Council"

_MATCHES = 30


def save(call: Call, council: Council, *, progress: bool = False) -> Council:
    """Save a council as its next step, and say so."""
    council = attrs.evolve(council, step=council.step + 1)
    if council.is_over:
        council = attrs.evolve(council, waiting_until=None, waiting_reason=None)
    call.db.councils.save(council)
    event = Event(kind="council", council=council.id, status=council.status, progress=progress)
    call.log(attrs.evolve(event, audience=council.audience))
    return council


def record(call: Call, council: Council) -> Record:
    """Load all of a council."""
    return Record(
        council, call.db.councils.brief(council.id), call.db.councils.speeches(council.id)
    )


def with_outcome(call: Call, council: Council) -> Council:
    """Work out the outcome of a council that was stored without one."""
    if council.status != "done" or council.outcome:
        return council
    return verdicts.concluded(Record(council, "", call.db.councils.speeches(council.id)))


def act_for(call: Call, council: Council) -> None:
    """Make a call the council's, with the rights that its convener now has."""
    call.caller = Caller(accounts.find(call.accounts, council.account), BYLINE)


def search_project(call: Call, council: Council, query: str) -> list[Source]:
    """Find the passages of a project's plans and documents that have most of some words."""
    act_for(call, council)
    home, wanted = call.project(council.project), research.keywords(query)
    matches = (m for term in wanted for m in call.db.search.find([term], [home.id], _MATCHES))
    found = filter(None, map(call.db.plans.get, {m.plan for m in matches if m.thread is None}))
    return research.passages(((plan, call.db.plans.document(plan.id)) for plan in found), wanted)
