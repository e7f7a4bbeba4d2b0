"""Short ways to say governance's calls, and a stand-in for GitHub."""

import threading
from contextlib import contextmanager
from types import SimpleNamespace

from flask import Flask, redirect, request

from support import servers

AUTH_CHANGE = {"filesChanged": ["src/auth/login.py"]}
TOKEN = "for-tests"


def guard(client, kind, payload, board="b", **more):
    action = {"type": kind, "payload": payload}
    return client.call("guard.evaluate", {"boardId": board, "action": action, **more})


def hold(client, run="r1", **more):
    """Have a merge held for people."""
    return guard(client, "code_merge", AUTH_CHANGE, runId=run, **more)


def vote(client, reply, approver=None, run="r1", key="k"):
    return client.human_approve(
        run_id=run, reply_text=reply, approver=approver, idempotency_key=key
    )


def assign(client, **fields):
    return client.policy_assign(
        **{"board_id": "b", "policy_id": "p", "participants": [], "quorum": 0.7, **fields}
    )


def node(name, kind, **config):
    return {"id": name, "type": kind, "config": config}


def making(name="make", title="Made", **config):
    """An action that leaves a plan behind."""
    return node(
        name,
        "action",
        action="operation",
        operation="create_plan",
        arguments={"Title": title},
        **config,
    )


def made(client, title="Made"):
    return sum(plan.title == title for plan in client.list_plans().plans)


def workflow(client, *nodes):
    return client.workflow_create(name="w", definition={"boardId": "b", "nodes": list(nodes)}).id


def diff_of(path, *added, removed=()):
    lines = [f"-{line}" for line in removed] + [f"+{line}" for line in added]
    head = f"diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n"
    return head + f"@@ -7,{len(removed)} +7,{len(added)} @@\n" + "\n".join(lines) + "\n"


def _refuse_as_github(app, pull):
    @app.before_request
    def authorise():
        return (
            None
            if request.headers["Authorization"] == f"Bearer {TOKEN}"
            else ({"message": "Bad credentials"}, 401)
        )

    @app.before_request
    def refuse():
        """`hidden` is what a fine-grained token cannot read, and `troubles` the next failures."""
        if request.path.startswith("/repos/shop/old/"):
            rest = request.full_path.removeprefix("/repos/shop/old")
            moved = f"{pull.moved_to or pull.url}/repositories/1{rest}"
            return redirect(moved, 301 if request.method == "GET" else 307)
        if request.path.endswith(pull.hidden):
            return {"message": "Resource not accessible by personal access token"}, 403
        pull.puts += request.method == "PUT"
        if pull.troubles and pull.troubles[0][0] == request.method:
            _, acts, answer = pull.troubles.pop(0)
            if acts:
                app.dispatch_request()
            return answer
        return None


@contextmanager
def github():
    """Serve the pull request shop/app#7, as GitHub's REST API documents it."""
    app, base = Flask(__name__), "/repos/shop/app"
    pull = SimpleNamespace(
        sha="a" * 40, diff=diff_of("cart.py", "DAYS = 7"), merges=[], checks=["success"]
    )

    pull.moved_to, pull.hidden, pull.troubles, pull.puts = "", (), [], 0
    # `merging` is called in the middle of a merge. A status that it gives replaces the answer.
    pull.merging, pull.busy, pull.refused = lambda: None, threading.Lock(), []

    _refuse_as_github(app, pull)

    @app.get("/repositories/1/pulls/7")
    @app.get(f"{base}/pulls/7")
    def read():
        return {
            "state": "closed" if pull.merges else "open",
            "merged": bool(pull.merges),
            "merge_commit_sha": "c" * 40,
            "title": "Keep carts",
            "head": {"sha": pull.sha},
            "base": {"ref": "main", "sha": "b" * 40, "repo": {"full_name": "shop/app"}},
        }

    @app.get(f"{base}/compare/<span>")
    def compare(span):
        assert (span, request.headers["Accept"]) == (
            f"{'b' * 40}...{pull.sha}",
            "application/vnd.github.diff",
        )
        return pull.diff

    @app.get(f"{base}/commits/<sha>/status")
    def status(sha):
        return {"state": "pending", "total_count": 0, "statuses": []}

    @app.get(f"{base}/commits/<sha>/check-runs")
    def checks(sha):
        start = (int(request.args["page"]) - 1) * int(request.args["per_page"])
        page = pull.checks[start : start + int(request.args["per_page"])]
        return {
            "total_count": len(pull.checks),
            "check_runs": [{"conclusion": each} for each in page],
        }

    @app.put(f"{base}/pulls/7/merge")
    def merge():
        if request.json["sha"] != pull.sha:
            return {"message": "Head branch was modified. Review and try the merge again."}, 409
        if pull.merges or not pull.busy.acquire(blocking=False):
            reason = "Pull Request is not mergeable" if pull.merges else "Merge already in progress"
            pull.refused.append(reason)
            return {"message": reason}, 405
        status = pull.merging()
        pull.merges.append(request.json)
        pull.busy.release()
        if status:
            return {"message": "Server Error"}, status
        return {"sha": "c" * 40, "merged": True, "message": "Pull Request successfully merged"}

    with servers.in_thread(app) as pull.url:
        yield pull
