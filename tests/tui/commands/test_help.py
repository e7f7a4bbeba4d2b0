import re

import click

from consensus_tui.cli import main
from support.commands import run


def test_help_lists_each_command_once_by_task_and_loads_none(monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    ended = run("--help", env=None)
    listed = re.findall(r"^  ([a-z-]+)  ", ended.stdout.partition("Get started:")[2], re.MULTILINE)
    context = click.Context(main)
    commands = [main.get_command(context, name) for name in main.list_commands(context)]
    assert sorted(listed) == [each.name for each in commands if not each.hidden]
    assert listed[0] == "setup"
    assert "consensus_core" not in ended.stderr
