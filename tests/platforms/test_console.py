import io
import os
import sys
from types import SimpleNamespace

import click

import consensus_core
from consensus_tui.cli import main


def test_on_windows_peoples_words_are_not_expanded_and_a_pipe_gets_them_in_utf8(
    tmp_path, monkeypatch
):
    with consensus_core.home() as me:
        plan = me.create_plan(title="Cache", text="Five minutes.").id
    (tmp_path / "Text=计划 to expand").touch()
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252", newline="\r\n")
    with monkeypatch.context() as windows:
        windows.chdir(tmp_path)
        windows.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
        windows.setattr(
            "consensus_tui.shared.console.sys",
            SimpleNamespace(platform="win32", stdin=None, stdout=pipe, stderr=None),
        )
        windows.setattr(sys, "stdout", pipe)
        windows.setattr(sys, "argv", ["consensus", "call", "thread", f"Id={plan}", "Text=计划*"])
        main(standalone_mode=False)
    printed = pipe.buffer.getvalue().decode()
    assert ('"Text": "计划*"' in printed, "\r" in printed) == (True, False)
