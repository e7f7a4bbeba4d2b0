"""From a Work run to its build, its commit and its leftovers."""

import pytest

from support.providers import calls
from support.runs import commit_all, ended, git, pressed

pytestmark = pytest.mark.anyio
SMALL = (80, 24)


@pytest.fixture
def plan(me, repo, provider):
    commit_all(repo, **{"cache.py": "ttl = 5\n"})
    me.update_project(project="Default", path=str(repo))
    me.create_llm(**provider.connection())
    plan = me.create_plan(title="Limits", text="1. Create `limits.py`.\n2. Tell the team.\n").id
    me.sign_off(id=plan, verdict="approve", revision=1)
    return plan


def will_build(provider, plan, text):
    written = ("write", {"Path": "limits.py", "Text": text})
    provider.will(calls(written, ("report_build", {"Id": plan, "Revision": 1})), "Built.")


async def accept_and_commit(ui):
    await ui.sees("not committed. They can be committed once the build")
    assert "Commit" not in await ui.commands()
    assert "Committed as" not in ui.text
    await ui.press("A")
    await ui.sees("Accept this build?")
    await ui.press("enter")
    await ui.sees("C Commit")
    await ui.press("C")
    await ui.sees("Committed as")
    await ui.loses("C Commit")


async def test_a_run_leads_to_its_build_and_each_mend_is_committed(
    terminal, me, plan, provider, repo
):
    will_build(provider, plan, "LIMIT = 600\n")
    async with terminal(plan, size=SMALL) as ui:
        assert "Build" not in await ui.commands()
        await ui.choose("x", "work")
        await ui.sees("b opens the build.")
        await ui.press("b")
        await accept_and_commit(ui)
        await ui.press("r")
        await ui.paste("Sixty.")
        await ui.press("ctrl+s")
        await ui.until(lambda: not me.read_build(id=plan).thread.resolved)
        will_build(provider, plan, "LIMIT = 60\n")
        pressed(me, "work", plan=plan)
        await ui.sees("Round 2 of 2")
        await ui.press("home")
        await accept_and_commit(ui)
    assert (git(repo, "status", "--short"), git(repo, "show", "HEAD:limits.py")) == (
        "",
        "LIMIT = 60",
    )


async def test_verify_needs_a_build_and_its_answer_is_shown_as_an_opinion(
    terminal, me, plan, provider
):
    async with terminal(plan) as ui:
        await ui.press("x")
        await ui.sees("Critique")
        assert "Verify" not in ui.text
        await ui.press("escape")
        will_build(provider, plan, "LIMIT = 60\n")
        pressed(me, "work", plan=plan)
        provider.will("Nobody was told.")
        await ui.choose("x", "verify")
        await ui.sees("b opens the build.")
        await ui.press("b")
        await ui.sees("A model's opinion, which is not evidence", "on step 2:", "Nobody was told.")
        assert "The diff shows: no evidence" in ui.lines[ui.cell("Step 2.")[1] + 1]


@pytest.mark.parametrize("keeps", [True, False])
async def test_leftovers_are_kept_or_discarded_before_more_work(
    terminal, me, plan, provider, repo, keeps
):
    waiting = calls(list_plans={})
    waiting.trouble, waiting.pieces = "stall", 1
    provider.will(calls(("write", {"Path": "half.py", "Text": "half = 1\n"})), waiting)
    run = me.start_run(task="work", plan=plan).id
    provider.stalled.wait()
    me.stop_run(id=run)
    provider.let_go.set()
    ended(me, run)
    will_build(provider, plan, "LIMIT = 60\n")
    async with terminal(plan, size=SMALL) as ui:
        await ui.choose("x", "work")
        await ui.sees("did not finish changed 1 file", "+half = 1")
        await ui.press("escape")
        assert (len(me.list_runs().runs), (repo / "half.py").exists()) == (1, True)
        await ui.choose("x", "work")
        await ui.sees("Keep them")
        await ui.press(*["right"] * (not keeps), "enter")
        await ui.sees("b opens the build.")
    built = me.read_build(id=plan)
    assert [each.path for each in built.files] == ["half.py"] * keeps + ["limits.py"]
    assert (built.warnings, (repo / "half.py").exists()) == ((), keeps)
