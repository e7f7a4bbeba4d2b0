"""A program written against a release keeps working. The snapshots are never edited."""

import json
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import attrs
import click
import pytest

import release_surface
from consensus_core import registry
from consensus_core.rules.plans import anchors
from consensus_tui.cli import main
from support import CONSENSUS
from support.commands import run

RELEASES = sorted(Path(__file__).with_name("snapshots").iterdir())


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


def breaks(release):
    released = json.loads((release / "surface.json").read_text())
    names = [subject.split()[1] for subject in released if subject.startswith("python ")]
    whole = [name for name in names if "." not in name.partition(":")[2]]
    return release_surface.breaks(released, release_surface.surface(whole))


def test_all_that_a_release_offered_is_still_offered(release):
    assert breaks(release) == []


def test_the_library_page_lists_every_module_that_was_released(release):
    released = json.loads((release / "surface.json").read_text())
    modules = {each.split()[1].partition(":")[0] for each in released if each.startswith("python ")}
    assert modules <= {*release_surface.public_modules()}


def test_a_loss_or_a_new_requirement_is_noticed_and_an_addition_is_not(monkeypatch):
    def place(document: anchors.Visible, quote: str, strictly, *, hint=None) -> anchors.Span: ...

    monkeypatch.setattr(anchors, "place", place)
    monkeypatch.delattr(anchors, "CONTEXT")
    show = main.get_command(click.Context(main), "show")
    kept = [each for each in show.params if each.name != "server"]
    monkeypatch.setattr(show, "params", [*kept, click.Option(["--new"])])
    operations = {**registry.operations(), "diff": attrs.evolve(registry.find("diff"), name="d")}
    del operations["search"]
    monkeypatch.setattr(registry, "operations", lambda: operations)
    assert {
        "python consensus_core.rules.plans.anchors:CONTEXT is gone",
        "python consensus_core.rules.plans.anchors:place no longer takes quote: Anchor",
        "python consensus_core.rules.plans.anchors:place now requires strictly",
        "command consensus show no longer takes --server: text",
        "operation search is gone",
        "route GET /api/search is gone",
        "tool set agent no longer has search",
    } <= {*(found := breaks(RELEASES[0]))}
    assert [each for each in found if "hint" in each or "--new" in each] == []


@pytest.fixture(params=["claude", "codex", "cursor"])
def settings(request, release, repo, home, tmp_path, monkeypatch):
    """An agent's name, and the files that the release's `setup` wrote for it, in a new HOME."""
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    files = json.loads((release / "agent_settings.json").read_text())[request.param]
    for name, text in files.items():
        (file := Path.home() / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text.replace("@COMMAND@", CONSENSUS).replace("@HOME@", str(home)))
    return request.param, [Path.home() / name for name in files]


def commands_in(data):
    if isinstance(data, dict) and "command" in data:
        yield [*shlex.split(data["command"]), *data.get("args", [])]
    elif isinstance(data, dict | list):
        for each in data.values() if isinstance(data, dict) else data:
            yield from commands_in(each)


def test_the_commands_that_a_release_wrote_into_settings_still_run(settings, repo):
    agent, files = settings
    parsed = [(tomllib if f.suffix == ".toml" else json).loads(f.read_text()) for f in files]
    commands = [command[1:] for command in commands_in(parsed)]
    assert {words[0] for words in commands} == ({"mcp"} if agent == "cursor" else {"mcp", "hook"})
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "waiting"}}
    event = {"session_id": "s", "tool_name": "none", "cwd": str(repo)}
    for words in commands:
        given = [word.replace("${workspaceFolder}", str(repo)) for word in words]
        ended = run(*given, input=json.dumps(call if words[0] == "mcp" else event))
        if words[0] == "mcp":
            assert json.loads(ended.stdout)["result"]["isError"] is False
        else:
            assert (ended.stdout.strip(), ended.stderr) == ("{}" if agent == "codex" else "", "")


def test_setup_removes_what_a_release_wrote(settings):
    agent, files = settings
    run("setup", agent, "--remove")
    assert [file.name for file in files if file.exists() and CONSENSUS in file.read_text()] == []


def test_a_module_of_the_rules_is_reached_with_only_the_package_imported():
    program = """if True:
        import consensus_core
        print(consensus_core.rules.plans.anchors.Anchor.__name__)
        print(hasattr(consensus_core.rules.plans, "nothing"))
    """
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.split() == ["Anchor", "False"]
