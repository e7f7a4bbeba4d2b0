"""The page and the server must agree on where every word is."""

import pytest
from playwright.sync_api import expect

from consensus_core.rules.text.visible import visible
from support.browsers import painted, select, visit
from support.commands import until

FENCES = "````md\n```sh\nmake run\n```\n````\n\nAfter."
MERMAID = "```mermaid\r\ngraph TD\r\nA-->B\r\n```\r\n\r\nAfter.\r\n"
EVERY_MARK = """---
by: Al
---
# A *title*

> [!NOTE]
> Careful[^1] with `Vec<T>` &amp; <kbd>Ctrl</kbd>,<br>or ![a chart](x.png)\u00a0else.

- [x] done
  1. nested ~~not~~ <!-- hidden -->

<details><summary>More</summary>

```python
def f():\tpass  # 設計
```
</details>

[^1]: A note 🚀.
"""


def comment(page, me, plan):
    page.locator("#selection").get_by_role("button", name="Comment").click()
    page.get_by_role("textbox", name="Comment").fill("Why?")
    page.keyboard.press("Control+Enter")
    (thread,) = until(lambda: me.read_plan(id=plan).threads)
    expect(page.locator(f"#{thread.id}")).to_be_visible()
    return thread


@pytest.mark.parametrize(
    ("text", "selection", "quote", "start"),
    [
        ("🚀🚀 ship it", ["ship"], "ship", 3),
        ("go go go", ["go", "go", -1], "go", 6),
        ("| key | value |\n| - | - |\n| ttl | 60 |", ["ttl", "60"], "ttl 60", 10),
        (FENCES, ["make run"], "make run", 6),
        ("---\n# note\nby: Al\n---\nText.", ["by", "Al"], "by: Al", 7),
        (MERMAID, ["After"], "After", 15),
    ],
    ids=["emoji", "repeats", "cells", "fences", "front matter", "mermaid"],
)
def test_a_selection_becomes_exactly_that_passage(page, me, text, selection, quote, start):
    plan = me.create_plan(title="P", text=text).id
    visit(page, f"/plans/{plan}")
    select(page, *selection)
    thread = comment(page, me, plan)
    assert (thread.anchor.text, thread.found.start_char) == (quote, start)
    visit(page, f"/plans/{plan}")
    assert [" ".join(each.split()) for each in painted(page, "contested")] == [quote]


def test_a_triple_click_takes_the_paragraph_and_no_more(page, me, plan):
    visit(page, f"/plans/{plan}")
    page.get_by_text("The oldest entry").click(click_count=3, position={"x": 20, "y": 10})
    assert comment(page, me, plan).anchor.text == "The oldest entry goes first."


def test_both_sides_read_the_same_words(page, me):
    visit(page, f"/plans/{me.create_plan(title='P', text=EVERY_MARK).id}")
    read = """async () => {
      const { visible } = await import(document.querySelector('[href$="plan/page.js"]').href);
      return visible.text;
    }"""
    assert page.evaluate(read) == visible(EVERY_MARK).text
    expect(page.locator("#text h1")).to_have_text(["A title"])
    expect(page.locator("#text .code-keyword").first).to_have_text("def")


def test_nested_fences_are_one_block_and_a_diagram_is_drawn(page, me):
    visit(page, f"/plans/{me.create_plan(title='P', text=FENCES).id}")
    expect(page.locator("#text pre")).to_have_count(1)
    visit(page, f"/plans/{me.create_plan(title='P', text=MERMAID).id}")
    assert page.get_by_alt_text("Diagram").evaluate("(image) => image.naturalWidth") > 0


def test_overlapping_threads_are_marked_and_take_clicks_in_turn(page, me, plan):
    wide, narrow = (me.thread(id=plan, anchor=a, text="?").id for a in ("The oldest entry", "The"))
    visit(page, f"/plans/{plan}")
    assert painted(page, "overlap") == ["The"]
    for thread in (narrow, wide):
        page.locator("#text").get_by_text("The oldest").click(position={"x": 8, "y": 12})
        expect(page.locator("[data-is-active]")).to_have_id(thread)
        page.wait_for_timeout(600)  # or the two would be a double click
