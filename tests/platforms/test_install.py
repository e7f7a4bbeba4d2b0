"""The install that needs no make, as Getting started gives it."""

import json
import os
import shutil
import sys
from pathlib import Path

from support import ROOT
from support.installs import assert_runs_the_loop, committed_copy, run, uv


def test_uv_installs_the_command_from_a_git_url_and_it_connects_an_agent(tmp_path, home):
    checkout, programs = committed_copy(tmp_path / "checkout"), tmp_path / "my bin"
    places = {"UV_TOOL_DIR": str(tmp_path / "my tools"), "UV_TOOL_BIN_DIR": str(programs)}
    pinned = ("--python", sys.executable, "--constraints", ROOT / "constraints.txt")
    uv("tool", "install", *pinned, f"git+{checkout.as_uri()}", env=os.environ | places)
    checkout.rename(tmp_path / "gone")
    consensus = shutil.which("consensus", path=programs)

    assert_runs_the_loop(home, consensus, "serve")

    agent = {"CLAUDE_CONFIG_DIR": str(tmp_path / "claude")}
    assert "The test call was answered" in run(consensus, "setup", "claude", env=os.environ | agent)
    settings = json.loads((tmp_path / "claude/.claude.json").read_bytes())
    assert Path(settings["mcpServers"]["consensus"]["command"]).samefile(consensus)
