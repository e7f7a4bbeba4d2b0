import signal

from support.commands import run, running
from support.providers import KEY, Refusal, Reply, calls
from support.runs import commit_all, git


def test_from_a_connection_to_a_commit(me, repo, provider):
    commit_all(repo)
    plan = me.create_plan(
        title="Cache", project=me.create_project(name="shop", path=str(repo)).id
    ).id
    options = ["--name", "local", "--model", "m", "--url", f"{provider.url}/v1", "--key"]
    run("models", "add", "openai-compatible", *options, input=f"{KEY}\n")
    provider.will(Refusal(401, "bad key"))
    assert "401: bad key" in run("models", "check", "local", status=1).stdout
    assert provider.headers[0]["Authorization"] == f"Bearer {KEY}"
    assert "Build this revision" in run("run", "work", "Cache", "--preview").stdout
    work = calls(
        write={"Path": "a.py", "Text": "a = 1\n"},
        read={"Path": "b"},
        report_build={"Id": plan, "Revision": 1},
    )
    provider.will(work, "Built \x1b[31mit.")

    watched = run("run", "work", "Cache")

    assert (
        watched.stdout
        == "> write a.py\n> read b\n  Error: no such file: b\n> report_build\nBuilt \\u001b[31mit.\n"
    )
    assert "22 tokens in, 14 out" in watched.stderr
    assert "+a = 1" in run("changes", "Cache").stdout
    me.update_project(project="shop", auto_commit=True)
    assert git(repo, "rev-list", "--count", "HEAD") == "1"
    said = run("resolve", "Cache", "1").stdout
    assert f"Committed as {git(repo, 'log', '-1', '--format=%h')}." in said


def test_a_queue_is_listed_and_ctrl_c_stops_a_run(me, provider):
    me.create_llm(**provider.connection())
    provider.will(Reply("So far\nso good", trouble="stall"), Refusal(400, "no"))
    with running("run", "explain", "-m", "Why?") as first:
        assert first.stdout.readline() == "So far\n"
        second = run("run", "explain", "-m", "And?", "--detach").stdout.strip()
        assert "queued · behind Explain" in run("runs", "list").stdout
        first.send_signal(signal.SIGINT)
        assert first.wait() == 130
    assert "the provider answered 400: no" in run("runs", "watch", second, status=1).stderr
    assert [each.status for each in me.list_runs().runs] == ["failed", "stopped"]
