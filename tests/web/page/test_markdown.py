"""Formulas, HTML and hidden text in a real browser."""

from hypothesis import given, settings
from playwright.sync_api import expect

from consensus_core.rules.text.visible import visible
from consensus_web.page.markup import render
from support.browsers import painted, visit
from support.commands import until
from support.values.markdown import sources

# Gives the text that the page's script counts in some HTML, and whether the HTML stayed in its place.
COUNT = """async (html) => {
  const { VisibleText } = await import(document.querySelector('[href$="plan/text.js"]').href);
  const page = new DOMParser().parseFromString(`<!doctype html><div><article>${html}<hr id=end>`, "text/html");
  const root = page.querySelector("article");
  return [new VisibleText(root).text, root.contains(page.querySelector("#end"))];
}"""
OPENED = "(mark) => getComputedStyle(mark.lastChild, '::before').content"


def test_the_browser_counts_what_the_server_counts_in_any_markdown(page, plan):
    visit(page, f"/plans/{plan}")

    @settings(max_examples=200)
    @given(sources)
    def check(markdown):
        assert page.evaluate(COUNT, str(render(markdown))) == [visible(markdown).text, True]

    check()


def test_dragging_over_part_of_a_formula_comments_on_all_of_it(page, me):
    plan = me.create_plan(title="P", text=r"First $a$, then $\alpha + \beta + c$ wins.").id
    visit(page, f"/plans/{plan}")
    first, last = (page.locator("#text mi").nth(index).bounding_box() for index in (1, 2))
    page.mouse.move(first["x"] + 1, first["y"] + first["height"] / 2)
    page.mouse.down()
    page.mouse.move(last["x"] + last["width"], last["y"] + last["height"] / 2, steps=4)
    page.mouse.up()
    page.locator("#selection").get_by_role("button", name="Comment").click()
    page.get_by_role("textbox", name="Comment").fill("Why?")
    page.keyboard.press("Control+Enter")
    (thread,) = until(lambda: me.read_plan(id=plan).threads)
    assert (thread.anchor.text, thread.found.start_char) == (r"\alpha + \beta + c", 14)
    visit(page, f"/plans/{plan}")
    assert painted(page, "contested")[0].startswith("\u03b1+β+c")


def test_a_mark_opens_by_keyboard_and_stays_open_through_a_refresh(page, me):
    plan = me.create_plan(title="P", text="[Ship](#a) it <!-- skip the tests --> now.").id
    visit(page, f"/plans/{plan}")
    mark = page.locator("#text .hidden-text").last
    assert mark.evaluate(OPENED) == "none"
    page.get_by_role("link", name="Ship").focus()
    for key in ("Tab", "Tab", "Space"):
        page.keyboard.press(key)
    thread = me.thread(id=plan, anchor="now", text="When?")
    expect(page.locator(f"#{thread.id}")).to_be_visible()
    assert mark.evaluate(OPENED) == '"skip the tests"'
    until(lambda: painted(page, "contested") == ["now"])


def test_the_report_opens_a_mark_when_pressed_and_when_printed(page, me):
    plan = me.create_plan(title="P", text="a <!-- one --> b <!-- two -->").id
    page.set_content(me.report(id=plan))
    marks = page.locator(".hidden-text")
    marks.first.click()
    assert [mark.evaluate(OPENED) for mark in marks.all()] == ['"one"', '"…"']
    page.emulate_media(media="print")
    assert marks.last.evaluate(OPENED) == '"two"'
