"""Reviewing a build through the app's keys."""

import gzip

import pytest

import consensus_core
from consensus_tui.render import code_rows
from support import ROOT, terminals
from support.builds import DEVIATING, LIMITS, MEND, Shop

pytestmark = pytest.mark.anyio
SMALL, NEXT_FILE = (80, 24), "right_square_bracket"
CLAIMS = [{"Title": "4. Document the limit", "Status": "done"}]


@pytest.fixture
def shop(me, repo):
    return Shop(me, repo)


@pytest.fixture
def log(shop):
    return shop.report(Commits=shop.commit(DEVIATING), Steps=CLAIMS).id


def cursor(ui):
    return " ".join(line for line in ui.lines if "▌" in line)


async def open_build(ui):
    await ui.press("b")
    await ui.sees("· Build", "reported by")


@pytest.mark.parametrize("colour", [True, False])
async def test_flags_come_first_and_evidence_is_kept_apart_from_claims(
    terminal, shop, log, monkeypatch, colour
):
    if not colour:
        monkeypatch.setenv("NO_COLOR", "1")
    async with terminal(size=SMALL) as ui:
        await ui.sees("3 open flags in round 1", "b opens the build")
        await open_build(ui)
        order = ("Forbidden app/billing.py", "Do not change", "Missing docs", "Unseen 60", "Step 1")
        assert sorted(order, key=lambda each: ui.cell(each)[1]) == [*order]
        await ui.press("n", "enter")
        assert "app/billing.py · modified · +1 -1 · forbidden" in cursor(ui)
        await ui.sees("-FEE = 2", "+FEE = 3", "The diff shows: its files did not change")
        assert "The agent says: done" in ui.lines[ui.cell("its files did not change")[1] + 1]
        assert not colour or ui.style("-FEE").color != ui.style("+FEE").color
        await ui.press("left_square_bracket")
        assert "app/server.py" in cursor(ui)
        await ui.choose("f", "limits")
        await ui.press("down")
        assert "1 +REQUESTS_PER_MINUTE = 600" in cursor(ui)


async def test_a_flag_is_dismissed_only_with_a_reason_and_can_be_raised_again(terminal, shop, log):
    async with terminal(shop.plan, size=SMALL) as ui:
        await open_build(ui)
        await ui.press("n", "n", "d")
        await ui.sees("Why dismiss the flag on docs/api.md?")
        await ui.press("enter")
        await ui.sees("Reason")
        await ui.paste("[b]Next[/b] week.")
        await ui.press("enter")
        await ui.sees("2 open flags", "missing docs/api.md. “[b]Next[/b] week.”", "d Undo")
        assert [each.key for each in shop.read().dismissed] == ["missing:docs/api.md"]
        await ui.press("d")
        await ui.sees("3 open flags")
    assert shop.read().dismissed == ()


async def test_a_build_goes_through_two_rounds_to_its_acceptance(terminal, shop, log):
    async with terminal(shop.plan, size=SMALL) as ui:
        await open_build(ui)
        await ui.press(NEXT_FILE, *["down"] * 4)
        ui.burst(["c", *"Name", "ctrl+s"])
        await ui.sees("Open")
        assert ui.cell("Open")[1] == ui.cell("def over_limit")[1] + 1
        (thread,) = shop.read().line_threads
        assert (thread.line_anchor.line, thread.replies[0].text) == (4, "Name")

        mend = shop.commit({**MEND, "app/limits.py": "import time\n" + MEND["app/limits.py"]})
        shop.agent.reply(id=shop.plan, thread=thread.id, text="It reads well.")
        shop.report(Commits=mend)
        await ui.sees("Round 2 of 2", "5 +def over_limit", "It reads well.")
        await ui.press("e")
        await ui.until(lambda: shop.read().line_threads[0].state == "applied")
        await ui.press("home")
        await ui.sees("0 open flags", "Changed since round 1", "-REQUESTS_PER_MINUTE = 600")
        await ui.choose("h", "Round 1")
        await ui.sees("Round 1 of 2", "3 open flags")
        assert "Accept" not in await ui.commands()
        await ui.choose("h", "Round 2")
        await ui.sees("Round 2 of 2")
        await ui.press("A")
        await ui.sees("Accept this build?", "Round 2 for revision 2")
        await ui.press("enter")
        await ui.sees("Accepted by")
        assert "Commit" not in await ui.commands()
        await ui.press("escape")
        await ui.sees("On line 5 of app/limits")
    assert shop.read().thread.state == "applied"


async def test_only_marking_a_round_moves_what_counts_as_new(terminal, shop, log):
    async with terminal(shop.plan, size=SMALL) as ui:
        await open_build(ui)
        await ui.press("u")
        await ui.sees("Round 1 is marked")
        shop.report(Commits=shop.commit(MEND))
        await ui.sees("Changed since round 1", "no longer in the build")
        assert shop.read().since == 1
        await ui.press(NEXT_FILE)
        await ui.sees("•1 +REQUESTS_PER_MINUTE = 60")
        await ui.press("home", "u")
        await ui.loses("Changed since")
    assert shop.read().since is None


async def test_accepting_over_flags_is_deliberate_and_never_covers_an_unseen_round(
    terminal, shop, log
):
    async with terminal(shop.plan, size=SMALL) as ui:
        await open_build(ui)
        await ui.press("A")
        await ui.sees("3 flags still open.", "Accept anyway")
        await ui.press("enter", "A")
        await ui.sees("Accept anyway")
        shop.report(Commits=shop.commit({"app/limits.py": "LIMIT = 6000\n"}))
        await ui.press("right", "enter")
        await ui.sees("newer reply")
    assert shop.read().thread.resolved is None


async def test_a_draft_outlasts_the_app_a_lost_server_and_a_new_round(terminal, network, shop, log):
    async with terminal(shop.plan, size=SMALL) as ui:
        await open_build(ui)
        await ui.press(NEXT_FILE, *["down"] * 4, "c")
        await ui.paste("A better name?")
        network.is_down = True
        await ui.press("ctrl+s")
        await ui.until(lambda: network.failed)
        await ui.loses("Sending")
        network.mend()
        await ui.press("escape")
        await ui.sees("Your draft on line 4 of app/limits.py")
        await ui.press("up", "c")
        await ui.sees("You have a draft on line 4")
    shop.report(Commits=shop.commit({"app/limits.py": f"import time\n{LIMITS}"}))
    async with terminal(shop.plan, size=SMALL) as ui:
        await open_build(ui)
        await ui.press("n", "n", "n", "n", "c")
        await ui.sees("Comment on line 4", "A better name?")
        await ui.press("ctrl+s")
        (thread,) = await ui.until(lambda: shop.read().line_threads)
    assert (thread.line_anchor.line, thread.line_anchor.code) == (5, "def over_limit(client):")


async def test_a_thread_on_a_removed_line_opens_at_it_and_says_when_it_is_gone(terminal, shop, log):
    place = {"path": "app/billing.py", "line": 1, "side": "old"}
    thread = shop.me.comment_on_build(id=shop.plan, text="Put it back.", **place).id
    shop.agent.reply(id=shop.plan, thread=thread, text="Shall I?")
    shop.me.reply(id=shop.plan, thread=log, text="See the line.")
    async with terminal(size=SMALL) as ui:
        await ui.sees("On removed line 1 of app/billing.py")
        await ui.press("b")
        await ui.sees("-FEE = 2", "Shall I?")
        assert "Put it back." in cursor(ui)
        shop.report(Commits=shop.commit(MEND))
        await ui.sees("which is gone", "Shall I?")


async def test_code_stays_text_and_only_the_lines_in_view_are_laid_out(terminal, shop, monkeypatch):
    odd = "\t[b]x[/b] \x1b[2J 漢字" + " long" * 30 + " END\n"
    lines = "".join(f"value_{n} = {n}\n" for n in range(5000))
    shop.report(Commits=shop.commit({"app/limits.py": odd + lines, "[red]\x1b[2J.py": "x\n"}))
    laid_out, code = [], code_rows.code
    monkeypatch.setattr(code_rows, "code", lambda *given: laid_out.append(1) or code(*given))
    async with terminal(shop.plan, size=SMALL) as ui:
        await open_build(ui)
        await ui.press(NEXT_FILE, "down")
        await ui.sees("+    [b]x[/b] ␛[2J 漢字", "END")
        await ui.press("pagedown", "pagedown", NEXT_FILE)
        await ui.sees("── [red]␛[2J.py")
        assert "\x1b" not in ui.text
    assert 0 < len(laid_out) < 200


async def test_the_build_of_an_archived_plan_can_only_be_read(terminal, shop, log):
    shop.me.archive_item(id=shop.plan)
    async with terminal(shop.plan, size=SMALL) as ui:
        await open_build(ui)
        await ui.press("n")
        assert {"Dismiss", "Reply", "Accept", "Reviewed"}.isdisjoint(await ui.commands())


async def test_a_log_that_was_stored_before_builds_had_rounds_opens(home):
    home.mkdir(exist_ok=True)
    stored = ROOT / "tests/store/formats/0006/consensus.db.gz"
    (home / "consensus.db").write_bytes(gzip.decompress(stored.read_bytes()))
    with consensus_core.home() as me:
        plans = (me.read_plan(id=each.id) for each in me.list_plans().plans)
        plan = next(p.id for p in plans if any(t.build and t.build.commits for t in p.threads))
    async with terminals.terminal(plan, size=SMALL) as ui:
        await open_build(ui)
        await ui.sees("No stored diff", "Warning: Nothing was checked", "Store carts by account")
        assert "open flag" not in ui.text
        for key in ("n", NEXT_FILE, "u", "f", "h", "c"):
            await ui.press(key, "end", "pageup")
        await ui.press("r")
        await ui.sees("on the build log")
