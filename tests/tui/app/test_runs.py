"""Starting a task, watching it and stopping it."""

import pytest

from support import terminals
from support.providers import Reply, calls
from support.runs import program

pytestmark = pytest.mark.anyio


async def test_a_program_is_watched_as_it_works_and_is_stopped(
    terminal, network, me, plan, tmp_path
):
    go_on = tmp_path / "go-on"
    source = f"""
print("Reading [b]it[/b] \\x1b[2J.", flush=True)
wait_for({str(go_on)!r})
api("POST", f"/plans/{{PLAN}}/threads", Anchor="Friday", Text="Who is on call?")
print("\\n\\nA thought." * 40 + "\\n\\nPosted one.", flush=True)
wait_for("never")
"""
    me.serve_at(network.url)
    me.create_llm(**program("", name="idle"))
    me.create_llm(**program(source, name="critic"))
    async with terminal(plan, size=(80, 24)) as ui:
        await ui.choose("x", "critique")
        await ui.sees("Through which model?")
        await ui.press("down", "enter")
        await ui.sees("Reading [b]it[/b]", "1 running")
        assert "\x1b" not in ui.text
        go_on.touch()
        await ui.sees("Posted one.")
        await ui.press("s")
        await ui.sees("Stop Critique?")
        await ui.press("enter")
        await ui.sees("Stopped")
        await ui.loses("1 running")
        await ui.press("escape")
        await ui.sees("critic: Who is on call?")
    assert [run.status for run in me.list_runs().runs] == ["stopped"]


async def test_with_no_server_a_question_is_answered_here_and_quitting_asks_first(
    me, plan, provider
):
    me.create_llm(**provider.connection())
    provider.will(
        calls(read_plan={"Id": plan}), Reply("For **five** minutes."), Reply("Hm", trouble="stall")
    )
    async with terminals.terminal() as ui:
        await ui.press("x")
        await ui.sees("Explain")
        assert "Critique" not in ui.text
        await ui.press("enter")
        await ui.sees("Your question")
        await ui.paste("How long do entries live?")
        await ui.press("ctrl+s")
        await ui.sees("How long do entries live?", "▸ read_plan", "For five minutes.", "Done")
        assert "Ship on Friday" not in ui.text
        await ui.press("v")
        await ui.sees("Friday")

        await ui.choose("x", "explain")
        await ui.sees("Your question")
        await ui.paste("Why?")
        await ui.press("ctrl+s")
        await ui.sees("1 running")
        await ui.press("ctrl+q")
        await ui.sees("Quitting stops")
        await ui.press("enter")
        await ui.sees("Why?", "Running")
