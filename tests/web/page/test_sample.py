"""The first five minutes."""

from playwright.sync_api import expect

from consensus_web.page import sample
from support.browsers import live, open_verdict, visit


def test_a_newcomer_approves_one_sample_and_accepts_the_others_build(page, me):
    sample.add_if_new(me)
    visit(page, "/")
    page.get_by_role("link", name="Review", exact=True).click()
    live(page)
    expect(page.locator("#left > summary")).to_contain_text("2 threads · 1 flagged change")
    page.get_by_role("button", name="Next").click()
    for words in ("fifteen", "Redis"):
        card = page.locator("[data-is-active]", has_text=words)
        card.get_by_role("button", name="Accept the suggestion").click()
    expect(page.locator(".change[open]")).to_contain_text("Nobody asked for this")
    dialog = open_verdict(page, "Approve")
    expect(dialog.locator("ins")).to_contain_text(["each customer's name"])
    expect(dialog.get_by_role("checkbox")).to_have_count(0)
    dialog.get_by_role("button", name="Approve").click()
    expect(page.locator("#stage .stage")).to_have_text("Approved")
    expect(page.locator("#left > summary")).to_contain_text("Nothing left to read")
    expect(page.locator("#hand-over")).to_be_hidden()

    visit(page, "/")
    page.get_by_role("link", name="Review the build").click()
    live(page)
    expect(page.locator(".flag")).to_contain_text("shop/prices.py was changed")
    expect(page.locator("#flags .banner")).to_have_count(0)
    page.keyboard.press("n")
    page.keyboard.press("d")
    page.get_by_label("Reason").fill("Agreed by phone.")
    page.keyboard.press("Enter")
    expect(page.locator("#left")).to_contain_text("Nothing left to read")
    page.keyboard.press("A")
    page.get_by_role("button", name="Accept the build").click()
    expect(page.locator("#stage .stage")).to_have_text("Built")
    assert me.waiting().count == 0


def test_nothing_of_the_samples_reaches_an_agent(me, agent):
    sample.add_if_new(me)
    cursor = agent.waiting().cursor
    plan = me.waiting().reviews[0].plan.id
    first, second = me.read_plan(id=plan).threads
    me.resolve(id=plan, thread=first.id)
    me.reply(id=plan, thread=second.id, text="Why?")
    me.thread(id=plan, text="And the cost?")
    me.sign_off(id=plan, verdict="revise", revision=2, note="Not yet.")

    assert agent.waiting().count == 0
    assert agent.wait(after=cursor, timeout=0).timed_out
    assert agent.wait().sign_offs == ()
    assert not any(each.waiting_on_me for each in agent.read_plan(id=plan).threads)
    assert not any("waiting on you" in each.state_line for each in agent.list_plans().plans)
    decided = agent.decisions(project="Default")
    assert (decided.decisions, decided.sign_offs) == ((), ())
    assert me.decisions(project="Default").decisions
