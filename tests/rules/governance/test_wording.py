import re
from typing import get_args

import pytest
from attrs import evolve

from consensus_core.rules.governance import wording
from consensus_core.rules.governance.approvals import TIMEOUT_APPROVER, HeldBy, HumanVote
from consensus_core.rules.governance.audit import AuditEvent
from consensus_core.rules.governance.boards import Board
from consensus_core.rules.governance.job_policies import JobPolicy, PolicyType
from consensus_core.rules.governance.payloads import Action
from consensus_core.rules.governance.workflows.flows import Workflow, WorkflowRun
from support.values import NAMES, NOW, later
from support.values.guards import SECRET, approval, guard_vote, policy

CODE = re.compile(r"[a-z]_[a-z]|[a-z][A-Z]|[A-Z]_[A-Z]|\[\d\]|\b(YES|NO|REWRITE)\b")
RISKY = {
    "send_email": {"attachments": ["a"], "cc": "a@b.test", "recipientBlocklist": "b.test"},
    "code_merge": {"tests_passed": False, "filesChanged": ["auth.py"], "requiredReviewers": "2"},
    "publish": {"content": f"Damn\n{SECRET}"},
    "support_reply": {"replyText": "A refund"},
    "agent_action": {"toolAllowlist": "ls", "toolInput": {"args": ["rm -rf ."]}, "external_side_effect": True},
    "deployment": {"deployEnv": "prod", "ci_passed": False, "requires_rollback": True},
    "permission_escalation": {"requestedPermissions": ["s3:*"], "breakGlass": True, "requireMfa": True},
}  # fmt: skip


@pytest.mark.parametrize(("kind", "payload"), RISKY.items())
def test_no_key_or_code_is_left_in_what_a_guard_found(kind, payload):
    vote = guard_vote(kind, payload)
    assert vote.findings
    shown = [
        wording.action_name(kind),
        wording.reason(f"ada said NO. {vote.reason}"),
        *map(wording.finding, vote.findings),
        *(name for name, _ in wording.fields(payload)),
    ]
    assert [each for each in shown if CODE.search(each)] == []


@pytest.mark.parametrize("place", ["diff.py:7", "text/a_b.py:2", "to do.md:1"])
def test_a_file_that_is_named_like_a_key_keeps_its_name(place):
    assert wording.reason(f"Found a secret, in {place}") == f"Found a secret, in {place}"


def test_every_field_of_a_payload_is_shown_even_if_two_read_alike():
    payload = {"env": "dev", "deployEnv": "prod", "ci_passed": False, "a/b": [1]}
    assert wording.fields(payload) == [
        ("Environment", "dev"),
        ("Environment", "prod"),
        ("Checks passed", "No"),
        ("a/b", "[\n  1\n]"),
    ]


@pytest.mark.parametrize(
    "kind", [k for each in get_args(PolicyType) for k in get_args(each) or [each]]
)
def test_each_policy_of_a_job_has_a_sentence(kind):
    sentence = wording.job_policy(JobPolicy(type=kind, trusted_arbiter_agent_id="judge"))
    assert re.search("wins|share|picks", sentence)


def test_a_board_that_we_named_hides_its_projects_id():
    boards = (Board(id=name, project="prj-1") for name in ("prj-1", "default-prj-1", "releases"))
    assert [wording.board_name(each, "Shop") for each in boards] == ["Shop", "Jobs", "releases"]


WITHDRAWN = {"status": "expired", "ended_at": later(1)}
ONE_YES = (
    HumanVote(approver="owner", decision="YES", asserted=False, idempotency_key="k", at=NOW),
)
STEPS = [
    {"id": "scan", "label": "Scan"},
    {"id": "ask", "label": "Ask"},
    {"id": "ship", "label": "Ship"},
]
WORKFLOW = Workflow(
    id="wf",
    name="Release",
    board_id="shop",
    definition={"nodes": STEPS},
    created_by="owner",
    created_at=NOW,
    updated_at=NOW,
)


def run(status="running", cursor=None, **fields):
    return WorkflowRun(
        id="run",
        run_id="run",
        workflow_id="wf",
        board_id="shop",
        status=status,
        cursor=cursor or {},
        started_by="owner",
        created_at=NOW,
        **fields,
    )


@pytest.mark.parametrize(
    ("asked", "label"),
    [
        (None, ("Needs a person", "accent")),
        (approval(), ("Waits for an answer", "accent")),
        (approval(status="resolved", decision="ALLOW"), ("Approved", "good")),
        (approval(status="resolved", decision="BLOCK"), ("Blocked", "bad")),
        (approval(status="expired"), ("Time ran out", "warning")),
        (approval(**WITHDRAWN), ("Withdrawn", "")),
    ],
)
def test_an_action_ends_up_as_people_decided_if_they_were_asked(asked, label):
    assert wording.decision_state("REQUIRE_HUMAN", asked) == label


@pytest.mark.parametrize(
    ("kind", "fields", "sentence"),
    [
        ("code_merge", {}, "Ada asks to merge code"),
        ("wipe_disk", {"status": "resolved"}, "Ada asked to go ahead with “Wipe disk”"),
        (
            "workflow",
            {"held_by": HeldBy(workflow="Release")},
            "The workflow “Release”, started by Ada, asks to go on",
        ),
        (
            "publish",
            {"held_by": HeldBy(workflow="Release", scheduled=True, plan_title="Launch")},
            "The workflow “Release”, on a schedule that Ada set, asks to go on with the plan “Launch”",
        ),
    ],
)
def test_a_held_request_says_who_asks_for_what(kind, fields, sentence):
    held = evolve(approval(**fields), action=Action(type=kind, payload={}))
    assert wording.held_request(held, "Ada") == sentence


@pytest.mark.parametrize(
    ("fields", "sentence"),
    [
        ({"status": "resolved"}, ""),
        ({"status": "expired"}, "Time ran out before it was decided, so it did not go ahead."),
        (
            {**WITHDRAWN, "workflow_id": "wfl"},
            "Its run was stopped before it was decided, so it did not go ahead.",
        ),
        (
            {"status": "resolved", "decision": "BLOCK", "overruled": "The risk is above 0.5"},
            "A yes was no longer enough. The risk is above 0.5.",
        ),
        (
            {"required_votes": 2, "received_votes": ONE_YES, "approvers": ("owner",)},
            "It needs 1 more answer, and nobody is left who may answer.",
        ),
        ({"required_votes": 2}, "It needs 2 answers, from Owners or Members."),
        (
            {"required_votes": 2, "received_votes": ONE_YES, "approvers": ("owner", "other")},
            "It needs 1 more answer, from Other.",
        ),
    ],
)
def test_an_approval_says_what_it_still_needs_or_why_nobody_decided_it(fields, sentence):
    assert wording.held_standing(approval(**fields), NAMES) == sentence


def test_whoever_answers_hears_the_decision_or_what_is_still_needed():
    assert wording.after_answer(approval(status="resolved", decision="ALLOW")) == "Approved."
    assert (
        wording.after_answer(approval(required_votes=2, received_votes=ONE_YES))
        == "Your answer is counted. It needs 1 more answer, from Owners or Members."
    )


@pytest.mark.parametrize(
    ("status", "result", "label"),
    [
        ("running", None, ("Running", "accent")),
        ("completed", {"decision": "ALLOW"}, ("Completed", "good")),
        ("completed", {"decision": "BLOCK"}, ("Stopped", "bad")),
        ("completed", {"decision": "REWRITE"}, ("Stopped", "warning")),
    ],
)
def test_a_run_that_was_stopped_on_its_way_is_not_called_completed(status, result, label):
    assert wording.run_state(run(status, result=result)) == label


def test_a_step_with_no_output_has_failed_was_not_run_or_is_to_come():
    failed = run("failed", result={"nodeId": "scan"}, completed_at=NOW)
    assert wording.step_state(failed, "scan").text == "Failed"
    assert wording.step_state(failed, "ship").text == "Not run"
    assert wording.step_state(run(), "ship").text == "To come"


@pytest.mark.parametrize(
    ("output", "text"),
    [
        ({"skipped": True, "decision": "BLOCK"}, "Not done"),
        ({"skipped": True}, "Nobody was asked"),
        ({"approvers": [TIMEOUT_APPROVER], "decision": "BLOCK"}, "Time ran out"),
        ({"approvers": ["owner"], "decision": "ALLOW"}, "Approved"),
        ({"approvers": ["owner"], "decision": "BLOCK"}, "Blocked"),
        ({"votes": [{}, {"failed": True}]}, "A model gave no answer"),
        ({"decision": "ALLOW"}, "Allowed"),
        ({}, "Completed"),
    ],
)
def test_a_step_is_named_for_what_came_of_it(output, text):
    assert wording.step_state(run(cursor={"step": output}), "step").text == text


@pytest.mark.parametrize(
    ("status", "result", "sentence"),
    [
        ("failed", {"nodeId": "ship", "error": "no route."}, "“Ship” failed: no route."),
        ("failed", None, "The run failed: no reason was recorded."),
        ("cancelled", None, "The run was cancelled. What it had done stays done."),
        ("waiting", None, "The run waits for an answer."),
        ("running", None, "The run is under way."),
        ("completed", {"decision": "ALLOW", "skipped": []}, "The run went to its end."),
    ],
)
def test_a_runs_outcome_follows_its_status(status, result, sentence):
    assert wording.run_outcome(run(status, result=result), WORKFLOW) == sentence


@pytest.mark.parametrize(
    ("people", "cause"),
    [
        ({"skipped": True}, "Found a secret, in the body."),
        ({"decision": "BLOCK", "approvers": ["owner"]}, "It was not approved."),
        ({"decision": "BLOCK", "approvers": [TIMEOUT_APPROVER]}, "Nobody decided in time."),
    ],
)
def test_a_stopped_run_says_what_was_not_done_and_the_last_cause(people, cause):
    cursor = {"scan": {"decision": "BLOCK", "reason": "Found a secret, in body"}, "ask": people}
    stopped = run("completed", cursor, result={"decision": "BLOCK", "skipped": ["ship"]})
    assert (
        wording.run_outcome(stopped, WORKFLOW) == f"The run stopped without doing “Ship”. {cause}"
    )


@pytest.mark.parametrize(
    ("kind", "details", "gist"),
    [
        ("HITL_APPROVAL_REPLY", {"approver": "ada", "decision": "NO"}, "ada blocked it"),
        (
            "FINAL_DECISION",
            {"guard_type": "send_email", "decision": "BLOCK", "reason": "Risky"},
            "Email · Blocked · Risky",
        ),
        ("WORKFLOW_NODE_FAILED", {"nodeId": "ship", "error": "no route"}, "Ship · no route"),
    ],
)
def test_an_event_of_the_audit_is_summed_up_without_codes(kind, details, gist):
    event = AuditEvent(id="evt", at=NOW, type=kind, by="root", details=details)
    assert wording.event_gist(event, {"ship": "Ship"}) == gist


def test_a_board_with_no_policy_says_what_happens_anyway():
    assert wording.policy_summary(None, []) == [
        "This board has no policy, so its strictest check decides.",
        "A held action waits 15 minutes for any Owner or Member.",
    ]


def test_a_policy_is_summed_up_with_its_limits_and_its_people():
    strict = policy(
        risk_threshold=0.4, block_above_risk=0.9, required_approvals=2, timeout_sec=3600
    )
    risks, people = wording.policy_summary(strict, ["Ada", "Bob"])
    assert risks == (
        "An action passes by itself at a risk of up to 0.4, if 70% of its checks agree. From a "
        "risk of 0.7, what is not blocked goes to people. Above 0.9, it is always blocked."
    )
    assert people == "A held action waits 1 hour for Ada, Bob. It needs 2 answers."


def test_a_vote_that_an_arbiter_settles_names_the_arbiter():
    settled = JobPolicy(type="APPROVAL_VOTE", tie_break="arbiter", trusted_arbiter_agent_id="judge")
    assert wording.job_policy(settled) == "Agents vote, and judge picks the winner"
