"""Approvals, the audit and workflows."""

import os
import secrets
import sys
from collections.abc import Sequence
from contextlib import suppress

import click

from consensus_core import Invalid, NotFound, answers
from consensus_core.rules import limits
from consensus_core.rules.governance import wording
from consensus_core.rules.wire import Json
from consensus_tui.commands.guard import STATUSES
from consensus_tui.shared import hints, output
from consensus_tui.shared.session import (
    Refused,
    Session,
    governance_options,
    json_option,
    with_session,
)

_WAIT_SECONDS = 600


@click.command()
@json_option
@governance_options
@with_session
def approvals(session: Session, *, as_json: bool) -> None:
    """Show each action that is held for your answer, with its details."""
    inbox = session.client.waiting()
    if as_json:
        return output.say_json(inbox.approvals)
    for each in (*inbox.approvals, *inbox.approval_warnings):
        _show(each.approval)
    return None if inbox.approvals else output.say("No approval waits on you.")


@click.command()
@click.argument("run_id", metavar="ID")
@click.argument("reply", metavar="[yes|no|rewrite]", required=False)
@click.option("--as", "approver", help="The approver's name, if the server has no sign-in.")
@click.option("--note", default="", help="Tell whoever asked why, or what to change.")
@json_option
@governance_options
@with_session
def approve(
    session: Session,
    *,
    run_id: str,
    reply: str | None,
    approver: str | None,
    note: str,
    as_json: bool,
) -> None:
    """Answer a held action. If you give no answer, this shows the action and asks you."""
    client = session.client
    if session.service and not session.named_service:
        raise Refused("only a person can give an approval; ask your user to run this")
    approval = client.approval_wait(run_id=run_id, wait=0).approval
    if reply is None:
        _show(approval)
        reply = click.prompt(
            "Your answer", type=click.Choice(["yes", "no", "rewrite"], case_sensitive=False)
        )
    counted = client.human_approve(
        run_id=run_id,
        approval_id=approval.id,
        reply_text=reply,
        note=note,
        approver=approver or client.me().me.name,
        idempotency_key=secrets.token_hex(8),
    )
    if as_json:
        return output.say_json(counted)
    so_far = f"Counted: {counted.votes_received} of {counted.votes_required}."
    lead = f"Decided: {counted.effective_decision}." if counted.complete else so_far
    has_more = counted.resumed or counted.overruled
    return output.say(f"{lead} {counted.summary}" if has_more else lead)


@click.group()
def audit() -> None:
    """Verify, search and explain the audit of guards, jobs and workflows."""


@audit.command()
@click.option("--expect", metavar="HASH", help="Require this head hash from an earlier check.")
@json_option
@governance_options
@with_session
def verify(session: Session, *, expect: str | None, as_json: bool) -> None:
    """Check that no event was changed or removed. Exits with 1 if one was."""
    found = session.client.audit_verify(expect=expect)
    whole = f"Intact: {found.events} events. Head: {found.head or 'none'}"
    output.say_json(found) if as_json else output.say(
        whole if found.intact else f"Broken: {found.problem}."
    )
    sys.exit(not found.intact)


@audit.command()
@click.argument("query", default="")
@click.option("--limit", default=100, show_default=True, help="The most results to list.")
@json_option
@governance_options
@with_session
def search(session: Session, *, query: str, limit: int, as_json: bool) -> None:
    """List events. QUERY is type:X, runId:X, boardId:X, auditId:X, jobId:X, or words."""
    found = session.client.audit_search(query=query, limit=limit)
    if as_json:
        return output.say_json(found)
    rows = [
        (f"{e.at:%Y-%m-%d %H:%M:%S}", e.type, e.actor_agent_id or e.by, e.subject)
        for e in found.events
    ]
    if found.older:
        output.mention(f"These are the latest {found.count}. A higher --limit shows more.")
    return output.table(("UTC", "Type", "By", "Id"), rows, empty="No event matches.")


@audit.command()
@click.option("--limit", default=50, show_default=True, help="The most results to list.")
@json_option
@governance_options
@with_session
def summary(session: Session, *, limit: int, as_json: bool) -> None:
    """List the guards' latest decisions."""
    found = session.client.audit_summary(limit=limit)
    if as_json:
        return output.say_json(found)
    rows = [(r.audit_id, r.guard_type, r.decision, output.brief(r.reason)) for r in found.rows]
    return output.table(("Id", "Action", "Decision", "Why"), rows, empty="No guard has decided.")


@audit.command()
@click.argument("audit_id", metavar="ID")
@click.option("--plain", is_flag=True, help="Describe the record, and ask no model.")
@json_option
@governance_options
@with_session
def explain(session: Session, *, audit_id: str, plain: bool, as_json: bool) -> None:
    """Explain a guard's decision."""
    told = session.client.audit_explain(audit_id=audit_id, plain=plain)
    if told.note:
        output.mention(f"This is from the record alone, since {told.note}")
    return output.say_json(told) if as_json else output.say(told.narrative)


@click.group()
def workflows() -> None:
    """List and run workflows."""


@workflows.command("list")
@json_option
@governance_options
@with_session
def list_workflows(session: Session, *, as_json: bool) -> None:
    """List the workflows, with their schedules."""
    found = session.client.workflow_list()
    if as_json:
        return output.say_json(found)
    when = {
        s.workflow_id: f"{s.cron_expression} ({s.timezone})"
        for s in session.client.cron_list().schedules
    }
    rows = [(w.id, w.name, w.board_id, when.get(w.id, "")) for w in found.workflows]
    return output.table(("Id", "Name", "Board", "Schedule"), rows, empty="No workflows yet.")


@workflows.command("run")
@click.argument("name", metavar="WORKFLOW")
@click.argument("given", metavar="[KEY=VALUE]...", nargs=-1)
@json_option
@governance_options
@with_session
def run_workflow(session: Session, *, name: str, given: Sequence[str], as_json: bool) -> None:
    """Run a workflow, by its id or name. Each KEY=VALUE is part of its input.

    Exits with 0 for ALLOW, 1 for BLOCK, 3 for REWRITE, 4 while it waits for people, and 2 for an
    error.
    """
    named = [w for w in session.client.workflow_list().workflows if name in (w.id, w.name)]
    if not named:
        raise NotFound(f"no workflow has the id or the name {name}")
    with output.progress(named[-1].name):
        run = session.client.workflow_run(
            workflow_id=named[-1].id, input=_input(given), wait=_WAIT_SECONDS
        )
    result = run.result or {"decision": "REQUIRE_HUMAN"}
    if as_json:
        output.say_json(run)
    elif run.status == "waiting":
        output.say(f"It waits for people. {hints.to_approve(run.id)}")
        if run.notice:
            output.say(run.notice)
    elif "decision" in result:
        output.say(f"{run.id} is {run.status}: {result['decision']}")
        output.say(wording.run_outcome(run, named[-1]))
    if "error" in result:
        raise Refused(output.plain(f"{result['nodeId']} failed: {result['error']}"))
    sys.exit(STATUSES[result["decision"]])


def _input(given: Sequence[str]) -> Json:
    fields: Json = {}
    for key, equals, value in (each.partition("=") for each in given):
        if not equals:
            raise Invalid(f"{key!r} is not KEY=VALUE")
        fields[key] = value
        with suppress(Invalid):
            fields[key] = limits.parse_json(os.fsencode(value), key)
    return fields


def _show(approval: answers.Approval) -> None:
    output.say(f"{approval.run_id}: {wording.held_request(approval, approval.asked_by)}", bold=True)
    until = f"Time runs out on {approval.deadline.astimezone():%Y-%m-%d at %H:%M}."
    facts = (
        f"{wording.reason(approval.reason)}.",
        approval.notice,
        *wording.answers_given(approval, {}),
        wording.held_standing(approval, {}),
        until if approval.status == "pending" else None,
    )
    output.say(" ".join(filter(None, facts)))
    output.say(f"{wording.held_outline(approval)}\n")
