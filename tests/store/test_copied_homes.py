"""A copy of a home has nothing to do with the original."""

import json
import shutil

import pytest

import consensus_core
from consensus_core import Home, Unauthorized
from support import commands, servers
from support.runs import is_alive, printed, program


def titles(client):
    return [plan.title for plan in client.list_plans().plans if plan.kind == "plan"]


def test_a_copy_reaches_neither_the_originals_server_nor_its_runs_nor_its_folders(home, tmp_path):
    home.mkdir()
    (home / "consensus.json").write_text('{"RequireToken": true}')
    copy = tmp_path / "copy"
    with servers.in_process(home) as server, Home(home).reach() as me:
        me.create_llm(**program("print(os.getpid(), flush=True); time.sleep(120)"))
        agent = int(printed(me, run := me.start_run(task="session").id))
        shutil.copytree(home, copy)

        with Home(copy).reach(resume=True) as other:
            other.create_plan(title="In the copy")
            assert other.save_project(project="Default").path == str(copy / "projects/Default")
            assert other.wait_run(id=run, timeout=60).run.status == "failed"
        assert commands.run("stop", "--home", copy).stdout == "No server is running.\n"
        with Home(copy).reach(server.url) as stranger, pytest.raises(Unauthorized):
            stranger.me()
        assert (titles(me), is_alive(agent)) == ([], True)
        assert not (home / "projects/Default/.consensus").exists()

        (tmp_path / "link").symlink_to(home)
        assert Home(tmp_path / "link").server() == server.url
        # Release 0.1.0 did not name its home, and may still be running after an upgrade.
        for folder in (home, copy):
            notice = json.loads((folder / "server.json").read_bytes())
            del notice["Home"]
            (folder / "server.json").write_text(json.dumps(notice))
        assert (Home(home).server(), Home(copy).server()) == (server.url, None)


def test_a_folder_that_someone_chose_stays_when_the_home_moves(home, tmp_path):
    with consensus_core.home() as me:
        me.create_project(name="Shop", path=str(tmp_path / "shop"))
    with consensus_core.home(home.rename(tmp_path / "moved")) as me:
        paths = [project.path for project in me.list_projects().projects]
    assert paths == [str(tmp_path / "moved/projects/Default"), str(tmp_path / "shop")]
