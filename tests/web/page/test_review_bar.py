"""The bar says where a plan stands, and goes through what is left."""

from playwright.sync_api import expect

import demo_set
from consensus_core import Edit
from support.browsers import choose, live, open_verdict, visit

LONG = "# Long\n\n" + "".join(f"Part {n} takes {n} days.\n\n" for n in range(10, 70))


def test_next_and_previous_go_through_threads_and_changes_in_order(page, me, agent):
    plan = agent.submit(project="Default", key="k", text=LONG).id
    me.thread(id=plan, anchor="20 days", text="Too slow.")
    second = LONG.replace("20 days", "a week").replace("40 days", "a year")
    agent.submit(project="Default", key="k", text=second)
    last = agent.thread(id=plan, anchor="65 days", edits=[Edit("65 days", "a day")]).id
    me.thread(id=plan, anchor="30 days", text="Not my turn.")
    visit(page, f"/plans/{plan}")
    bar, following = page.locator("#review-bar"), page.get_by_role("button", name="Next")
    expect(bar).to_contain_text("Waiting for you")
    expect(bar).to_contain_text("2 threads · 1 flagged change")
    expect(page.locator("#bar")).to_contain_text("Claude is not listening")
    place, shown = following.bounding_box(), page.locator("[data-is-active], .change[open] .popup")
    for number, words in ((1, "Too slow."), (2, "a year"), (3, "a day"), (1, "Too slow.")):
        page.mouse.click(place["x"] + 5, place["y"] + 5)
        expect(page.locator("#position")).to_have_text(f"{number} of 3")
        expect(shown).to_contain_text(words)
        expect(shown).to_be_in_viewport()
        assert following.bounding_box() == place
    page.keyboard.press("p")
    expect(page.locator(f"#{last}")).to_be_focused()

    # What the reader accepts is not something more to read, and the last thread leads to Approve.
    page.keyboard.press("a")
    expect(shown).to_contain_text("Too slow.")
    choose(page, "left", "Mark as reviewed")
    expect(page.locator("#left > summary")).to_contain_text("Left for you: 1 thread")
    expect(page.locator("#left > summary")).to_be_focused()
    shown.get_by_role("button", name="Accept the change").click()
    expect(bar.get_by_role("button", name="Approve")).to_be_focused()
    expect(bar).to_contain_text("Nothing left to read")
    assert following.bounding_box() == place


def test_the_stage_follows_the_review_and_the_state_stays_in_its_menu(page, me, agent, plan):
    stage = page.locator("#stage > summary")
    visit(page, f"/plans/{plan}")
    stage.click()
    page.get_by_label("Filed in the project as").select_option("Working")
    expect(stage).to_contain_text("Working")
    page.keyboard.press("Escape")
    expect(page.locator("#state")).to_be_hidden()
    top = page.locator("#text").bounding_box()["y"]

    dialog = open_verdict(page, "Send back")
    dialog.get_by_label("Note").fill("Too vague.")
    page.keyboard.press("Control+Enter")
    expect(stage).to_contain_text("Sent back")
    expect(stage).to_contain_text("Too vague.")
    me.sign_off(id=plan, verdict="approve", revision=1)
    log = agent.report_build(id=plan, revision=1).id
    expect(stage).to_contain_text("Building The build is not accepted yet")
    me.accept(id=plan, thread=log)
    expect(stage).to_contain_text("Built")
    assert "Working" not in page.locator("#bar").inner_text()
    assert page.locator("#text").bounding_box()["y"] == top
    visit(page, "/")
    expect(page.locator("#recent .stage")).to_have_text("Built")


def test_next_goes_through_a_set_and_on_from_file_to_file(page, me):
    lead, file = demo_set.fill(me, "Default")
    visit(page, f"/plans/{lead}")
    total = page.locator("#left .tight").text_content().split()[0]
    page.keyboard.press("n")
    expect(page.locator("#position")).to_have_text(f"1 of {total}")
    expect(page.locator("#files [data-left]").first).to_be_focused()

    visit(page, f"/plans/{file}")
    for _ in range(page.locator("[data-left]").count() + 1):
        page.keyboard.press("n")
    page.wait_for_url("**#next")
    live(page)
    assert file not in page.url
    expect(page.locator("#position")).to_contain_text("1 of")
