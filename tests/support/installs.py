"""Installing the packages outside the checkout, and trying what was installed."""

import re
import shutil
import subprocess
import sys

import httpx

import consensus_core
from support import ROOT, servers


def run(*command, **options):
    ended = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended.stdout


def uv(*words, **options):
    """It installs as pip does, in a fraction of the time."""
    return run(sys.executable, "-m", "uv", "--no-config", *words, **options)


def assert_runs_the_loop(home, *command):
    with (
        servers.in_process(home, command=command) as server,
        consensus_core.connect(server.url) as me,
    ):
        plan = me.create_plan(title="Cache", text="Five minutes.").id
        thread = (
            me.as_service("bot")
            .thread(id=plan, anchor="Five", edits=[consensus_core.Edit("Five", "Ten")])
            .id
        )
        me.accept(id=plan, thread=thread)
        page = httpx.get(f"{server.url}/plans/{plan}", trust_env=False).text
        assert "Ten minutes." in page
        for path in re.findall(r'"(/static/[^"]+)"', page):
            httpx.get(server.url + path, trust_env=False).raise_for_status()


def committed_copy(folder):
    """Make a repository with the files as they are now, committed or not."""
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    for step in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@test", "commit", "-m", "All"],
    ):
        run("git", *step, cwd=folder)
    return folder
