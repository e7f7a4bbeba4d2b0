"""Every operation, as every kind of caller, against a table that is written out."""

import json
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import httpx
import pytest

import consensus_core
from consensus_core import Credentials, registry
from consensus_core.rules.governance.domains import DOMAINS
from consensus_web import create_app
from support import servers, teams
from support.commands import until
from support.governance import hold, node
from support.providers import Reply, calls
from support.runs import git, pressed

# The server's owner, the Administrator (with no role), Owner, Member, Service, Watcher, outsider.
CALLERS = dict(zip("UAOMSWX", teams.LOGINS, strict=True))
# This word is in all that the project holds.
PRIVATE = "zebra"

PLAN, PROJECT = {"Id": "$plan"}, {"Project": "$project"}
FLAGGED = {"Id": "$flagged"}
OPEN, SETTLED = PLAN | {"Thread": "$open"}, PLAN | {"Thread": "$settled"}
COMMAND = {"Kind": "command", "Command": "true"}
PRESS = PROJECT | {"Plan": "$plan", "Llm": "model"}
GUARDED = {"boardId": PRIVATE, "action": {"type": "publish", "payload": {}}}
JOB, FLOW = {"jobId": "$job"}, {"workflowId": "$flow"}
# (Who gets an answer, the operation, its arguments). Any other account gets 403, and nobody 401.
TABLE = [
    ("UAOMSWX", "me", {}),
    ("UAOMSWX", "instructions", {}),
    ("UAOMSWX", "list_users", {}),
    ("UAOMSWX", "list_projects", {}),
    ("UAOMSWX", "list_projects", {"Trees": False}),
    ("UAOMSWX", "read_tree", {"Reveal": ["$plan"]}),
    ("U-OMSW-", "locate_item", PLAN),
    ("UAOMSWX", "count_waiting", {}),
    ("UAOMSWX", "find_project", {"Remote": "git@example.com:shop/app.git"}),
    ("UAOMSWX", "list_plans", {}),
    ("UAOMSWX", "waiting", {}),
    ("UAOMSWX", "wait", {"After": "0", "Timeout": 0}),
    ("UAOM-WX", "notices", {"After": "0"}),
    ("U-OM-W-", "notices", PROJECT),
    ("U-OM-W-", "clear_mention", OPEN),
    ("U-OM-W-", "read_auto_answer", PROJECT),
    ("U-O----", "set_auto_answer", PROJECT | {"Llm": None}),
    ("UA-----", "list_stalls", {}),
    ("U------", "read_sign_in_limit", {"Address": "192.0.2.7"}),
    ("U------", "count_failed_sign_in", {"Address": "192.0.2.7"}),
    ("U-O----", "read_webhook", PROJECT),
    ("U-O----", "set_webhook", PROJECT | {"Destination": None}),
    ("UAOMSWX", "search", {"Text": PRIVATE}),
    ("U-OMSW-", "list_plans", PROJECT),
    ("U-OMSW-", "waiting", {"Plan": "$plan"}),
    ("U-OMSW-", "wait", PROJECT),
    ("U-OMSW-", "search", PROJECT | {"Text": PRIVATE}),
    ("U-OMSW-", "read_plan", PLAN),
    ("U-OMSW-", "report", PLAN),
    ("U-OMSW-", "report_markdown", PLAN),
    ("U-OMSW-", "list_revisions", PLAN),
    ("U-OMSW-", "read_revision", PLAN | {"Revision": 1}),
    ("U-OMSW-", "diff", PLAN),
    ("U-OMSW-", "list_threads", PLAN),
    ("U-OMSW-", "decisions", PROJECT),
    ("U-OMS--", "create_plan", PROJECT | {"Title": "A"}),
    ("U-O----", "create_plan", PROJECT | {"Title": "A", "State": "Plan"}),
    ("U-OMS--", "write_text", PLAN | {"Text": "A", "Revision": 1}),
    ("U-OMS--", "thread", PLAN | {"Text": "A"}),
    ("U-OM---", "thread", PLAN | {"Text": "A", "Resolve": True}),
    ("U-OMS--", "reply", OPEN | {"Text": "A"}),
    ("U-O----", "reply", OPEN | {"Text": "A", "Resolve": True}),
    ("U-OMS--", "reanchor", OPEN | {"Anchor": "crossing"}),
    ("U-OMS--", "apply", SETTLED | {"Outcome": "A"}),
    ("U-OMS--", "submit", PROJECT | {"Key": "k", "Text": "A"}),
    ("U-OMS--", "submit", {"Project": "$project", "Key": "k", "Text": "A", "Plan": "$plan"}),
    ("U-OMS--", "submit_set", PROJECT | {"Key": "k", "Files": [{"Path": "a.md", "Text": "A"}]}),
    ("U-OMSW-", "read_set", {"Id": "$set"}),
    ("U-OMSW-", "link_targets", PLAN),
    ("U-OMSW-", "read_picture", {"Id": "$pictured", "Digest": "$digest"}),
    ("U-OMS--", "request_review", PLAN),
    ("----S--", "record_go_ahead", {"Id": "$submitted"}),
    ("U-OMS--", "report_build", PLAN | {"Revision": 1}),
    ("U-O----", "resolve", OPEN),
    ("U-OM---", "resolve", PLAN | {"Thread": "$members"}),
    ("U-O----", "accept", OPEN),
    ("U-OM---", "accept", PLAN | {"Thread": "$members"}),
    ("U-OMSW-", "unreviewed", PLAN),
    ("U-OM-W-", "mark_reviewed", PLAN | {"Revision": 1}),
    ("U-OMS--", "claim_change", OPEN | {"Quote": "A"}),
    ("U-O----", "link_change", {"Id": "$changed", "Thread": "$about", "Change": "$change"}),
    ("U-OM---", "accept_changed", PLAN | {"Revision": 1}),
    ("U-O----", "sign_off", PLAN | {"Verdict": "revise", "Revision": 1}),
    ("U-OM---", "sign_off", {"Id": "$asked", "Verdict": "revise", "Revision": 1}),
    ("U-O----", "set_state", PLAN | {"State": "Plan"}),
    ("U-O----", "rename_plan", PLAN | {"Title": "A"}),
    ("U-O----", "delete_plan", PLAN),
    ("U-O----", "delete_thread", OPEN),
    ("U-O----", "create_folder", PROJECT | {"Name": "A"}),
    ("U-O----", "rename_folder", PROJECT | {"Folder": "$folder", "Name": "A"}),
    ("U-O----", "delete_folder", PROJECT | {"Folder": "$folder"}),
    ("U-O----", "move_item", PLAN | PROJECT | {"Parent": "$folder"}),
    ("U------", "move_item", PLAN | {"Project": "$other"}),
    ("U-O----", "copy_item", PLAN | PROJECT),
    ("U------", "copy_item", PLAN | {"Project": "$other"}),
    ("U------", "copy_item", PROJECT | {"Id": "$foreign"}),
    ("U-O----", "archive_item", PLAN),
    ("U-O----", "restore_item", {"Id": "$archived"}),
    ("U-O----", "restore_trashed", {"Id": "$trashed"}),
    ("U------", "restore_trashed", {"Id": "$trashed", "Project": "$other"}),
    ("U-O----", "update_project", PROJECT | {"Name": "A"}),
    ("U------", "update_project", PROJECT | {"Path": "$path"}),
    ("U-O----", "save_project", PROJECT),
    ("UAO----", "set_roles", PROJECT | {"Owners": ["outsider"]}),
    ("UAO----", "set_role", PROJECT | {"Id": "outsider", "Role": "Owners"}),
    ("UA-----", "read_settings", {}),
    ("UA-----", "list_unreadable_secrets", {}),
    ("UA-----", "write_settings", {"States": ["A"]}),
    ("UA-----", "create_project", {"Name": "A"}),
    ("UA-----", "delete_project", {"Project": "$empty"}),
    ("UA-----", "move_project", PROJECT),
    ("UAO----", "list_trash", {}),
    ("U------", "empty_trash", {}),
    ("U------", "export_project", PROJECT),
    ("U------", "export_item", PLAN),
    ("U------", "import_project", {"Export": "$export", "Mode": "copy"}),
    ("UA-----", "create_user", {"Type": "service", "Login": "a"}),
    ("UA-----", "delete_user", {"Id": "member"}),
    ("UA-M---", "read_user", {"Id": "member"}),
    ("UA-M---", "update_user", {"Id": "member", "Display": "A"}),
    ("UA-M---", "activity", {"Id": "member"}),
    ("UA-M---", "revoke_token", {"Id": "member", "Name": "test"}),
    ("UA-M---", "end_sessions", {"Id": "member"}),
    ("---M---", "mint_token", {"Id": "member", "Name": "a"}),
    ("U------", "mint_token", {"Id": "user", "Name": "a"}),
    ("UA-----", "mint_token", {"Id": "bot", "Name": "a"}),
    ("UA-M---", "invite", {"Id": "member"}),
    ("U------", "invite", {"Id": "user"}),
    ("UAOM-WX", "sign_in", {}),
    ("UAOM-WX", "sign_out", {}),
    ("U------", "follow_clerk", {"Event": {"type": "session.ended"}, "Message": "m"}),
    ("UAOMSWX", "list_tasks", {}),
    ("U-OMSW-", "list_tasks", PROJECT),
    ("UA-----", "save_task", {"Name": "A"}),
    ("UA-----", "delete_task", {"Id": "work"}),
    ("UAOMSWX", "list_llms", {}),
    ("U------", "create_llm", COMMAND),
    ("U------", "check_llm", COMMAND),
    ("U------", "list_provider_models", COMMAND),
    ("U------", "update_llm", {"Id": "spare", "Name": "A"}),
    ("U------", "check_saved_llm", {"Id": "spare"}),
    ("U------", "delete_llm", {"Id": "spare"}),
    ("U------", "write_settings", {"Llms": [{"Id": "$llm"}]}),
    ("U-OMSW-", "run_lists", PRESS),
    ("U-OM---", "package_run", PRESS | {"Task": "answer"}),
    ("U-OM-W-", "package_run", PRESS | {"Task": "explain"}),
    ("U-OM---", "start_run", PRESS | {"Task": "answer"}),
    ("U-OM---", "start_run", PRESS | {"Task": "session"}),
    ("U-OM-W-", "start_run", PRESS | {"Task": "explain", "Text": "A"}),
    ("UAOMSWX", "list_runs", {}),
    ("U-OMSW-", "list_runs", PROJECT),
    ("U-OMSW-", "read_run", {"Id": "$running"}),
    ("U-OMSW-", "wait_run", {"Id": "$stopped"}),
    ("UA-M---", "stop_run", {"Id": "$queued"}),
    ("UA-M---", "delete_run", {"Id": "$stopped"}),
    ("U-OMSW-", "build_diff", {"Id": "$built", "Thread": "$log"}),
    ("U-O----", "commit_build", {"Id": "$built", "Thread": "$log"}),
    ("U-OMSW-", "build_range", FLAGGED | {"Revision": 1}),
    ("U-OMSW-", "read_build", FLAGGED),
    ("U-OMS--", "comment_on_build", FLAGGED | {"Path": "a.py", "Line": 1, "Text": "A"}),
    ("U-O----", "dismiss_flag", FLAGGED | {"Flag": "a.py", "Reason": "A"}),
    ("U-O----", "restore_flag", FLAGGED | {"Flag": "b.py"}),
    ("U-OM-W-", "mark_build_reviewed", FLAGGED),
    ("U-OMSW-", "check_build", FLAGGED),
    ("U-OMSW-", "why", PROJECT | {"Target": "1a2b3c4"}),
    ("U-OMSW-", "list_leftovers", FLAGGED),
    ("U-OM---", "keep_leftovers", FLAGGED),
    ("U-OM---", "discard_leftovers", FLAGGED),
    # Councils are granted to the Member and the Watcher.
    ("UA-----", "update_user", {"Id": "lead", "Councils": True}),
    ("UA-M-W-", "list_groups", {}),
    ("UA-M-W-", "create_group", {"name": "A", "members": ["ada", "rams"]}),
    ("UA-M-W-", "read_group", {"id": "Ours"}),
    ("UA-M---", "update_group", {"id": "Ours", "mode": "duo"}),
    ("UA-M---", "delete_group", {"id": "Ours"}),
    ("UA-M-W-", "list_personas", {}),
    ("UA-M-W-", "save_persona", {"name": "A", "system": "A"}),
    ("UA-M---", "save_persona", {"id": "own", "name": "A", "system": "A"}),
    ("UA-M---", "delete_persona", {"id": "own"}),
    ("UA-M-W-", "preview_consensus", {"question": "A"}),
    ("U--M-W-", "preview_consensus", {"question": "A", "project": "$project"}),
    ("UAOMSWX", "list_consensus_runs", {}),
    ("U-OMSW-", "list_consensus_runs", {"project": "$project"}),
    ("U-OMSW-", "read_consensus_run", {"id": "$sitting"}),
    ("UA-M---", "stop_consensus_run", {"id": "$sitting"}),
    ("UA-M---", "delete_consensus_run", {"id": "$adjourned"}),
    *(("U-OMS--", f"guard_{name}", GUARDED) for name in ("evaluate", *DOMAINS)),
    ("U-OMS--", "guard_evaluate", GUARDED | {"boardId": "new"}),
    ("U-OM---", "human_approve", {"runId": "held", "replyText": "no", "idempotencyKey": "k"}),
    ("U-OMSW-", "approval_wait", {"runId": "held", "wait": 0}),
    ("UAOMSWX", "board_list", {}),
    ("U-OMSW-", "board_get", {"id": PRIVATE}),
    (
        "U-O----",
        "policy_assign",
        {"boardId": PRIVATE, "policyId": "p", "participants": [], "quorum": 1},
    ),
    ("UAOMSWX", "policy_list", {}),
    ("U-O----", "policy_remove", {"boardId": PRIVATE}),
    ("U-OMS--", "board_create", {"id": "new"}),
    ("UA-----", "agent_update", {"id": "a", "name": "B"}),
    ("UA-----", "agent_remove", {"id": "a"}),
    ("U-OM---", "workflow_update", FLOW | {"name": "B"}),
    ("U-OM---", "workflow_delete", {"workflowId": "$idle"}),
    ("UA-----", "agent_register", {"id": "b", "name": "B", "kind": "internal", "scopes": []}),
    ("UAOMSWX", "agent_list", {}),
    ("UA-----", "agent_suspend", {"id": "a"}),
    ("UA-----", "agent_activate", {"id": "a"}),
    ("U-OMS--", "consensus_post_job", {"title": "A"}),
    ("UAOMSWX", "consensus_list_jobs", {}),
    ("UAOMSWX", "consensus_ledger", {}),
    ("U-OMSW-", "consensus_status", JOB),
    ("U-OMS--", "consensus_claim", JOB),
    ("U-OMS--", "consensus_submit", JOB),
    ("U-OMS--", "consensus_vote", JOB),
    ("U-OM---", "consensus_resolve", JOB),
    ("U-OMS--", "workflow_create", {"name": "A", "definition": {}, "templateId": "plan_review"}),
    ("UAOMSWX", "workflow_list", {}),
    ("UAOMSWX", "workflow_runs", {}),
    ("U-OM---", "workflow_cancel", {"runId": "$paused"}),
    ("U-OMS--", "cron_register", FLOW | {"cronExpression": "@yearly"}),
    ("UAOMSWX", "cron_list", {}),
    ("U-OMS--", "cron_remove", FLOW),
    ("U-OMS--", "workflow_run", FLOW),
    ("UA-----", "destination_save", {"name": "b", "kind": "webhook", "url": "http://127.0.0.1:1"}),
    ("UA-----", "destination_list", {}),
    ("UA-----", "destination_delete", {"name": "a"}),
    ("U-OMSW-", "run_get", {"id": "$decision"}),
    ("U-OMSW-", "run_get", {"id": "$paused"}),
    ("U-OMSW-", "run_get", {"id": "$job"}),
    ("UAOMSWX", "audit_search", {}),
    ("UAOMSWX", "audit_summary", {}),
    ("U-OMSW-", "audit_explain", {"auditId": "$decision", "plain": True}),
    ("UA-----", "audit_verify", {}),
    ("U--M---", "run_consensus", {"plan": "$plan", "wait": 0}),
]
NO_TOOL = {
    "sign_off",
    "mark_reviewed",
    "notices",
    "clear_mention",
    "read_webhook",
    "set_webhook",
    "link_change",
    "invite",
    "sign_in",
    "sign_out",
    "follow_clerk",
}
NO_TOOL |= {"destination_save", "destination_list", "destination_delete"}
NO_TOOL |= {"dismiss_flag", "restore_flag", "mark_build_reviewed"}
NO_TOOL |= {"keep_leftovers", "discard_leftovers"}
NO_TOOL |= {"read_auto_answer", "set_auto_answer", "list_stalls"}
NO_TOOL |= {"read_sign_in_limit", "count_failed_sign_in", "list_unreadable_secrets"}
# These are open to the Administrator, and list titles.
LISTS = {"list_projects", "list_plans", "list_trash", "move_project", "activity"}


def with_runs(me, member, provider, plan):
    """Leave a run on that never ends, so that all others only queue."""
    llm, built = me.create_llm(**provider.connection()).id, me.create_plan(title=PRIVATE).id
    me.create_llm(name="spare", kind="command", command="true")
    provider.will(calls(report_build={"Id": built, "Revision": 1}), "", Reply(trouble="stall"))
    pressed(me, "work", llm=llm, plan=built)
    log = me.resolve(id=built, thread=me.read_plan(id=built).threads[0].id).id
    running, queued, stopped = (
        member.start_run(task="explain", llm=llm, plan=plan, text=PRIVATE).id for _ in range(3)
    )
    me.stop_run(id=stopped)
    provider.stalled.wait()
    return {
        "llm": llm,
        "built": built,
        "log": log,
        "running": running,
        "queued": queued,
        "stopped": stopped,
    }


def with_build(me):
    """Leave a build with a flag that is open, and one that is dismissed."""
    git(".", "init", "--quiet", me.list_projects().projects[0].path)
    plan, hunks = (
        me.create_plan(title=PRIVATE).id,
        [{"OldStart": 0, "NewStart": 1, "Lines": ["+a"]}],
    )
    files = [{"Path": path, "Status": "added", "Hunks": hunks} for path in ("a.py", "b.py")]
    me.call("report_build", {"Id": plan, "Revision": 1, "Snapshot": {"Files": files}})
    me.dismiss_flag(id=plan, flag="b.py", reason=PRIVATE)
    return plan


def with_councils(me, member, provider, plan):
    """Leave a council whose members never answer."""
    for login in ("member", "watcher"):
        me.update_user(id=login, councils=True)
    member.create_group(name="Ours", members=["ada", "rams"])
    member.save_persona(name="Own", system="A")
    provider.otherwise = Reply(trouble="stall")
    sitting, adjourned = (
        member.run_consensus(question=PRIVATE, plan=plan, wait=0).id for _ in range(2)
    )
    until(lambda: all(each.phase for each in me.list_consensus_runs().runs))
    me.stop_consensus_run(id=adjourned)
    return {"sitting": sitting, "adjourned": adjourned}


def with_governance(me, team):
    """Leave a Service account's held merge, and the Member's job and paused workflow."""
    on_board = {"board_id": PRIVATE, "project": "Default"}
    me.agent_register(id="a", name="A", kind="internal", scopes=[])
    me.destination_save(name="a", kind="webhook", url="http://127.0.0.1:1")
    me.policy_assign(policy_id=PRIVATE, participants=[], quorum=1, **on_board)
    job = team.member.consensus_post_job(title=PRIVATE, mode="VOTING", **on_board).id
    team.member.consensus_claim(job_id=job)
    team.member.consensus_submit(job_id=job)
    definition = {"boardId": PRIVATE, "nodes": [node("ask", "hitl", threshold=0)]}
    flow = team.member.workflow_create(name=PRIVATE, definition=definition).id
    team.member.cron_register(workflow_id=flow, cron_expression="@yearly")
    idle = team.member.workflow_create(name=PRIVATE, definition=definition).id
    paused = team.member.workflow_run(workflow_id=flow).id
    decision = hold(team.bot, "held", board=PRIVATE)["audit_id"]
    return {"job": job, "flow": flow, "idle": idle, "paused": paused, "decision": decision}


def furnish(me, folder, provider):
    team, project = teams.gather(me), me.list_projects().projects[0].id
    me.update_project(project=project, remote="https://example.com/shop/app")
    plan, asked, archived, trashed = (
        me.create_plan(title=PRIVATE, text=f"A {PRIVATE} crossing.").id for _ in range(4)
    )
    me.request_review(id=asked, reviewers=["member"])
    me.archive_item(id=archived)
    me.delete_plan(id=trashed)
    other = me.create_project(name="Other").id
    changed = me.write_text(id=me.create_plan(title=PRIVATE).id, text=PRIVATE, revision=1).id
    file = {"Path": "a.md", "Text": PRIVATE, "Pictures": [{"Path": "a.gif", "Data": "R0lGODlh"}]}
    folder_set = me.call("submit_set", {"Project": project, "Key": "set", "Files": [file]})
    pictured = me.read_plan(id=folder_set["Files"][0]["Id"]).plan
    names = {
        "set": folder_set["Plan"]["Id"],
        "pictured": pictured.id,
        "digest": pictured.pictures[0].digest,
        "project": project,
        "plan": plan,
        "asked": asked,
        "flagged": with_build(me),
        "submitted": team.bot.submit(project=project, key="bot", text=PRIVATE).id,
        "changed": changed,
        "about": me.thread(id=changed, text=PRIVATE).id,
        "change": me.diff(id=changed).changes[0].id,
        "archived": archived,
        "trashed": trashed,
        "open": me.thread(id=plan, text=f"A {PRIVATE}?", anchor=PRIVATE).id,
        "settled": me.thread(id=plan, text=PRIVATE, resolve=True).id,
        "members": team.member.thread(id=plan, text=f"The {PRIVATE} crossing.").id,
        "folder": me.create_folder(project=project, name=PRIVATE).id,
        "other": other,
        "foreign": me.create_plan(title="A", project=other).id,
        "empty": me.create_project(name="Empty").id,
        "export": me.call("export_item", {"Id": plan}),
        "path": str(folder),
        **with_governance(me, team),
        **with_runs(me, team.member, provider, plan),
        **with_councils(me, team.member, provider, plan),
    }
    return team, {f"${name}": value for name, value in names.items()}


@pytest.fixture
def server(home, tmp_path, provider):
    teams.go_public(home)
    with (
        consensus_core.home() as me,
        servers.in_thread(create_app(me)) as url,
        closing(sqlite3.connect(home / "consensus.db")) as live,
        closing(sqlite3.connect(":memory:")) as pristine,
    ):
        team, values = furnish(me, tmp_path / "elsewhere", provider)
        live.backup(pristine)
        yield SimpleNamespace(
            me=me, url=url, team=team, values=values, reset=lambda: pristine.backup(live)
        )


def filled(given, values):
    if isinstance(given, dict):
        return {key: filled(value, values) for key, value in given.items()}
    if isinstance(given, list):
        return [filled(each, values) for each in given]
    return values.get(given, given)


def over_rest(url, token, name, arguments):
    with consensus_core.connect(url) as client:
        try:
            return 200, json.dumps(client.acting_as(Credentials(token=token)).call(name, arguments))
        except consensus_core.ConsensusError as refusal:
            return refusal.status, json.dumps(refusal.to_wire())


def over_mcp(url, token, name, arguments):
    call = {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": registry.find(name).tool, "arguments": arguments},
    }
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    response = httpx.post(
        f"{url}/api/mcp", json=call, headers=headers, trust_env=False, verify=False
    )
    if not response.is_success:
        return response.status_code, response.text
    if "error" in response.json():
        return response.json()["error"]["message"], response.text
    refused = response.json()["result"]["isError"]
    return (
        403 if "Ask your user to do this" in response.text else 400
    ) if refused else 200, response.text


def test_every_operation_has_a_row():
    assert {name for _, name, _ in TABLE} == set(registry.operations())


@pytest.mark.parametrize("face", [over_rest, over_mcp])
@pytest.mark.parametrize("letter", [*CALLERS, "nobody"])
def test_each_caller_gets_exactly_what_the_table_allows(server, face, letter):
    token = getattr(server.team, CALLERS[letter]).credentials.token if letter in CALLERS else None
    cursor, wrong = server.me.waiting().cursor, []
    for allowed, name, given in TABLE:
        expected = 401 if token is None else 200 if letter in allowed else 403
        if token and face is over_mcp and name in NO_TOOL:
            expected = f"no such tool: {name}"
        status, body = face(server.url, token, name, filled(given, server.values))
        may_read = letter in "UOMSW" or (letter == "A" and name in LISTS and "crossing" not in body)
        changed = server.me.waiting().cursor != cursor
        # Whoever sets roles is shown the project's folders.
        leaked = PRIVATE in body and not may_read and not (status == 200 and "set_role" in name)
        if status != expected or (changed and status != 200) or leaked:
            wrong.append((name, given, status, body[:200]))
        if status == 200 and registry.find(name).writes:
            server.reset()
    assert wrong == []
