"""Reviewing by touch, on a narrow screen."""

import pytest
from playwright.sync_api import expect

from consensus_core import Edit
from support.browsers import visit
from support.commands import until

LONG = "# Long\n\n" + "".join(f"Part {n} lasts {n} days.\n\n" for n in range(10, 99))
SMALL = """() => [...document.querySelectorAll("main :is(button, .button, select, textarea)")]
  .filter((each) => each.checkVisibility())
  .map((each) => [each.textContent.trim() || each.ariaLabel, each.getBoundingClientRect()])
  .filter(([, { width, height }]) => Math.min(width, height) < 44)
  .map(([name]) => name)"""
CENTRE = """(word) => {
  const node = [...document.querySelectorAll("#text p")].find((p) => p.textContent.includes(word)).firstChild;
  const range = new Range();
  range.setStart(node, node.data.indexOf(word));
  range.setEnd(node, node.data.indexOf(word) + word.length);
  const { x, y, width, height } = range.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}"""


@pytest.fixture
def phone(browser, url):
    screen = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
    failures = []
    with browser.new_context(base_url=url, **screen) as context:
        page = context.new_page()
        page.on("pageerror", failures.append)
        yield page
    assert not failures


@pytest.fixture
def plan(agent):
    return agent.submit(project="Default", key="k", text=LONG).id


def long_press(page, word):
    """Hold a finger on a word. Only Chromium's touch emulator makes a gesture of that."""
    session = page.context.new_cdp_session(page)
    finger = {axis: round(at) for axis, at in page.evaluate(CENTRE, word).items()}
    finger |= {"button": "left", "clickCount": 1}
    session.send("Emulation.setEmitTouchEventsForMouse", {"enabled": True})
    session.send("Input.emulateTouchFromMouseEvent", {"type": "mousePressed", **finger})
    page.locator("#selection").wait_for()
    session.send("Input.emulateTouchFromMouseEvent", {"type": "mouseReleased", **finger})
    session.send("Emulation.setEmitTouchEventsForMouse", {"enabled": False})


def test_a_long_press_selects_a_word_and_its_draft_comes_back_in_view(phone, me, plan):
    visit(phone, f"/plans/{plan}")
    long_press(phone, "lasts")
    phone.locator("#selection").get_by_role("button", name="Comment").tap()
    box = phone.get_by_role("textbox", name="Comment")
    box.fill("How long?")
    visit(phone, f"/plans/{plan}")
    expect(box).to_be_in_viewport(ratio=1)
    expect(box).to_have_value("How long?")

    phone.locator("#composer").get_by_label("Close").tap()
    expect(box).not_to_be_in_viewport()
    phone.get_by_role("button", name="Your unsent draft").tap()
    phone.get_by_role("button", name="Post", exact=True).tap()
    (thread,) = until(lambda: me.read_plan(id=plan).threads)
    assert (thread.anchor.text, thread.anchor.suffix[:3]) == ("lasts", " 10")


def test_a_thread_opens_in_a_sheet_under_its_passage_with_a_count_and_next(phone, agent, plan):
    agent.submit(project="Default", key="k", text=LONG.replace("50 days", "for ever"))
    for days in ("12 days", "90 days"):
        agent.thread(id=plan, anchor=days, edits=[Edit(days, "a week")])
    visit(phone, f"/plans/{plan}")
    expect(phone.locator("#left > summary")).to_contain_text("3 left")
    phone.touchscreen.tap(**phone.evaluate(CENTRE, "12 days"))
    sheet = phone.locator("[data-is-active], .change[open] .popup")
    for number, words in enumerate(("12 days", "for ever", "90 days"), start=1):
        expect(phone.locator("#position")).to_have_text(f"{number} of 3")
        expect(sheet).to_contain_text(words)
        expect(sheet).to_be_in_viewport(ratio=1)
        bar, passage = phone.locator("#bar").bounding_box(), phone.evaluate(CENTRE, words)
        assert bar["height"] < passage["y"] < sheet.bounding_box()["y"]
        assert phone.evaluate(SMALL) == []
        phone.get_by_role("button", name="Next").tap()
    expect(phone.get_by_role("button", name="Approve")).to_be_in_viewport(ratio=1)

    sheet.get_by_label("Reply").fill("Hm.")
    for screen in ("/", f"/plans/{plan}/history", f"/plans/{plan}"):
        visit(phone, screen)
        assert phone.evaluate(SMALL) == []
    expect(sheet.get_by_label("Reply")).to_have_value("Hm.")
