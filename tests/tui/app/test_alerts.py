import pytest

from consensus_core import answers
from consensus_core.rules.plans.working_copies import WorkingCopy
from consensus_tui.app.alerting import Alerts
from consensus_tui.shared import alerts
from support import PLAN, teams


@pytest.fixture(autouse=True)
def plain_terminal(monkeypatch):
    monkeypatch.delenv("TMUX", raising=False)
    monkeypatch.setenv("TERM", "xterm")


@pytest.mark.parametrize("term", ["xterm", "foot"])
def test_a_title_cannot_end_the_sequence_or_start_another(term, monkeypatch):
    monkeypatch.setenv("TERM", term)
    odd = "a\a\x1b]0;x\x9c\x9b\r\n\x18;b"
    project = answers.ProjectRef(id="p", name="P")
    notice = answers.Notice(id="1", kind="review", title=odd, why=odd, path="/", project=project)
    inside = alerts.alert([notice]).removeprefix("\a\x1b]").removesuffix("\a")
    assert inside.isprintable()
    assert inside.count(";") == (3 if term == "foot" else 1)


@pytest.mark.anyio
async def test_the_app_rings_for_what_is_new_and_shows_who_listens(
    me, agent, terminal, monkeypatch
):
    written = []
    monkeypatch.setattr(Alerts, "_write", lambda _, sequence: written.append(sequence))
    agent.submit(project="Default", key="old", text="# Already there")
    async with terminal() as screen:
        await screen.sees("Already there")  # its card stays open, so the next one is folded
        place = WorkingCopy(repository="shop", branch="[red]left")
        sent = agent.submit(project="Default", key="k", text=PLAN, working_copy=place)
        await screen.sees("Claude is not listening · shop · [red]left")
        agent.wait(after=sent.cursor, plan=sent.id, timeout=0.05)
        await screen.sees("Claude has been listening for under a minute")
        await screen.until(lambda: any("]9;" in each for each in written))
    assert [each for each in written if each] == [
        alerts.SAVE_TITLE,
        "\x1b]2;(1) Consensus\a",
        "\x1b]2;(2) Consensus\a",
        (
            "\a\x1b]9;Consensus: Cache: Claude (for User) submitted revision 1 for review"
            " (shop · [red]left)\a"
        ),
        alerts.RESTORE_TITLE,
    ]


@pytest.mark.anyio
async def test_z_clears_a_mention(me, plan, terminal):
    teams.gather(me).member.thread(id=plan, text="Over to @user.")
    async with terminal() as screen:
        await screen.sees("member mentioned you")
        await screen.press("z")
        await screen.sees("member commented")
