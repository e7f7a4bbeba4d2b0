import json
import shutil

import pytest

from support.commands import run


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """Make the PATH hold git and no agent. The function puts an agent's program on it."""
    (folder := tmp_path / "bin").mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(folder))
    return lambda *names: [(folder / name).touch(0o755) for name in names]


def test_a_bare_setup_asks_about_each_agent_that_is_installed(user, installed):
    assert "no coding agent is on the PATH" in run("setup", status=2).stderr
    installed("gemini", "pi")
    assert "Connect Gemini CLI?" in run("setup", input="n\ny\n").stdout
    assert [each.name for each in user.iterdir()] == [".pi"]

    report = run("doctor").stdout
    assert (
        "Gemini CLI is installed, and not connected. To connect it: `consensus setup gemini`"
        in report
    )
    assert ("The MCP server answers." in report, "The plan hook runs." in report) == (True, True)

    assert "Deleted" in run("setup", "--remove", input="y\n").stdout
    assert "Pi is installed, and not connected" in run("doctor").stdout


def test_with_nobody_to_ask_a_bare_setup_changes_nothing(user, installed):
    installed("claude")
    run("setup", status=1)
    assert [*user.iterdir()] == []


@pytest.mark.parametrize("command", ["setup", "doctor", "hook"])
def test_an_unknown_agent_is_refused(command):
    assert "'clyde' is not one of" in run(command, "clyde", status=2).stderr


@pytest.mark.parametrize(
    ("damage", "advice"),
    [
        (lambda settings: json.dumps({**settings, "hooks": {}}), "Run `consensus setup claude`"),
        (
            lambda settings: json.dumps({**settings, "disableAllHooks": True}),
            "Remove disableAllHooks",
        ),
        (lambda _: "{", "not valid JSON"),
    ],
)
def test_doctor_names_a_broken_setting_and_changes_nothing(user, installed, damage, advice):
    installed("claude")
    run("setup", "claude")
    file = user / ".claude/settings.json"
    file.write_text(damaged := damage(json.loads(file.read_text())))
    assert (advice in run("doctor", status=1).stdout, file.read_text()) == (True, damaged)


def test_doctor_names_a_server_that_cannot_be_reached(installed):
    report = run("doctor", "--server", "http://127.0.0.1:1", status=1).stdout
    assert ("cannot reach" in report, "consensus login" in report) == (True, True)
