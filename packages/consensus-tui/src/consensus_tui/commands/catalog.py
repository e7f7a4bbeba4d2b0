"""Every command, grouped by task, with the everyday ones first.

`consensus --help` prints this table, so that it need not import the commands.
"""

from typing import NamedTuple


class Entry(NamedTuple):
    """A command's module in this package, and its line of help. Another package's has no module."""

    module: str | None
    summary: str


GROUPS: dict[str, dict[str, Entry]] = {
    "Get started": {
        "setup": Entry("setup", "Connect a coding agent, so that its plans come to you."),
        "serve": Entry(None, "Start the server, and open the page."),
        "review": Entry("review", "Review a markdown file or a spec folder."),
        "tui": Entry("tui", "Review in the terminal."),
        "waiting": Entry("waiting", "List what waits on you."),
        "doctor": Entry("doctor", "Check the server and each agent's connection."),
    },
    "Review a plan": {
        "plans": Entry("reading", "List plans."),
        "show": Entry("reading", "Print a plan and its threads."),
        "diff": Entry("changes", "Show what changed, and which thread asked for it."),
        "comment": Entry("posting", "Start a thread."),
        "reply": Entry("posting", "Reply on a thread."),
        "resolve": Entry("posting", "Agree to a thread's last reply."),
        "sign-off": Entry("posting", "Approve a plan, or send it back."),
        "reviewed": Entry("changes", "Mark a plan's changes as read."),
        "link": Entry("changes", "Say that a thread asked for a change."),
        "claim": Entry("changes", "Say that you made a change for a thread."),
        "ask": Entry("posting", "Ask people for a review."),
        "search": Entry("reading", "Search plans and threads."),
        "decisions": Entry("decisions", "List what this project has decided."),
    },
    "Check a build": {
        "check": Entry("checking", "Check code against a plan."),
        "why": Entry("checking", "Find the plan behind a line or a commit."),
        "build": Entry("builds", "Show a plan's latest build and its flags."),
        "dismiss": Entry("builds", "Dismiss a flag of a build."),
        "changes": Entry("runs", "Print a build's diff, or commit it."),
        "leftovers": Entry("builds", "Keep or discard what a stopped run left."),
    },
    "Use models": {
        "models": Entry("models", "Manage connections to models."),
        "run": Entry("runs", "Have a model answer, review or build."),
        "runs": Entry("runs", "List, watch and stop runs."),
        "tasks": Entry("models", "List the tasks that a model can be given."),
        "council": Entry("councils", "Put a question to several models."),
        "councils": Entry("councils", "List, show and stop councils."),
    },
    "Hold risky actions": {
        "approvals": Entry("governance", "List the actions that are held for you."),
        "approve": Entry("governance", "Answer a held action."),
        "guard": Entry("guard", "Have a guard judge an action."),
        "workflows": Entry("governance", "List and run workflows."),
        "audit": Entry("governance", "Search and verify the audit."),
    },
    "Work as a team": {
        "login": Entry("login", "Sign in to a server."),
        "logout": Entry("login", "Sign out of a server."),
        "invite": Entry("people", "Print a link that signs someone in."),
        "users": Entry("people", "Manage accounts."),
        "roles": Entry("people", "List and set the roles in a project."),
        "tokens": Entry("people", "Manage an account's tokens."),
        "activity": Entry("people", "List what an account has done."),
        "clear-mention": Entry("notices", "Take a mention out of your inbox."),
        "webhook": Entry("notices", "Send a project's events to a webhook."),
        "servers": Entry("maintenance", "Save servers under names."),
    },
    "Keep your data": {
        "report": Entry("files", "Write a report of a plan and its threads."),
        "export": Entry("files", "Export a project or a plan."),
        "import": Entry("files", "Import or merge an export."),
        "trash": Entry("trash", "List and restore deleted plans."),
        "backup": Entry("files", "Copy the whole database to a file."),
        "migrate-to": Entry("maintenance", "Move the database to PostgreSQL."),
    },
    "Servers and programs": {
        "stop": Entry("maintenance", "Stop the server."),
        "worker": Entry(None, "Run background work for servers that share a database."),
        "mcp": Entry(None, "Serve MCP on stdin and stdout."),
        "hook": Entry("hook", "Hold an agent's plan for review. The agent runs this."),
        "call": Entry("call", "Call any operation, and print its JSON."),
        "completion": Entry("maintenance", "Print a shell's completion script."),
    },
}
# Only an agent's settings name this one, so help leaves it out.
_UNLISTED = {"guard-hook": "guard_hook"}

MODULES = _UNLISTED | {
    name: entry.module for group in GROUPS.values() for name, entry in group.items() if entry.module
}
