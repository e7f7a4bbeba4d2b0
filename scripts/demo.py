"""A project part-way through a review, and a walk through its screens, for pictures and tests."""

import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page

import demo_build
import demo_set
from consensus_core import Action, Check, Client, Edit, Step, answers

DRAFT = """\
# Rate limits for the public API

A few clients send bursts that slow the API for everyone. We will limit each API key, and tell
clients plainly when to come back.

## Design

Each key gets a **token bucket** of 100 requests a minute. The counters live in each server's
memory, and a request over the limit is dropped.

| Plan | Requests a minute | Burst |
| --- | --: | --: |
| Free | 100 | 20 |
| Team | 1,000 | 200 |

```python
def allow(key: str) -> bool:
    # Refill first, so that an idle client starts full.
    return buckets[key].refill(now()).take(1)
```

```mermaid
graph LR
  Client --> Limiter --> API
  Limiter --> Counters
```

## Rollout

1. Log what would be refused, for one week.
2. Write to the ten clients most affected.
3. Turn the limits on for everyone on Friday.
"""


def fill(me: Client) -> str:
    """Make the project, and give the id of its main plan."""
    me.write_settings(name="demo", owner={"Display": "Reviewer"})
    project = me.update_project(project="Default", name="Storefront").id
    agent = me.as_service("claude-code")
    folder = me.create_folder(project=project, name="Checkout").id
    carts = me.create_plan(title="Saved carts", text="Keep a cart for a week.", parent=folder).id
    me.set_state(id=carts, state="Working")
    me.sign_off(id=carts, verdict="approve", revision=1, note="Keep the old cookie working.")
    steps = [
        Step("Store carts by account", "done"),
        Step("Expire them nightly", "changed", "Hourly, since the job was there"),
        Step("Merge a guest's cart", "skipped", "Needs the new sign-in"),
    ]
    checks = [Check("212 tests", passed=True)]
    agent.report_build(id=carts, revision=1, commits="4f2a9c1..8be07d3", steps=steps, checks=checks)
    gifts = me.create_plan(
        title="Gift cards", text="A card holds up to 200 euros.", parent=folder
    ).id
    for login, role in (("payments", "Members"), ("support", "Watchers")):
        me.create_user(type="user", login=login, email=f"{login}@example.com")
        me.set_role(project=project, id=login, role=role)
    me.mint_token(id="user", name="laptop")
    me.request_review(id=gifts, reviewers=["user", "payments"])
    me.sign_off(id=gifts, verdict="approve", revision=1, note="Check the limit with the bank.")
    me.delete_plan(id=me.create_plan(title="Old notes").id)
    return _review(me, agent, project)


def tour(page: Page, me: Client, plan: str) -> Iterator[str]:
    """Show each screen, and each dialog, and give its name."""
    project = me.read_plan(id=plan).project.id
    page.goto("/sign-in")
    yield "sign-in"
    run, log = work_on(me, project, me.read_plan(id=plan).title)
    decision, job, flow = govern(me, me.read_plan(id=plan).title)
    lead, file = demo_set.fill(me, project)
    checked = demo_build.checked(me, project, me.read_plan(id=plan).title)
    screens = {
        "waiting": "/",
        "editor": f"/plans/{plan}/edit",
        "history": f"/plans/{plan}/history?from=1",
        "revision": f"/plans/{plan}/revisions/1",
        "decisions": f"/projects/{project}/decisions",
        "project": f"/projects/{project}/settings",
        "settings": "/settings",
        "trash": "/trash",
        "people": "/users",
        "account": "/account",
        "user": f"/users/{me.list_users().users[1].id}",
        "roles": f"/projects/{project}/roles",
        "reviewers": f"/plans/{next(p.id for p in me.list_plans().plans if p.reviewers)}",
        "models": "/models",
        "connection": "/models/anthropic",
        "task": "/tasks/work",
        "runs": "/runs",
        "run": f"/runs/{run.id}",
        "explain": f"/projects/{project}/explain",
        "build": f"/plans/{run.plan.id}/builds/{log}",
        "checked build": checked,
        "earlier round": f"{checked}?round=1",
        "councils": "/councils",
        "council": f"/councils/{me.list_consensus_runs().runs[0].id}",
        "groups": "/councils/groups",
        "boards": "/boards",
        "board": "/board?id=releases",
        "decision": f"/records/{decision}",
        "job": f"/records/{job}",
        "workflow": f"/records/{flow}",
        "workflow's settings": f"/workflows/{me.workflow_list().workflows[0].id}",
        "audit": "/audit?verify&query=type:FINAL_DECISION",
        "set": f"/plans/{lead}",
        "set history": f"/plans/{lead}/history",
        "file": f"/plans/{file}",
        "plan": f"/plans/{plan}",
    }
    for name, path in screens.items():
        page.goto(path)
        page.wait_for_selector("html[data-live]", state="attached")
        yield name
    page.keyboard.press("n")
    yield "thread"
    dialogs = (
        "search", "keys", "settings", "appearance", "import", "new_project", f"projects/{project}",
        f"projects/{project}/new/plan", f"items/{plan}/menu", f"items/{plan}/move",
        f"items/{plan}/rename", f"plans/{plan}/approve?revision=1", f"plans/{plan}/reviewers",
        f"plans/{plan}/approve", f"plans/{plan}/revise", f"plans/{plan}/link/1-2-0-1-0-1",
        "new_user", f"projects/{project}/press?Plan={plan}&Task=enhance", "council",
        f"plans/{lead}/approve",
        f"{checked[1:]}/accept",
    )  # fmt: skip
    for path in dialogs:
        page.locator("[aria-label='More actions']").evaluate(
            "(button, path) => { button.dataset.dialog = path; button.click(); }",
            f"/dialogs/{path}",
        )
        page.locator("dialog[open]").wait_for()
        yield path.rpartition("/")[2].partition("?")[0].replace(project, "project") + " dialog"
        page.get_by_role("dialog").get_by_label("Close").click()
        page.locator("dialog").wait_for(state="detached")


def work_on(me: Client, project: str, title: str) -> tuple[answers.Run, str]:
    """Have a stand-in build, explain and sit, unless it has. Give its run and its build log."""
    if not me.list_llms().llms:
        folder = Path(me.list_projects().projects[0].path)
        demo_build.commit(folder, {"carts.py": "DAYS = 1\n"})
        agent = [sys.executable, str(Path(__file__).with_name("demo_agent.py"))]
        me.create_llm(name="demo", command=shlex.join(agent))
        plan = me.create_plan(title=f"Carts for {title}", project=project).id
        for task in ("work", "explain"):
            me.wait_run(id=me.start_run(task=task, plan=plan, text=f"What is {title}?").id)
        me.run_consensus(question="Where should carts be kept?", group="risk", mode="quick")
    run = me.list_runs(task="work").runs[0]
    return run, me.read_plan(id=run.plan.id).threads[0].id


def govern(me: Client, title: str) -> tuple[str, str, str]:
    """Leave a held merge, a resolved job and a blocked workflow, and give their ids."""
    agent = me.as_service("claude-code")
    if not me.board_list().boards:
        me.agent_register(id="claude-code", name=title, kind="internal", scopes=[])
        me.policy_assign(board_id="releases", policy_id="standard", participants=[], quorum=0.7)
        merge = {"title": title, "filesChanged": ["src/auth/session.py"], "tests_passed": True}
        agent.guard_code_merge(board_id="releases", action=Action(payload=merge))
        job = me.consensus_post_job(
            board_id="releases", title=f"Test {title}", description=title
        ).id
        agent.consensus_claim(job_id=job)
        agent.consensus_submit(job_id=job, summary=title, artifacts={"tests": 212})
        me.consensus_resolve(job_id=job)
        nodes = [
            {"id": "check", "type": "guard", "label": title, "config": {"guardType": "deployment"}},
            {"id": "ship", "type": "action", "label": "Ship it"},
        ]
        made = me.workflow_create(name=title, definition={"boardId": "releases", "nodes": nodes})
        me.workflow_run(workflow_id=made.id, input={"service": title, "ci_passed": False})
    board = me.board_get(id="releases").board
    return board.guard_results[0].audit_id, board.jobs[0].id, me.workflow_runs().runs[0].id


def _review(me: Client, agent: Client, project: str) -> str:
    plan = agent.submit(project=project, key="limits", text=DRAFT).id
    shared = me.thread(id=plan, anchor="each server's memory", text="We run six servers.").id
    me.reply(id=plan, thread=shared, text="Share them through Redis.", resolve=True)
    redis = [Edit("each server's\nmemory", "Redis")]
    agent.apply(id=plan, thread=shared, outcome="Moved to Redis.", edits=redis, revision=1)
    me.thread(id=plan, anchor="is dropped", text="Clients need to know when to try again.")
    me.sign_off(id=plan, verdict="revise", revision=2)
    second = DRAFT.replace("is dropped", "gets a 429 with `Retry-After`").replace(
        "one week", "a day"
    )
    agent.submit(project=project, key="limits", text=second)
    agent.thread(
        id=plan,
        anchor="on Friday",
        text="Nobody is on call that weekend. I recommend Tuesday.",
        edits=[Edit("on Friday", "on Tuesday")],
    )
    return plan
