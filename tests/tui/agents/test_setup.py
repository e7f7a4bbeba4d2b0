"""Always in a temporary HOME."""

import json
import shlex
import tomllib

import pytest

from consensus_tui.agents.catalog import AGENTS
from support import CONSENSUS
from support.commands import run

THEIR_HOOK = {"type": "command", "command": "notify"}
THEIRS = {
    ".claude.json": json.dumps({"theme": "dünkel", "mcpServers": {"other": {"command": "x"}}}),
    ".claude/settings.json": json.dumps(
        {"hooks": {"PermissionRequest": [{"matcher": "Bash", "hooks": [THEIR_HOOK]}]}}
    ),
    ".codex/config.toml": '# Mine.\nmodel = "x"  # the best\n\n[mcp_servers.other]\ncommand = "x"\n',
    ".codex/hooks.json": json.dumps({"hooks": {"Stop": [{"hooks": [THEIR_HOOK]}]}}),
    ".cursor/mcp.json": "\ufeff" + json.dumps({"mcpServers": {"other": {"url": "x"}}}),
    ".gemini/settings.json": json.dumps({"hooks": {"BeforeTool": [{"hooks": [THEIR_HOOK]}]}}),
    ".config/Code/User/mcp.json": json.dumps({"servers": {"other": {"url": "x"}}}),
    ".config/amp/settings.json": json.dumps({"amp.mcpServers": {"other": {"url": "x"}}}),
    **dict.fromkeys(
        [
            ".copilot/mcp-config.json",
            ".pi/agent/mcp.json",
            ".kiro/settings/mcp.json",
            ".factory/mcp.json",
        ],
        json.dumps({"mcpServers": {"other": {"command": "x"}}}),
    ),
}


@pytest.fixture(autouse=True)
def user(user, monkeypatch):
    monkeypatch.chdir(user)
    return user


def write(user, files):
    for name, text in files.items():
        (user / name).parent.mkdir(parents=True, exist_ok=True)
        (user / name).write_text(text)


def contents(user):
    return {
        str(file.relative_to(user)): file.read_text() for file in user.rglob("*") if file.is_file()
    }


def parsed(files):
    return {
        name: (tomllib.loads if name.endswith("toml") else json.loads)(text.lstrip("\ufeff"))
        for name, text in files.items()
    }


def test_each_agent_gets_its_entry_and_its_hook_with_absolute_paths(user, tmp_path):
    home = tmp_path / "the home"
    for agent in ("claude", "codex", "cursor"):
        assert "The test call was answered." in run("setup", agent, "--home", home).stdout
    files = parsed(contents(user))
    entries = [
        files[".claude.json"]["mcpServers"],
        files[".codex/config.toml"]["mcp_servers"],
        files[".cursor/mcp.json"]["mcpServers"],
    ]
    for entry in entries:
        assert [entry["consensus"]["command"], *entry["consensus"]["args"][:3]] == [
            CONSENSUS,
            "mcp",
            "--tools",
            "paged",
        ]
    (claude,), (codex,) = (
        files[".claude/settings.json"]["hooks"]["PermissionRequest"],
        files[".codex/hooks.json"]["hooks"]["Stop"],
    )
    assert (claude["matcher"], claude["hooks"][0]["timeout"]) == (
        "ExitPlanMode|mcp__consensus__.*",
        345600,
    )
    assert files[".claude/settings.json"]["permissions"] == {"allow": ["mcp__consensus"]}
    assert shlex.split(codex["hooks"][0]["command"]) == [
        CONSENSUS,
        "hook",
        "codex",
        "--home",
        str(home),
    ]


@pytest.mark.parametrize("agent", AGENTS)
def test_all_else_is_kept_a_repeat_changes_nothing_and_remove_undoes_it(user, tmp_path, agent):
    write(user, THEIRS)
    assert "consensus" in run("setup", agent, "--print").stdout
    assert contents(user) == THEIRS
    run("setup", agent, "--home", tmp_path / "earlier")
    run("setup", agent)
    once = contents(user)
    assert "earlier" not in str(once)
    assert "Wrote" not in run("setup", agent).stdout
    assert contents(user) == once != THEIRS
    run("setup", agent, "--remove")
    assert parsed(contents(user)) == parsed(THEIRS)
    assert contents(user)[".codex/config.toml"].strip() == THEIRS[".codex/config.toml"].strip()


@pytest.mark.parametrize("broken", ["{ // a comment\n}", "[]", '{"hooks": []}'])
def test_a_file_that_cannot_be_read_leaves_every_file_untouched(user, broken):
    write(user, {".claude/settings.json": broken})
    assert "settings.json" in run("setup", "claude", status=2).stderr
    assert contents(user) == {".claude/settings.json": broken}


def test_a_plugin_that_someone_else_wrote_is_never_replaced_or_removed(user):
    write(user, theirs := {".config/opencode/plugins/consensus.js": "// Mine."})
    for options in ([], ["--remove"]):
        assert "not written by Consensus" in run("setup", "opencode", *options, status=2).stderr
    assert contents(user) == theirs


def test_a_linked_file_stays_a_link_with_its_permissions(user):
    write(user, {"dotfiles/claude.json": "{}"})
    (user / "dotfiles/claude.json").chmod(0o640)
    (user / ".claude.json").symlink_to("dotfiles/claude.json")
    run("setup", "claude")
    assert (
        (user / ".claude.json").is_symlink(),
        (user / ".claude.json").stat().st_mode & 0o777,
    ) == (True, 0o640)


def test_a_failed_test_call_is_reported():
    assert (
        "the test call failed"
        in run("setup", "cursor", "--server", "http://127.0.0.1:1", status=2).stderr
    )
