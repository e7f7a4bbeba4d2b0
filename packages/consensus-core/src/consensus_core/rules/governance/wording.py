"""The words that people read for governance's codes. Every front end uses these."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from consensus_core.rules.governance.approvals import TIMEOUT_APPROVER, Approval, ending
from consensus_core.rules.governance.audit import AuditEvent
from consensus_core.rules.governance.boards import APPROVAL_SECONDS, Board, Policy
from consensus_core.rules.governance.domains import DOMAINS
from consensus_core.rules.governance.job_policies import JobPolicy
from consensus_core.rules.governance.payloads import outline
from consensus_core.rules.governance.votes import Finding, GuardVote, Outcome
from consensus_core.rules.governance.workflows import definitions
from consensus_core.rules.governance.workflows.flows import Workflow, WorkflowRun
from consensus_core.rules.wire import Json


class Label(NamedTuple):
    """A state in a word or two, and how it is coloured."""

    text: str
    tone: Literal["", "good", "bad", "warning", "accent"] = ""


# Each type of action: its name, and what its agent asks to do.
_ACTIONS = {
    "send_email": ("Email", "send an email"),
    "code_merge": ("Code merge", "merge code"),
    "publish": ("Publication", "publish something"),
    "support_reply": ("Reply to a customer", "reply to a customer"),
    "agent_action": ("Use of a tool", "use a tool"),
    "deployment": ("Deployment", "deploy"),
    "permission_escalation": ("Grant of permissions", "grant permissions"),
}
# What a person can answer, by the reply that it sends.
ANSWERS = {"YES": "Approve", "REWRITE": "Ask for a rewrite", "NO": "Block"}
_ANSWERED = {"YES": "approved it", "REWRITE": "asked for a rewrite", "NO": "blocked it"}
_STATES = {
    "ALLOW": Label("Allowed", "good"),
    "BLOCK": Label("Blocked", "bad"),
    "REWRITE": Label("Needs a rewrite", "warning"),
    "REQUIRE_HUMAN": Label("Needs a person", "accent"),
    "YES": Label("No objection", "good"),
    "NO": Label("Objects", "bad"),
    "pending": Label("Starting", "accent"),
    "running": Label("Running", "accent"),
    "waiting": Label("Waits for an answer", "accent"),
    "completed": Label("Completed", "good"),
    "failed": Label("Failed", "bad"),
    "suspended": Label("Suspended", "bad"),
    "SUBMITTED": Label("Has submissions"),
    "RESOLVED": Label("Resolved", "good"),
    "EXPIRED": Label("Expired", "warning"),
    "CLOSED": Label("Closed with no winner"),
}
_FIELDS = {
    "cc": "Copy to", "bcc": "Blind copy to", "ci_passed": "Checks passed",
    "ciPassed": "Checks passed", "ciRequired": "Checks required", "cwd": "Folder",
    "deployEnv": "Environment", "env": "Environment", "permEnv": "Environment",
    "diff": "Changes", "diff_summary": "Changes", "repo": "Repository", "sha": "Commit",
    "toolName": "Tool", "userHome": "Home folder", "workspaceRoot": "Working copy",
    "requireProdApproval": "Production needs approval", "requireMfa": "Second factor required",
    "mfaVerified": "Second factor verified", "piiDetection": "Looks for personal data",
    "agentFiles": "The agent's own files", "ticketId": "Ticket",
}  # fmt: skip
# The keys that the shipped guards find things under. For some, the finding says it all.
_PLACES = {
    "body": "the body", "subject": "the subject", "content": "the text", "text": "the text",
    "title": "the title", "message": "the reply", "replyText": "the reply", "diff": "the changes",
    "diff_summary": "the changes", "toolInput": "the tool's input",
    **dict.fromkeys((
        "tests_passed", "ciRequired", "ci_passed", "files", "filesChanged", "branch", "env",
        "deployEnv", "environment", "permEnv", "requires_rollback", "rollbackEnabled",
        "rolloutStrategy", "requiredReviewers", "toolName", "toolAllowlist", "irreversible",
        "external_side_effect", "breakGlass", "permission", "requestedPermissions", "resource",
        "targetUser", "target_role", "requireMfa", "attachment", "attachments", "to", "cc", "bcc",
        "checks_unread",
    ), ""),
}  # fmt: skip
_PLACE = re.compile(
    rf", in (?:a key of )?(?:(toolInput)(?:\.?[\w\[\]]+)*+|({'|'.join(_PLACES)})(?:\[\d+\])*)"
    r"(?=$|, line | \(and |\. )"
)
_SAID = re.compile(r"\bsaid (YES|REWRITE|NO)\b")
_SCOPE = re.compile(r"^(\w+) is not among the scopes of the agent (.*)")
_EVENTS = {
    "PROPOSED_ACTION": "Action proposed", "EVALUATOR_VOTE": "Action checked",
    "FINAL_DECISION": "Guard decided", "AGENT_VERDICT": "Model reviewed",
    "RISK_SCORE": "Risk weighed", "CONSENSUS_QUORUM": "Reviews counted",
    "HITL_APPROVAL_REQUESTED": "People asked", "HITL_APPROVAL_REPLY": "Answer given",
    "HITL_TIMEOUT_WARNING": "Time nearly up", "HITL_DEADLINE_EXPIRED": "Time ran out",
    "HITL_APPROVAL_WITHDRAWN": "Question withdrawn", "POLICY_ASSIGNED": "Policy saved",
    "WORKFLOW_STARTED": "Run started", "WORKFLOW_NODE_STARTED": "Step started",
    "WORKFLOW_NODE_EXECUTED": "Step ended", "WORKFLOW_NODE_FAILED": "Step failed",
    "WORKFLOW_WAITING_HUMAN_APPROVAL": "Run paused for people", "WORKFLOW_RESUMED": "Run resumed",
    "WORKFLOW_COMPLETED": "Run ended", "WORKFLOW_FAILED": "Run failed",
    "WORKFLOW_CANCELLED": "Run cancelled", "CRON_REGISTERED": "Schedule saved",
    "CRON_REMOVED": "Schedule removed", "CRON_DISABLED": "Schedule switched off",
    "CRON_SKIPPED": "Scheduled run passed over", "job_submitted": "Work submitted",
    "job_voted": "Vote cast",
}  # fmt: skip
_JOB_POLICIES = {
    "FIRST_SUBMISSION_WINS": "The first submission wins",
    "HIGHEST_CONFIDENCE_SINGLE": "The most confident submission wins",
    "TOP_K_SPLIT": "The best {policy.top_k} submissions share the reward",
    "OWNER_PICK": "Whoever posted it, or an Owner, picks the winner",
    "TRUSTED_ARBITER": "{policy.trusted_arbiter_agent_id} picks the winner",
    "MAJORITY_VOTE": "The highest sum of votes wins",
    "WEIGHTED_VOTE_SIMPLE": "The highest sum of weighted votes wins",
    "WEIGHTED_REPUTATION": "The highest sum of votes wins, each weighed by its voter's reputation",
    "APPROVAL_VOTE": "The most approved submission wins",
}
_NO_WINNER = {
    "no_submissions": "nothing has been submitted",
    "awaiting_manual_pick": "the winner has not been picked",
    "min_confidence_not_met": "no submission has a confidence of {policy.min_confidence:g}",
    "quorum_not_met": "it has {votes} of the {policy.quorum} votes that it needs",
    "no_votes": "the leading submission has no votes",
    "threshold_not_met": "no submission has a high enough score or lead",
}
_SPANS = (("day", 24 * 60 * 60), ("hour", 60 * 60), ("minute", 60), ("second", 1))


def spelt_out(code: str) -> str:
    """Write a name such as `filesChanged` or `IN_PROGRESS` as words."""
    if not re.fullmatch(r"[A-Za-z]\w*", code, re.ASCII):
        return code
    return re.sub(r"_+|(?<=[a-z])(?=[A-Z])", " ", code).strip().capitalize()


def action_name(action_type: str) -> str:
    """Name a type of action."""
    return _ACTIONS[action_type][0] if action_type in _ACTIONS else spelt_out(action_type)


def board_name(board: Board, project: str) -> str:
    """Name a board, given its project's name. The ones that we name hold that project's id."""
    usual = {board.project: project, "default": "Jobs", "workflow-system": "Workflows"}
    return usual.get(board.id.removesuffix(f"-{board.project}"), board.id)


def evaluator_name(name: str) -> str:
    """Name an evaluator or a reviewer."""
    is_shipped = any(each.evaluator == name for each in DOMAINS.values())
    return "Built-in checks" if is_shipped else spelt_out(name)


def state(code: str) -> Label:
    """Name a guard's decision, or the status of a run, a job or an agent."""
    return _STATES.get(code) or Label(spelt_out(code))


def vote_state(vote: GuardVote) -> Label:
    """Name an evaluator's vote."""
    return Label("No answer", "warning") if vote.failed else state(vote.vote)


def decision_state(decision: Outcome, approval: Approval | None) -> Label:
    """Name where an action ended up: as people decided, if they were asked."""
    if approval is None:
        return state(decision)
    if approval.status == "expired":
        return Label("Withdrawn") if approval.is_withdrawn else Label("Time ran out", "warning")
    by_people = {"ALLOW": Label("Approved", "good"), "REQUIRE_HUMAN": state("waiting")}
    return by_people.get(approval.decision) or state(approval.decision)


def reason(text: str) -> str:
    """Reword a guard's reason without the payload's keys and the codes in it."""

    def place(found: re.Match[str]) -> str:
        words = _PLACES[found[1] or found[2]]
        return f", in {words}" if words else ""

    text = _SAID.sub(lambda found: _ANSWERED[found[1]], _PLACE.sub(place, text))
    return _SCOPE.sub(lambda m: f"{m[2]} is not allowed to {_deed(m[1].lower())}", text)


def finding(found: Finding) -> str:
    """Say what was found, and where."""
    return reason(f"{found.what}, in {found.where}")


def fields(payload: Json, titles: Mapping[str, str] | None = None) -> list[tuple[str, str]]:
    """List the whole of a payload as names and values, given the titles of plans by id."""

    def shown(value: object) -> str:
        if isinstance(value, bool) or value is None:
            return {True: "Yes", False: "No", None: "Not given"}[value]
        if isinstance(value, list) and all(isinstance(each, str) for each in value):
            return "\n".join(value) or "None"
        if isinstance(value, str):
            return (titles or {}).get(value, value)
        return json.dumps(value, ensure_ascii=False, indent=2)

    return [(_FIELDS.get(key) or spelt_out(key), shown(value)) for key, value in payload.items()]


def held_fields(approval: Approval) -> list[tuple[str, str]]:
    """List what is held, with a plan under its title."""
    by = approval.held_by
    titles = {by.plan_id: by.plan_title} if by and by.plan_id and by.plan_title else {}
    return fields(approval.action.payload, titles)


def held_outline(approval: Approval) -> str:
    """Write what is held as text."""
    return "\n".join(outline({name: value}) for name, value in held_fields(approval))


def held_title(approval: Approval) -> str:
    """Name a held action."""
    return approval.held_by.workflow if approval.held_by else action_name(approval.action.type)


def held_request(approval: Approval, asker: str) -> str:
    """Say who asks for what, given the asker's shown name."""
    deed, asks = _deed(approval.action.type), "asks" if approval.status == "pending" else "asked"
    if (by := approval.held_by) is None:
        return f"{asker} {asks} to {deed}"
    start = f"on a schedule that {asker} set" if by.scheduled else f"started by {asker}"
    plan = f" with the plan “{by.plan_title}”" if by.plan_title else ""
    return f"The workflow “{by.workflow}”, {start}, {asks} to {'go on' if plan else deed}{plan}"


def answers_given(approval: Approval, names: Mapping[str, str]) -> list[str]:
    """Say what each person answered, given display names by login."""
    return [
        f"{names.get(vote.approver, vote.approver)} {_ANSWERED[vote.decision]}"
        + (f": “{vote.note}”" if vote.note else ".")
        for vote in approval.received_votes
    ]


def held_standing(approval: Approval, names: Mapping[str, str]) -> str:
    """Say what an approval still needs, or how it ended if people did not decide it."""
    if approval.overruled:
        return f"A yes was no longer enough. {reason(approval.overruled)}."
    if approval.status == "resolved":
        return ""
    if approval.status == "expired":
        return f"{ending(approval)} before it was decided, so it did not go ahead."
    left = approval.required_votes - len(approval.received_votes)
    more = " more" if approval.received_votes else ""
    voted = {vote.approver for vote in approval.received_votes}
    people = ", ".join(names.get(each, each) for each in approval.approvers if each not in voted)
    needs = f"It needs {left}{more} answer{'s' * (left > 1)}"
    if approval.approvers and not people:
        return f"{needs}, and nobody is left who may answer."
    return f"{needs}, from {people or 'Owners or Members'}."


def after_answer(approval: Approval) -> str:
    """Tell someone who has just answered where that leaves an approval."""
    if approval.status == "resolved":
        decided = decision_state(approval.decision, approval).text
        return f"{decided}. {held_standing(approval, {})}".rstrip()
    return f"Your answer is counted. {held_standing(approval, {})}"


def run_state(run: WorkflowRun) -> Label:
    """Name where a run stands. One that was stopped on its way is not called completed."""
    if run.waiting_until:
        return Label("Waiting for a model", "warning")
    decision = (run.result or {}).get("decision", "ALLOW")
    if run.status != "completed" or decision == "ALLOW":
        return state(run.status)
    return Label("Stopped", "bad" if decision == "BLOCK" else "warning")


def step_state(run: WorkflowRun, node_id: str) -> Label:
    """Name what came of one step of a run."""
    if (output := run.cursor.get(node_id)) is None:
        has_failed = (run.result or {}).get("nodeId") == node_id
        return (
            state("failed") if has_failed else Label("Not run" if run.completed_at else "To come")
        )
    if output.get("skipped"):
        return Label("Not done", "warning") if "decision" in output else Label("Nobody was asked")
    if output.get("approvers") == [TIMEOUT_APPROVER]:
        return Label("Time ran out", "warning")
    if "approvers" in output and output["decision"] == "ALLOW":
        return Label("Approved", "good")
    if "decision" not in output and any(each.get("failed") for each in output.get("votes", ())):
        return Label("A model gave no answer", "warning")
    return state(output.get("decision") or "completed")


def run_outcome(run: WorkflowRun, workflow: Workflow) -> str:
    """Say what has come of a run."""
    labels, result = definitions.labels(workflow.definition), run.result or {}
    if run.status == "failed":
        step = labels.get(result.get("nodeId", ""))
        error = str(result.get("error", "no reason was recorded")).rstrip(".")
        return f"{f'“{step}”' if step else 'The run'} failed: {error}."
    if run.status != "completed":
        return {
            "cancelled": "The run was cancelled. What it had done stays done.",
            "waiting": "The run waits for an answer.",
        }.get(run.status, "The run is under way.")
    skipped = ", ".join(f"“{labels.get(each, each)}”" for each in result["skipped"])
    lead = f"The run stopped without doing {skipped}." if skipped else "The run went to its end."
    outputs = (run.cursor.get(each) or {} for each in reversed(labels))
    cause = next((each for each in outputs if each.get("decision") == result["decision"]), None)
    if result["decision"] == "ALLOW" or cause is None:
        return lead
    if "reason" in cause:
        return f"{lead} {reason(cause['reason']).rstrip('.')}."
    is_late = cause["approvers"] == [TIMEOUT_APPROVER]
    return f"{lead} {'Nobody decided in time' if is_late else 'It was not approved'}."


def event_title(event: AuditEvent) -> str:
    """Name an event of the audit."""
    return _EVENTS.get(event.type) or spelt_out(event.type)


def event_gist(event: AuditEvent, steps: Mapping[str, str]) -> str:
    """Say in a few words what an event was about, given the labels of a run's steps."""
    details = event.details
    if event.type == "HITL_APPROVAL_REPLY":
        return f"{details['approver']} {_ANSWERED[details['decision']]}"
    kind = details.get("guard_type") or details.get("action", {}).get("type")
    parts = (
        steps.get(details.get("nodeId", "")),
        kind and action_name(kind),
        details.get("name") or details.get("agentId") or details.get("policyId"),
        state(details["decision"]).text if event.type == "FINAL_DECISION" else None,
        reason(details.get("reason") or details.get("error") or ""),
    )
    return " · ".join(filter(None, parts))


def policy_summary(policy: Policy | None, approvers: Sequence[str]) -> list[str]:
    """Say what a board does with an action, given the shown names of its approvers."""
    if policy is None:
        return [
            "This board has no policy, so its strictest check decides.",
            f"A held action waits {span(APPROVAL_SECONDS)} for any Owner or Member.",
        ]
    most, needed = policy.block_above_risk, policy.required_approvals or 1
    risks = (
        f"An action passes by itself at a risk of up to {policy.risk_threshold:g}, if "
        f"{policy.quorum * 100:g}% of its checks agree. From a risk of "
        f"{policy.hitl_required_above_risk:g}, what is not blocked goes to people."
    )
    # With a notice, those who are named are not those who can answer.
    people = "an answer" if policy.notice else ", ".join(approvers) or "any Owner or Member"
    waits = f"A held action waits {span(policy.timeout_sec)} for {people}."
    return [
        risks if most is None else f"{risks} Above {most:g}, it is always blocked.",
        f"{waits} It needs {needed} answers." if needed > 1 else waits,
    ]


def job_policy(policy: JobPolicy) -> str:
    """Say how a job's winners are chosen."""
    if policy.type == "APPROVAL_VOTE" and policy.is_picked:
        return (
            f"Agents vote, and {policy.trusted_arbiter_agent_id or 'its poster'} picks the winner"
        )
    return _JOB_POLICIES[policy.type].format(policy=policy)


def no_winner(code: str, policy: JobPolicy, votes: int) -> str:
    """Say why a job has no winner."""
    return _NO_WINNER[code].format(policy=policy, votes=votes)


def span(seconds: int) -> str:
    """Write a length of time in its largest whole unit."""
    unit, size = next(each for each in _SPANS if seconds % each[1] == 0)
    return f"{seconds // size} {unit}{'s' * (seconds != size)}"


def _deed(action_type: str) -> str:
    if action_type in _ACTIONS:
        return _ACTIONS[action_type][1]
    return "go on" if action_type == "workflow" else f"go ahead with “{spelt_out(action_type)}”"
