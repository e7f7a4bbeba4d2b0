"""Councils: several models deliberate, and give one verdict or an honest split."""

from typing import Annotated, TypeAlias, Unpack

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.councils.groups import Removed
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.councils import tally, verdicts
from consensus_core.rules.councils.councils import Calls, Council, Seat, Speech
from consensus_core.rules.councils.groups import Mode
from consensus_core.rules.councils.tally import Vote
from consensus_core.rules.errors import Conflict, NotFound
from consensus_core.rules.values import recast
from consensus_core.rules.wire import Camel
from consensus_core.services.councils import council_setup, council_steps
from consensus_core.services.councils.council_setup import CouncilRequest

CouncilId: TypeAlias = Annotated[str, About("the council's id")]
Wait: TypeAlias = Annotated[float, About("the most seconds to wait for its end")]


@attrs.frozen(kw_only=True)
class CouncilRecord(Council):
    """A council with all that was said, its vote once that is in, and its verdict in markdown."""

    verdict: str | None
    vote: Vote | None
    notes: tuple[str, ...]
    speeches: tuple[Speech, ...]


@attrs.frozen(kw_only=True)
class CouncilAnswer(Camel):
    """A council's whole record."""

    run: CouncilRecord

    @property
    def id(self) -> str:
        """The council's id."""
        return self.run.id


@attrs.frozen(kw_only=True)
class CouncilList(Camel):
    """Councils, the latest first."""

    runs: tuple[Council, ...]


@attrs.frozen(kw_only=True)
class CouncilPreview(Camel):
    """Who would sit, and what it would take."""

    mode: Mode
    members: tuple[Seat, ...]
    chairman: Seat
    calls: Calls
    token_budget: int


@attrs.frozen(kw_only=True)
class CouncilStopped(Camel):
    """The id of a council that was stopped."""

    stopped: str


@operation("POST /api/consensus/preview", who=Right.CONVENE, area="councils", only_reads=True)
def preview_consensus(call: Call, **asked: Unpack[CouncilRequest]) -> CouncilPreview:
    """Show a council's members and how many calls it would take, without starting it."""
    return recast(council_setup.convene(call, asked)[0], CouncilPreview)


@operation(
    "POST /api/consensus/run", who=Right.CONVENE, area="councils", slow=True, tool="run-consensus"
)
def run_consensus(
    call: Call, *, wait: Wait = 280, **asked: Unpack[CouncilRequest]
) -> CouncilAnswer:
    """Put a hard question to a council of models, and get one verdict or a split vote.

    If it is still running after `wait`, it continues: read it with read_consensus_run.
    """
    limits.check_range(wait, 0, limits.WAIT_SECONDS, "wait")
    council, brief = council_setup.convene(call, asked)
    council_steps.save(call, council)
    call.db.councils.save_brief(council.id, brief)
    call.then(
        lambda: call.world.worker.wake(council.id),
        amend=(lambda later, _: read_consensus_run(later, id=council.id, wait=wait))
        if wait
        else None,
    )
    return _answer(call, council)


@operation("GET /api/consensus/runs", who=Right.READ, area="councils")
def list_consensus_runs(
    call: Call,
    *,
    project: Annotated[str | None, About("only in this project", usual=False)] = None,
    plan: Annotated[str | None, About("only about this plan")] = None,
    limit: Annotated[int, About("the most to return")] = 50,
) -> CouncilList:
    """List the councils of the projects that you may read, and your own that have no project."""
    limits.check_range(limit, 1, limits.RESULTS, "limit")
    audiences = [home.id for home in call.projects(project)]
    own = call.accounts if call.caller.is_administrator else [call.caller.account]
    audiences += [] if project else [account.id for account in own]
    found = call.db.councils.listed(audiences, plan, limit)
    return CouncilList(runs=tuple(council_steps.with_outcome(call, each) for each in found))


@operation("GET /api/consensus/runs/{id}", who=Right.READ, area="councils", slow=True)
def read_consensus_run(
    call: Call,
    *,
    id: CouncilId,
    wait: Wait = 0,
    after: Annotated[int | None, About("the last step you saw; returns at the next")] = None,
) -> CouncilAnswer:
    """Read a council: its rounds so far, its vote and its verdict."""
    limits.check_range(wait, 0, limits.WAIT_SECONDS, "wait")
    while not (council := _load(call, id)).is_over and (after is None or council.step <= after):
        if not call.pause_within(wait):
            break
    return _answer(call, _load(call, id))


@operation("POST /api/consensus/runs/{id}/stop", who=Right.OWN_RUN, area="councils")
def stop_consensus_run(call: Call, *, id: CouncilId) -> CouncilStopped:
    """Stop a council. What was said stays, and nothing is posted."""
    if (council := _own(call, id)).is_over:
        raise Conflict(f"that council is not running; it is {council.status}")
    council_steps.save(call, attrs.evolve(council, status="stopped", ended=call.now))
    call.then(call.world.worker.wake)
    return CouncilStopped(stopped=council.id)


@operation("DELETE /api/consensus/runs/{id}", who=Right.OWN_RUN, area="councils", destructive=True)
def delete_consensus_run(call: Call, *, id: CouncilId) -> Removed:
    """Remove the record of a council that is over. What it posted stays."""
    if not (council := _own(call, id)).is_over:
        raise Conflict("the council is running; stop it first")
    council_steps.save(call, council)
    call.db.councils.delete(council.id)
    return Removed(deleted=council.id)


def _load(call: Call, council_id: str) -> Council:
    if (council := call.db.councils.get(council_id)) is None:
        raise NotFound("no such council")
    if council.project:
        call.project(council.project)
    else:
        _check_own(call, council)
    return council


def _own(call: Call, council_id: str) -> Council:
    _check_own(call, council := _load(call, council_id))
    return council


def _check_own(call: Call, council: Council) -> None:
    call.check_maker(council.account, "convened the council")


def _answer(call: Call, council: Council) -> CouncilAnswer:
    record = council_steps.record(call, council)
    whole = recast(
        council_steps.with_outcome(call, council),
        CouncilRecord,
        speeches=tuple(record.speeches.values()),
        vote=tally.vote_of(record),
        notes=tuple(verdicts.notes(record)),
        verdict=verdicts.verdict(record) if council.status == "done" else None,
    )
    return CouncilAnswer(run=whole)
