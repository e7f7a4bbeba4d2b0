import json
import subprocess

from support import PLAN, commands, servers
from support.commands import until


def is_listening(me):
    return any(each.listening.active for each in me.waiting().reviews)


def test_review_wait_listens_from_its_worktree_until_it_is_killed(me, repo, home):
    subprocess.run(["git", "switch", "--quiet", "--create", "left"], check=True)
    (repo / "plan.md").write_text(PLAN)
    with servers.in_process(home):
        with commands.running("review", "plan.md", "--wait", "--no-open"):
            until(lambda: is_listening(me))
            assert "shop · left · " in (listed := commands.run("waiting").stdout)
            assert "script has been listening" in listed
            with me.events() as stream:
                pass
        # Only a closed connection makes this event. A lease that runs out makes none.
        with me.events(stream.cursor) as later:
            assert next(iter(later)).kind == "listening"
        assert not is_listening(me)
        said = commands.run("sign-off", "Cache", "approve", "--note", "Go on.").stderr
    assert f"No agent was listening. To hand the verdict over, tell script in {repo}" in said
    assert "approved revision 1: Go on." in commands.run("show", "Cache").stdout


def test_the_stdio_server_fills_in_its_own_worktree(me, repo):
    call = {"name": "submit", "arguments": {"Key": "k", "Text": PLAN}}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    commands.run("mcp", "--service", "Claude", input=json.dumps(message) + "\n")
    assert me.waiting().reviews[0].working_copy.worktree == str(repo)


def test_watch_prints_one_line_for_each_new_thing(me, agent):
    agent.submit(project="Default", key="old", text="# Already there")
    with commands.running("waiting", "--watch", "--all", "--json") as watching:
        assert "Watching" in watching.stderr.readline()
        sent = agent.submit(project="Default", key="k", text=PLAN)
        assert json.loads(watching.stdout.readline())["Path"] == f"/plans/{sent.id}"
        agent.submit(project="Default", key="k", text=PLAN + "\nMore.\n")
        agent.thread(id=sent.id, text="Why?")
        assert json.loads(watching.stdout.readline())["Kind"] == "thread"
