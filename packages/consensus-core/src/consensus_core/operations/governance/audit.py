"""The audit."""

from collections.abc import Iterator
from datetime import datetime
from itertools import dropwhile, islice, takewhile
from typing import Annotated, TypeAlias

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.operations.governance import jobs
from consensus_core.operations.governance.common import OnlyBoard, governing
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.councils import stances
from consensus_core.rules.errors import NotFound, Unavailable
from consensus_core.rules.governance import audit, explaining
from consensus_core.rules.governance.approvals import Approval
from consensus_core.rules.governance.audit import AuditEvent, Labels, Verification
from consensus_core.rules.governance.explaining import DecisionRow, DecisionStats
from consensus_core.rules.governance.jobs import Claim, Job, JobSubmission, JobVote, Resolution
from consensus_core.rules.governance.resolving import JobTally
from consensus_core.rules.governance.votes import Outcome
from consensus_core.rules.governance.workflows.flows import Workflow
from consensus_core.rules.runs.conversation import Request, Said
from consensus_core.rules.values import recast
from consensus_core.rules.wire import SPARSE, Camel, Json, to_wire
from consensus_core.services.governance import board_access, guard_evaluation, workflow_steps

Before: TypeAlias = Annotated[str | None, About("an earlier answer's `older`, for the next page")]

_EXPLAIN_SECONDS = 90


@attrs.frozen(kw_only=True)
class AuditEvents(Camel):
    """The newest matches, oldest first. If there are more, give `older` as `before`."""

    events: tuple[AuditEvent, ...]
    count: int
    older: str | None = attrs.field(default=None, metadata=SPARSE)


@attrs.frozen(kw_only=True)
class AuditSummary(Camel):
    """Decisions, newest first. If there are more, give `older` as `before`."""

    rows: tuple[DecisionRow, ...]
    stats: DecisionStats
    older: str | None = attrs.field(default=None, metadata=SPARSE)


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
    tally: JobTally | None = attrs.field(default=None, metadata=SPARSE)
    # As it was for this run.
    workflow: Workflow | None = attrs.field(default=None, metadata=SPARSE)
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
        board_access.board(call, flow.board_id)
        asked, events = guard_evaluation.approvals_of(call, id), _oldest_first(call, Labels(run=id))
        workflow = workflow_steps.workflow_of(call, flow)
        return History(run=to_wire(flow), workflow=workflow, approvals=tuple(asked), events=events)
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
        str, About("type:X, runId:X, boardId:X, auditId:X, jobId:X, or words in any order")
    ] = "",
    limit: Annotated[int, About("from 1 to 500")] = 100,
    board_id: OnlyBoard = None,
    before: Before = None,
) -> AuditEvents:
    """Search the audit."""
    limits.check_range(limit, 1, audit.MOST_RESULTS, "limit")
    labels, words = audit.parse(query)
    found = _newest(call, labels._replace(board=labels.board or board_id), words)
    events = tuple(islice(_from(before, found), limit + 1))
    older = events[limit].id if events[limit:] else None
    return AuditEvents(events=events[:limit][::-1], count=len(events[:limit]), older=older)


@governing("GET /api/governance/audit/summary", who=Right.READ, tool="audit.summary")
def audit_summary(
    call: Call,
    *,
    since: Annotated[datetime | None, About("only from this time")] = None,
    domain: Annotated[str | None, About("only this type of action")] = None,
    decision: Annotated[Outcome | None, About("only this decision")] = None,
    limit: Annotated[int, About("from 1 to 500")] = 50,
    board_id: OnlyBoard = None,
    settled: Annotated[
        bool, About("list a held action once, with its approval, however often it was asked about")
    ] = False,
    before: Before = None,
) -> AuditSummary:
    """Sum up the guards' latest decisions."""
    limits.check_range(limit, 1, audit.MOST_RESULTS, "limit")
    decided = _from(before, _newest(call, Labels("FINAL_DECISION", board_id)))
    recent = takewhile(lambda each: not since or each.at >= since, decided)
    rows: list[DecisionRow] = []
    older = None
    for event in recent:
        row = _settled(call, event) if settled else explaining.row(event)
        if row and domain in (None, row.guard_type) and decision in (None, row.decision):
            if len(rows) == limit:
                older = event.id
                break
            rows.append(row)
    return AuditSummary(rows=tuple(rows), stats=explaining.stats(rows), older=older)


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
    fallback: Annotated[bool, About("false refuses if no model explains it")] = True,
) -> Explanation:
    """Explain a guard's decision, with a model if there is one, or else from the record."""
    decided, approval = _decision(call, audit_id)
    told = Explanation(audit_id=audit_id, narrative=explaining.narrative(decided, approval))
    board = board_access.board(call, decided.details["boardId"])
    if plain:
        return told

    def without_model(why: str) -> Explanation:
        if not fallback:
            raise Unavailable(why)
        return attrs.evolve(told, note=why)

    if (connection := workflow_steps.connection(call, board, None)) is None:
        return told if fallback else without_model("no model is connected")
    request = Request(system=explaining.SYSTEM, messages=[Said(told.narrative)])
    try:
        text = call.compute(call.world.models.ask_once, connection, request, _EXPLAIN_SECONDS)
    except Unavailable as failure:
        return without_model(f"the model failed: {failure.message}")
    if not (words := stances.spoken(text)):
        return without_model("the model gave no answer")
    return attrs.evolve(told, narrative=words, model=connection.name)


@governing("GET /api/governance/audit/verify", who=Right.ADMINISTER, tool="audit.verify")
def audit_verify(
    call: Call,
    *,
    expect: Annotated[
        str | None, About("a head hash from an earlier check; the chain must contain it")
    ] = None,
) -> Verification:
    """Check that no event of the audit was changed or removed."""
    log = call.db.governance.audit
    return audit.verify(log.links(), log.head(), expect)


def _newest(call: Call, labels: Labels, words: str = "") -> Iterator[AuditEvent]:
    """Give what the caller may read. Changes to agents are on no board, and the Administrator's."""
    log = call.db.governance.audit
    if labels.job or labels.run or labels.decision:
        board_ids = [each.id for each in board_access.among(call, log.boards(labels))]
    else:
        board_ids = board_access.board_ids(call, labels.board)
    sees_server = call.caller.is_administrator and call.caller.within is None
    return log.newest(labels, [*board_ids, *[None] * sees_server], words)


def _from(cursor: str | None, events: Iterator[AuditEvent]) -> Iterator[AuditEvent]:
    return dropwhile(lambda each: each.id != cursor, events) if cursor else events


def _settled(call: Call, decided: AuditEvent) -> DecisionRow | None:
    """Put a decision in short with its approval, unless it only repeats an earlier one."""
    result, row = explaining.result_of(decided), explaining.row(decided)
    of_run = guard_evaluation.approvals_of(call, result.run_id) if result.run_id else []
    asked = [each for each in of_run if each.board_id == row.board_id]
    if any(explaining.repeats(result, each) for each in asked):
        return None
    return attrs.evolve(row, approval=next((a for a in asked if a.audit_id == row.audit_id), None))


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
    board_access.board(call, decided.details["boardId"])
    result = explaining.result_of(decided)
    asked_as = result.hitl.approval_id if result.hitl else None
    of_run = guard_evaluation.approvals_of(call, result.run_id or "")
    ours = (each for each in of_run if each.id == asked_as or each.audit_id == result.audit_id)
    return decided, next(ours, None)
