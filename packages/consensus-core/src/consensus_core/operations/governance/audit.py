"""The audit."""

from collections.abc import Iterator
from datetime import datetime
from itertools import islice, takewhile
from typing import Annotated

import attrs

from consensus_core.call import Call
from consensus_core.operations.governance import common, flow_steps, jobs, judging
from consensus_core.operations.governance.common import OnlyBoard, governing
from consensus_core.registry import About
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.councils import stances
from consensus_core.rules.errors import NotFound, Unavailable
from consensus_core.rules.governance import audit, explaining
from consensus_core.rules.governance.approvals import Approval
from consensus_core.rules.governance.audit import AuditEvent, Labels, Verification
from consensus_core.rules.governance.explaining import DecisionRow, DecisionStats
from consensus_core.rules.governance.jobs import Claim, Job, JobSubmission, JobVote, Resolution
from consensus_core.rules.governance.votes import Outcome
from consensus_core.rules.runs.conversation import Request, Said
from consensus_core.rules.values import recast
from consensus_core.rules.wire import SPARSE, Camel, Json, to_wire

_EXPLAIN_SECONDS = 90


@attrs.frozen(kw_only=True)
class AuditEvents(Camel):
    """The newest matches, oldest first."""

    events: tuple[AuditEvent, ...]
    count: int


@attrs.frozen(kw_only=True)
class AuditSummary(Camel):
    """Decisions, newest first."""

    rows: tuple[DecisionRow, ...]
    stats: DecisionStats


@attrs.frozen(kw_only=True)
class Explanation(Camel):
    """A decision in words: a `model`'s, or else plain ones. `note` says why a model gave none."""

    audit_id: str
    narrative: str
    model: str | None = attrs.field(default=None, metadata=SPARSE)
    note: str | None = attrs.field(default=None, metadata=SPARSE)


@attrs.frozen(kw_only=True)
class History(Camel):
    """A job, a guard's decision or a workflow's run, with its events, oldest first."""

    run: Json | None = attrs.field(default=None, metadata=SPARSE)
    approvals: tuple[Approval, ...] = attrs.field(default=(), metadata=SPARSE)
    job: Job | None = attrs.field(default=None, metadata=SPARSE)
    claims: tuple[Claim, ...] | None = attrs.field(default=None, metadata=SPARSE)
    submissions: tuple[JobSubmission, ...] | None = attrs.field(default=None, metadata=SPARSE)
    votes: tuple[JobVote, ...] | None = attrs.field(default=None, metadata=SPARSE)
    resolution: Resolution | None = None
    events: tuple[AuditEvent, ...]


@governing("GET /api/governance/runs/{id}", who=Right.READ, tool="run.get")
def run_get(
    call: Call, *, id: Annotated[str, About("a job's id, an audit_id, or a runId")]
) -> History:
    """Read the record and the events of a job, a guard's decision or a workflow's run."""
    if call.db.governance.jobs.get(id):
        record = jobs.consensus_status(call, job_id=id)
        return recast(record, History, events=_oldest_first(call, Labels(job=id)))
    if flow := call.db.governance.flows.get(id):
        common.board(call, flow.board_id)
        asked, events = judging.approvals_of(call, id), _oldest_first(call, Labels(run=id))
        return History(run=to_wire(flow), approvals=tuple(asked), events=events)
    decided, approval = _decision(call, id)
    return History(
        run={"id": decided.details["auditId"], "at": to_wire(decided.at), **decided.details},
        approvals=(approval,) if approval else (),
        events=_oldest_first(call, Labels(decision=decided.details["auditId"])),
    )


@governing("GET /api/governance/audit", who=Right.READ, tool="audit.search")
def audit_search(
    call: Call,
    *,
    query: Annotated[
        str, About("type:X, runId:X, boardId:X, auditId:X, jobId:X, or any text")
    ] = "",
    limit: Annotated[int, About("from 1 to 500")] = 100,
) -> AuditEvents:
    """Search the audit."""
    limits.check_range(limit, 1, audit.MOST_RESULTS, "limit")
    events = tuple(islice(_newest(call, *audit.parse(query)), limit))[::-1]
    return AuditEvents(events=events, count=len(events))


@governing("GET /api/governance/audit/summary", who=Right.READ, tool="audit.summary")
def audit_summary(
    call: Call,
    *,
    since: Annotated[datetime | None, About("only from this time")] = None,
    domain: Annotated[str | None, About("only this type of action")] = None,
    decision: Annotated[Outcome | None, About("only this decision")] = None,
    limit: Annotated[int, About("from 1 to 500")] = 50,
    board_id: OnlyBoard = None,
) -> AuditSummary:
    """Sum up the guards' latest decisions."""
    limits.check_range(limit, 1, audit.MOST_RESULTS, "limit")
    decided = _newest(call, Labels("FINAL_DECISION", board_id))
    recent = map(explaining.row, takewhile(lambda each: not since or each.at >= since, decided))
    wanted = (
        r for r in recent if domain in (None, r.guard_type) and decision in (None, r.decision)
    )
    rows = tuple(islice(wanted, limit))
    return AuditSummary(rows=rows, stats=explaining.stats(rows))


@governing(
    "POST /api/governance/audit/{auditId}/explain",
    who=Right.READ,
    tool="audit.explain",
    only_reads=True,
    slow=True,
)
def audit_explain(
    call: Call,
    *,
    audit_id: Annotated[str, About("a guard's audit_id")],
    plain: Annotated[bool, About("from the record alone, with no model")] = False,
) -> Explanation:
    """Explain a guard's decision: through a model if there is one, and else from the record."""
    decided, approval = _decision(call, audit_id)
    told = Explanation(audit_id=audit_id, narrative=explaining.narrative(decided, approval))
    board = common.board(call, decided.details["boardId"])
    if plain or (connection := flow_steps.connection(call, board, None)) is None:
        return told
    request = Request(system=explaining.SYSTEM, messages=[Said(told.narrative)])
    try:
        text = call.compute(call.world.models.ask_once, connection, request, _EXPLAIN_SECONDS)
    except Unavailable as failure:
        return attrs.evolve(told, note=f"the model failed: {failure.message}")
    if not (words := stances.spoken(text)):
        return attrs.evolve(told, note="the model gave no answer")
    return attrs.evolve(told, narrative=words, model=connection.name)


@governing("GET /api/governance/audit/verify", who=Right.ADMINISTER, tool="audit.verify")
def audit_verify(
    call: Call,
    *,
    expect: Annotated[
        str | None, About("a head from an earlier check, which must be there")
    ] = None,
) -> Verification:
    """Check that no event of the audit was changed or removed."""
    log = call.db.governance.audit
    return audit.verify(log.links(), log.head(), expect)


def _newest(call: Call, labels: Labels, words: str = "") -> Iterator[AuditEvent]:
    """Give what the caller may read. Changes to agents are on no board, and the Administrator's."""
    board_ids = common.board_ids(call)
    sees_server = call.caller.is_administrator and call.caller.within is None
    return call.db.governance.audit.newest(labels, [*board_ids, *[None] * sees_server], words)


def _oldest_first(call: Call, labels: Labels) -> tuple[AuditEvent, ...]:
    return tuple(_newest(call, labels))[::-1]


def _decision(call: Call, name: str) -> tuple[AuditEvent, Approval | None]:
    """Find a FINAL_DECISION by its audit_id, or a run's latest; and what people were asked."""
    log = call.db.governance.audit
    decided = next(log.newest(Labels("FINAL_DECISION", decision=name), None), None) or next(
        _newest(call, Labels("FINAL_DECISION", run=name)), None
    )
    if decided is None:
        raise NotFound("no such job, decision or run")
    common.board(call, decided.details["boardId"])
    result = explaining.result_of(decided)
    asked_as = result.hitl.approval_id if result.hitl else None
    of_run = judging.approvals_of(call, result.run_id or "")
    ours = (each for each in of_run if each.id == asked_as or each.audit_id == result.audit_id)
    return decided, next(ours, None)
