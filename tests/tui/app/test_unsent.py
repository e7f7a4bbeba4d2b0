"""What is typed stays where it was typed: through a conflict, another window and a verdict."""

import re

import pytest

from consensus_core import Edit
from support import PLAN

pytestmark = pytest.mark.anyio

LINE = "Keep five copies on disk, and ship on Friday after the review"


def comments(me, plan):
    threads = me.list_threads(id=plan).threads
    return [(each.anchor and each.anchor.text, each.replies[0].text) for each in threads]


def on_disk(home):
    return "".join(each.read_text() for each in home.glob("drafts/*/*.json"))


async def clash(ui, agent, plan):
    """Both sides change the line's last word, and each makes a separate edit in it too."""
    await ui.press("E")
    await ui.paste("Now: ")
    await ui.press("end", "ctrl+w")
    await ui.paste("demo")
    agent.write_text(id=plan, edits=[Edit("disk", "tape"), Edit("review", "audit")], revision=1)
    await ui.press("ctrl+s")
    await ui.sees("Someone changed the same words")


@pytest.mark.parametrize(("keys", "word"), [(["enter"], "demo"), (["right", "enter"], "audit")])
async def test_a_choice_at_a_conflict_is_of_the_clashing_word_only(
    terminal, me, agent, keys, word, monkeypatch
):
    monkeypatch.setenv("NO_COLOR", "1")
    plan = me.create_plan(title="Copies", text=LINE).id
    async with terminal(plan) as ui:
        await clash(ui, agent, plan)
        await ui.sees("{+audit+}")
        assert re.findall(r"\{\+(.*?)\+}", ui.text) == ["demo", "audit"]
        await ui.press(*keys)
        await ui.sees("Merged with revision 2")
        await ui.press("ctrl+s")
        await ui.sees("Saved as revision 3")
    assert me.read_plan(id=plan).text == f"Now: {LINE}".replace("disk", "tape").replace(
        "review", word
    )


async def test_undoing_a_choice_asks_again_and_erases_nobodys_edit(terminal, me, agent):
    plan = me.create_plan(title="Copies", text=LINE).id
    async with terminal(plan) as ui:
        await clash(ui, agent, plan)
        await ui.press("right", "enter")
        await ui.sees("Editing revision 2", "on tape")
        await ui.press("ctrl+z")
        await ui.sees("Editing revision 1", "on disk", "the demo")
        await ui.press("ctrl+y")
        await ui.sees("Editing revision 2", "the audit")
        await ui.press("ctrl+z", "ctrl+s")
        await ui.sees("Someone changed the same words")
        await ui.press("enter")
        await ui.sees("Editing revision 2")
        await ui.press("ctrl+s")
        await ui.sees("Saved as revision 3")
    assert me.read_plan(id=plan).text == f"Now: {LINE}".replace("disk", "tape").replace(
        "review", "demo"
    )


async def test_drafts_begun_in_two_windows_both_stay(terminal, home, me, plan):
    async with terminal(plan) as first, terminal(plan) as second:
        await first.press("c")
        await second.press("c")
        await first.paste("From the first.")
        await first.until(lambda: "From the first." in on_disk(home))
        await second.paste("From the second.")
        await second.press("ctrl+s")
        await second.sees("All threads (1)")
    async with terminal(plan) as ui:
        await ui.sees("c resumes your draft")
        await ui.press("c", "ctrl+s")
        await ui.sees("All threads (2)")
    assert comments(me, plan) == [(None, "From the second."), (None, "From the first.")]


async def test_a_draft_open_in_two_windows_posts_once(terminal, home, me, agent, plan):
    async with terminal(plan) as first:
        await first.press("down", "down", "c")
        await first.paste("Too")
        await first.until(lambda: "Too" in on_disk(home))
        async with terminal(plan) as second:
            await second.press("c")
            await second.sees("Too")
            await first.paste(" short.")
            await first.press("ctrl+s")
            await first.sees("All threads (1)")
            await first.until(lambda: not on_disk(home))
            await second.press("ctrl+s")
            await second.until(lambda: second.pane.composer.draft is None)
    assert comments(me, plan) == [("Entries live for five minutes.", "Too short.")]
    assert on_disk(home) == ""


@pytest.mark.parametrize(
    ("keys", "passage"),
    [(["enter"], "Cache"), (["right", "enter"], "Entries live for five minutes.")],
)
async def test_a_half_typed_comment_moves_only_when_its_writer_says(
    terminal, me, plan, keys, passage
):
    async with terminal(plan) as ui:
        await ui.press("down", "c")
        await ui.paste("Half")
        await ui.press("escape", "down", "c")
        await ui.sees("You have a draft on “Cache”")
        await ui.press(*keys)
        await ui.paste(" done.")
        await ui.press("ctrl+s")
        await ui.sees("All threads (1)")
    assert comments(me, plan) == [(passage, "Half done.")]


@pytest.mark.parametrize("includes", [True, False])
@pytest.mark.parametrize("key", ["S", "A"])
async def test_a_verdict_offers_to_include_drafts(terminal, home, me, agent, key, includes):
    plan = agent.submit(project="Default", key="k", text=PLAN).id
    async with terminal(plan, size=(80, 24)) as ui:
        await ui.press("down", "c")
        await ui.paste("Rename it.")
        await ui.press("escape", "E")
        await ui.paste("An edit\n\n")
        await ui.press("escape", key)
        await ui.sees("an unposted comment on “Cache” and an unsaved edit")
        await ui.press(*["right"] * (not includes), "enter")
        await ui.sees(f" revision {1 + includes} ─", "Claude gets")
        assert ("Left out:" in ui.text) != includes
        if key == "A" and includes:
            await ui.press("tab", "space")
        await ui.press("ctrl+s")
        verdict = await ui.until(lambda: me.read_plan(id=plan).plan.sign_off)
    got = (verdict.revision, comments(me, plan), "An edit" in me.read_plan(id=plan).text)
    assert got == ((2, [("Cache", "Rename it.")], True) if includes else (1, [], False))
    assert ("Rename it." in on_disk(home)) != includes
