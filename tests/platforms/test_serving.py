"""The real server, on whichever system runs the tests."""

import json
import subprocess
import sys

import pytest

import consensus_core
from consensus_core import Home, Unavailable
from consensus_core.runtime import home as home_module
from consensus_web import create_app
from support import CONSENSUS, servers


def test_it_runs_a_program_and_is_stopped_with_no_signal(home):
    home.mkdir()
    (home / "server.stop").write_text("an earlier server")
    with servers.in_process(home) as server, consensus_core.connect(server.url) as me:
        shout = ["-I", "-c", "print('Done')"]
        me.create_llm(kind="command", name="agent", command=f'"{sys.executable}"', arguments=shout)
        run = me.wait_run(id=me.start_run(task="session").id, timeout=120).run
        assert (run.status, run.output.strip()) == ("done", "Done")

        assert subprocess.check_output([CONSENSUS, "stop"]) == b"Stopped.\n"
        assert (server.wait(60), server.stderr.read()) == (0, "")
    assert [*home.glob("server.*")] == []


def test_a_server_of_the_first_release_is_ended_only_if_its_process_has_the_port(home):
    idle = [sys.executable, "-I", "-c", "input()"]
    with servers.in_process(home) as server, subprocess.Popen(idle, stdin=subprocess.PIPE) as other:
        notice = json.loads((home / "server.json").read_bytes())
        del notice["CanBeAsked"]
        (home / "server.json").write_text(json.dumps(notice | {"Pid": other.pid}))
        with pytest.raises(Unavailable, match="stop it where it runs"):
            Home(home).stop_server()
        assert other.poll() is None
        other.kill()

        (home / "server.json").write_text(json.dumps(notice))
        assert Home(home).stop_server()
        server.wait(60)


def test_a_server_that_does_not_stop_is_reported(home, monkeypatch):
    monkeypatch.setattr(home_module, "_STOP_SECONDS", 0)
    with consensus_core.home() as me:
        app = create_app(me, instance="deaf")
        with (
            servers.in_thread(app) as url,
            Home(home).serving(int(url.rpartition(":")[2]), "deaf", stop=lambda: None),
            pytest.raises(Unavailable, match="has not stopped"),
        ):
            Home(home).stop_server()
