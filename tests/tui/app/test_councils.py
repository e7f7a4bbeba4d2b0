"""Asking a council, watching it and stopping it."""

import pytest

from consensus_core import answers
from consensus_core.rules.councils import tally
from consensus_tui.render.councils import chart
from support.councils import members, stance
from support.providers import Reply

pytestmark = pytest.mark.anyio


async def test_a_threads_council_shows_its_vote_and_rounds_and_replies(
    terminal, me, plan, thread, provider
):
    me.create_llm(**provider.connection())
    provider.otherwise = members({"feynman": stance("not [b]so\x1b[2J", "low")})
    async with terminal(plan, size=(100, 60)) as ui:
        await ui.sees("Too short.")
        await ui.press("j")
        await ui.choose("K", "architecture")
        await ui.sees("Ask a council about this thread", "Convene, for 13 to")
        await ui.press("ctrl+s")
        await ui.sees(
            "Carried: yes", "The council says: yes", "█│", "░│░", "Cross-examination", "not [b]so"
        )
        assert "\x1b" not in ui.text
        await ui.press("escape")
        await ui.sees("All threads")
    (posted,) = me.read_plan(id=plan).threads
    assert (posted.replies[-1].service, posted.resolved) == ("Council", None)


async def test_any_question_is_asked_followed_and_stopped(terminal, me, provider):
    me.create_llm(**provider.connection())
    long = f"First thought. {'More. ' * 30}Last thought.\n{stance('yes')}"
    provider.otherwise = members(blind=long, final=Reply("Hm", trouble="stall"))
    async with terminal(size=(80, 24)) as ui:
        await ui.press("L")
        await ui.sees("No council has sat")
        await ui.choose("K", "quick")
        await ui.sees("Your question")
        await ui.paste("Keep the cache?")
        await ui.press("ctrl+s")
        await ui.sees("Keep the cache?", "Last word", "yes (high)", "First thought.")
        assert "Last thought." not in ui.text
        await ui.press("v")
        await ui.sees("Last thought.")
        await ui.press("s")
        await ui.sees("Stop this council?")
        await ui.press("enter")
        await ui.sees("Stopped")


@pytest.mark.parametrize("width", range(12, 64, 3))
@pytest.mark.parametrize(("last", "reaches"), [("high", True), ("med", False)])
def test_a_bar_reaches_the_line_only_if_it_carries(width, last, reaches):
    sureness = ["high"] * 11 + [last] + [None] * 6
    ballots = [
        answers.Ballot(member=str(n), name="", base=1, label=each and "yes", confidence=each)
        for n, each in enumerate(sureness)
    ]
    _, bar = chart(tally.count(ballots), width)
    assert ("█│" in "".join(part.text for part in bar)) == reaches
