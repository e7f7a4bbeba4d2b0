"""A list that is cut short says where it goes on, and its parts together hold everything."""

import pytest

from consensus_core import Invalid
from consensus_core.rules.plans import activity


def parts(read):
    found = [read(0)]
    while (offset := found[-1].next_offset) is not None:
        found.append(read(offset))
    return found


@pytest.mark.parametrize(("limit", "sizes"), [(4, [4, 2]), (3, [3, 3]), (6, [6])])
def test_a_search_goes_on_to_its_last_hit_and_no_further(me, limit, sizes):
    made = {me.create_plan(title=f"Plan {n}", text="A quota.").id for n in range(6)}
    found = parts(lambda offset: me.search(text="quota", limit=limit, offset=offset))
    assert [len(each.results) for each in found] == sizes
    assert {hit.plan.id for each in found for hit in each.results} == made


def test_an_offset_past_the_end_finds_nothing_and_one_below_zero_is_refused(me, plan):
    assert me.call("search", {"Text": "cache", "Offset": 5}) == {"Results": []}
    with pytest.raises(Invalid, match="Offset must be from 0"):
        me.search(text="cache", offset=-1)


def test_words_are_found_between_a_plans_title_and_its_text(me):
    spread = me.create_plan(title="Checkout", text="Ship it to production.").id
    titled = me.create_plan(title="Production checkout").id
    half = me.create_plan(title="Billing", text="Not in production.").id
    me.thread(id=half, text="And the checkout?")
    found = me.search(text="checkout production").results
    assert [(hit.plan.id, hit.thread) for hit in found] == [(titled, None), (spread, None)]


def test_decisions_and_noted_verdicts_go_on_together(me, plan):
    threads = [me.thread(id=plan, text=f"No. {n}", resolve=True).id for n in range(3)]
    for number in range(5):
        noted = me.create_plan(title=f"Plan {number}").id
        me.sign_off(id=noted, verdict="revise", revision=1, note=f"Note {number}")
    found = parts(lambda offset: me.decisions(project="Default", limit=2, offset=offset))
    assert [d.thread for each in found for d in each.decisions] == threads[::-1]
    assert [len(each.sign_offs) for each in found] == [2, 2, 1]
    assert len({noted.sign_off.note for each in found for noted in each.sign_offs}) == 5


def test_an_accounts_activity_goes_on(me, plan, monkeypatch):
    for number in range(4):
        me.thread(id=plan, text=f"No. {number}")
    whole = me.activity(id="user").activity
    monkeypatch.setattr(activity, "MOST", 2)
    found = parts(lambda offset: me.activity(id="user", offset=offset))
    assert len(found) == 3
    assert tuple(deed for each in found for deed in each.activity) == whole


def test_runs_say_which_one_to_go_on_from(me, provider):
    llm = me.create_llm(**provider.connection()).id
    made = [me.start_run(task="explain", llm=llm, project="Default", text="Why?").id for _ in "abc"]
    first = me.list_runs(limit=2)
    rest = me.list_runs(limit=1, before=first.next_before)
    assert ([run.id for run in first.runs + rest.runs], rest.next_before) == (made[::-1], None)
