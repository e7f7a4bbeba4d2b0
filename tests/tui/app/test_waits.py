"""A run or a council that waits for its provider."""

import pytest

from support.councils import members
from support.providers import Refusal

pytestmark = pytest.mark.anyio


async def test_a_run_and_a_council_say_until_when_they_wait(terminal, me, plan, provider):
    me.create_llm(**provider.connection())
    provider.will(*[Refusal(429, "slow [b]down", retry_after="100")] * 2)
    provider.otherwise = members()
    async with terminal(plan, size=(140, 40)) as ui:
        await ui.choose("x", "critique")
        await ui.sees("Waiting until")
        until = me.list_runs().runs[0].waiting_until.astimezone()
        await ui.sees(f"Waiting until {until:%H:%M:%S}: the provider answered 429: slow [b]down")
        await ui.press("escape")
        await ui.choose("K", "architecture")
        await ui.sees("Convene, for")
        await ui.press("ctrl+s")
        await ui.sees("Waiting until", ", the provider answered 429: slow [b]down")
