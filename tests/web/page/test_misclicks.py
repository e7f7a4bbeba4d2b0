"""A press does what it was aimed at, once, and nothing else."""

import time

import pytest
from playwright.sync_api import expect

from consensus_core import Edit
from support.browsers import visit
from support.governance import hold

# Longer than the page holds a control that has just arrived.
SETTLED_MS = 900


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def stop_time(page):
    """However busy this machine is, the page then takes the next two presses for quick ones."""
    page.clock.pause_at(time.time() + 60)


def held(me):
    return [each.approval.run_id for each in me.waiting().approvals]


@pytest.mark.parametrize("how", ["click", "key"])
def test_a_doubled_press_approves_one_action_and_a_later_one_the_next(page, me, agent, how):
    for run in ("r1", "r2", "r3"):
        hold(agent, run)
    visit(page, "/")
    cards = page.locator(".approval")
    point = centre(cards.first.get_by_role("button", name="Approve"))
    press = {"click": lambda: page.mouse.click(*point), "key": lambda: page.keyboard.press("a")}[
        how
    ]
    page.keyboard.press("j")
    stop_time(page)
    # The worst time for the second press is just as the next card has taken the first one's place.
    press()
    page.wait_for_function("() => document.querySelectorAll('.approval').length === 2")
    press()
    page.clock.resume()
    page.wait_for_timeout(SETTLED_MS)
    assert len(held(me)) == 2
    # A dropped click leaves the focus on its button, if it came after the card had got it.
    expect(cards.first.and_(page.locator("[data-is-active]:focus-within"))).to_be_visible()
    press()
    expect(cards).to_have_count(1)


def test_a_card_that_slides_in_unasked_does_not_take_the_click(page, me, agent):
    for run in ("r1", "r2"):
        hold(agent, run)
    visit(page, "/")
    point = centre(page.get_by_role("button", name="Approve").first)
    first, second = held(me)
    stop_time(page)
    me.human_approve(run_id=first, reply_text="NO", idempotency_key="k")
    page.wait_for_function("() => document.querySelectorAll('.approval').length === 1")
    page.mouse.click(*point)
    expect(page.locator("#notice")).to_contain_text("nothing was done")
    assert held(me) == [second]


def test_a_double_click_does_not_reach_through_a_dialog(page, me, agent):
    for run in range(4):
        hold(agent, f"r{run}")
    agent.submit(project="Default", key="k", text="# Other")
    visit(page, "/")
    page.locator("[id^=review-]").get_by_role("button", name="Approve").click()
    confirm = page.get_by_role("dialog").get_by_role("button", name="Approve")
    # Wherever a dialog's button stands, some action's may be under it.
    page.evaluate("scrollTo(0, 0)")
    under, above = centre(page.locator(".approval .primary").first), centre(confirm)
    shift = f"{under[0] - above[0]}px {under[1] - above[1]}px"
    page.get_by_role("dialog").evaluate("(dialog, by) => (dialog.style.translate = by)", shift)
    stop_time(page)
    page.mouse.click(*under)
    page.wait_for_function("() => !document.querySelector('dialog[open]')")
    page.mouse.click(*under)
    expect(page.locator("[id^=review-]")).to_have_count(0)
    page.clock.resume()
    page.wait_for_timeout(SETTLED_MS)
    assert len(held(me)) == 4


def test_a_card_on_my_turn_shows_its_actions_and_holds_still_as_they_are_used(
    page, me, agent, plan
):
    agent.thread(id=plan, anchor="five minutes", edits=[Edit("five", "ten")])
    thread = agent.thread(id=plan, anchor="oldest", text="Sure?").id
    me.reply(id=plan, thread=thread, text="Why not?")
    agent.reply(id=plan, thread=thread, text="It may be in use.")
    visit(page, f"/plans/{plan}")
    card = page.locator(f"#{thread}")
    resolve = card.get_by_role("button", name="Resolve", exact=True)
    place = resolve.bounding_box()
    card.get_by_label("Reply").click(delay=100)
    expect(card).to_have_attribute("data-is-active", "")
    assert resolve.bounding_box() == place
    page.keyboard.press("Escape")
    resolve.click(delay=100)
    expect(card.locator(".state")).to_have_text("Agreed")


def test_the_first_click_on_a_long_build_log_is_not_lost(page, me, agent, plan):
    log = agent.report_build(id=plan, revision=1).id
    for speaker in (me, agent, me, agent):
        speaker.reply(id=plan, thread=log, text="More.")
    for screen in (f"/plans/{plan}", f"/plans/{plan}/builds/{log}"):
        visit(page, screen)
        page.locator(f"#{log}").get_by_role("button", name="Accept…").click(delay=100)
        expect(page.get_by_role("dialog")).to_be_visible()


def test_the_inbox_is_worked_through_by_keys_alone(page, me, agent, team):
    hold(agent)
    sent = agent.submit(project="Default", key="k", text="# Theirs").id
    mine = me.create_plan(title="Mine").id
    team.lead.sign_off(id=mine, verdict="revise", revision=1)
    visit(page, "/")
    page.keyboard.press("j")
    page.keyboard.press("b")
    expect(page.locator(f"#review-{sent}")).to_be_focused()
    page.keyboard.press("s")
    page.get_by_label("Note").press("Control+Enter")
    expect(page.locator(f"#sent-back-{mine}")).to_be_focused()
    page.keyboard.press("a")
    expect(page.locator(f"#review-{mine}")).to_be_focused()
    assert (held(me), me.read_plan(id=sent).plan.stage) == ([], "sent-back")


def test_enter_after_a_correction_that_took_no_key_sends_the_form_again(page, me):
    visit(page, "/boards")
    page.get_by_text("Make a board").click()
    name = page.get_by_label("The board's name")
    name.fill(" ")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).not_to_be_empty()
    name.fill("releases")
    page.keyboard.press("Enter")
    expect(page.locator("#boards a")).to_have_text("releases")
