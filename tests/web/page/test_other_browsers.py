"""A two-round review in Firefox and in WebKit, by pointer and keyboard."""

import time

import pytest

from consensus_core import Edit
from support import PLAN, other_browsers

# All that this test knows of the plan's screen. A name matches from its start.
TEXT = "#text"
COMMENT = ("button", "Comment", "[role=toolbar]")
COMMENT_BOX = ("textbox", "Comment")
POST = ("button", "Post")
REPLY_BOX = ("textbox", "Reply")
REPLY = ("button", "Reply")
ACCEPT = ("button", "Accept", ".card")
SEND_BACK = ("button", "Send back")
APPROVE = ("button", "Approve")
SETTINGS = ("button", "Settings")

# Finds a control that a person could press: in the open dialog, if there is one.
FIND = """(role, name, within = "body") => {
  const kinds = { button: "button, [role=button]", textbox: "textarea, input" };
  const places = document.querySelectorAll(document.querySelector("dialog[open]") ? "dialog[open]" : within);
  const nameOf = (each) => (each.ariaLabel ?? each.labels?.[0]?.innerText ?? each.innerText).trim();
  const control = [...places]
    .flatMap((place) => [...place.querySelectorAll(kinds[role])])
    .find((each) => each.checkVisibility() && !each.closest("[data-is-busy]") && nameOf(each).startsWith(name));
  // The page holds a control that has just arrived, and a card grows when its diff comes.
  if (!control || control.ariaDisabled || control.closest(".card")?.querySelector("[data-load]:empty")) return null;
  control.scrollIntoView({ block: "nearest" });
  const { x, y, width, height } = control.getBoundingClientRect();
  const middle = [x + width / 2, y + height / 2];
  return control.contains(document.elementFromPoint(...middle)) ? { middle, height } : null;
}"""
ENDS_OF_WORDS = """(selector, words) => {
  const walker = document.createTreeWalker(document.querySelector(selector), NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && !walker.currentNode.data.includes(words));
  const [range, start] = [new Range(), walker.currentNode.data.indexOf(words)];
  range.setStart(walker.currentNode, start);
  range.setEnd(walker.currentNode, start + words.length);
  const { left, right, top, height } = range.getBoundingClientRect();
  return [[left + 1, top + height / 2], [right - 1, top + height / 2]];
}"""
WATCH_FOR_FAILURES = """() => {
  const note = (event) => (document.body.dataset.failures += `${event.message ?? event.reason};`);
  document.body.dataset.failures = "";
  for (const type of ["error", "unhandledrejection"]) addEventListener(type, note);
}"""


def until(condition, wanted="this"):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, f"{wanted} did not appear"
        time.sleep(0.05)


class Reviewer:
    def __init__(self, browser):
        self.browser = browser

    def find(self, control):
        """Wait until a control is there, and has stopped moving."""
        seen = [None]

        def is_still():
            seen.append(self.browser.run(FIND, *control))
            return seen[-1] and seen[-1] == seen[-2]

        until(is_still, control)
        return seen[-1]

    def press(self, control):
        self.browser.drag(self.find(control)["middle"])

    def write(self, box, text):
        self.press(box)
        self.browser.type(text)

    def sweep(self, words):
        self.browser.drag(*self.browser.run(ENDS_OF_WORDS, TEXT, words))

    def sees(self, words, within="main"):
        until(
            lambda: words in self.browser.run("(s) => document.querySelector(s).innerText", within)
        )

    def has(self, selector):
        return self.browser.run("(s) => Boolean(document.querySelector(s))", selector)

    def give_verdict(self, control):
        self.press(control)
        until(lambda: self.has("dialog[open]"))
        self.press(control)
        until(lambda: not self.has("dialog"))


@pytest.fixture(params=[other_browsers.firefox, other_browsers.webkit], ids=["firefox", "webkit"])
def reviewer(request, tmp_path):
    (folder := tmp_path / "browser").mkdir()
    with request.param(folder) as browser:
        yield Reviewer(browser)


def test_a_plan_is_discussed_sent_back_and_approved(url, me, agent, reviewer):
    browser, plan = reviewer.browser, agent.submit(project="Default", key="k", text=PLAN).id
    browser.goto(f"{url}/plans/{plan}")
    until(lambda: reviewer.has("html[data-live]"))
    browser.run(WATCH_FOR_FAILURES)

    reviewer.sweep("five minutes")
    reviewer.press(COMMENT)
    reviewer.write(COMMENT_BOX, "Too short.")
    reviewer.press(POST)
    until(lambda: me.read_plan(id=plan).threads)
    (thread,) = me.read_plan(id=plan).threads
    assert (thread.anchor.text, thread.replies[0].text) == ("five minutes", "Too short.")
    painted = "() => [...CSS.highlights.values()].flatMap((each) => [...each].map(String))"
    until(lambda: "five minutes" in browser.run(painted))

    agent.reply(id=plan, thread=thread.id, text="How long, then?")
    reviewer.sees("How long, then?")
    reviewer.press(REPLY_BOX)
    empty = reviewer.find(REPLY_BOX)["height"]
    browser.type("An\nhour\nor\nso.")
    assert reviewer.find(REPLY_BOX)["height"] > empty + 20
    reviewer.press(REPLY)
    until(lambda: me.read_plan(id=plan).threads[0].replies[-1].text == "An\nhour\nor\nso.")
    reviewer.give_verdict(SEND_BACK)
    assert me.read_plan(id=plan).plan.sign_off.verdict == "revise"

    agent.submit(project="Default", key="k", text=PLAN.replace("Friday", "Tuesday"))
    agent.reply(
        id=plan, thread=thread.id, text="Like this?", edits=[Edit("five minutes", "an hour")]
    )
    reviewer.sees("Like this?")
    reviewer.sees("Ship on Tuesday", TEXT)
    reviewer.press(ACCEPT)
    reviewer.sees("Entries live for an hour", TEXT)
    reviewer.give_verdict(APPROVE)
    verdict = me.read_plan(id=plan).plan.sign_off
    assert (verdict.verdict, verdict.revision, verdict.current) == ("approve", 3, True)

    reviewer.press(SETTINGS)
    until(lambda: reviewer.has("dialog[open]"))
    browser.drag((900, 500))
    until(lambda: not reviewer.has("dialog"))
    assert browser.run("() => document.body.dataset.failures") == ""


def test_a_line_with_a_thread_and_several_changes_is_drawn(url, me, agent, reviewer):
    text = "# T\n\nOne is. Two is. Six is. Ten is."
    plan = agent.submit(project="Default", key="k", text=text).id
    me.thread(id=plan, anchor="One", text="Why?")
    me.sign_off(id=plan, verdict="revise", revision=1)
    agent.submit(project="Default", key="k", text=text.replace("is", "was"))
    reviewer.browser.goto(f"{url}/plans/{plan}")
    until(lambda: reviewer.has("html[data-live]"))
    reviewer.find(APPROVE)
    in_use = "() => [...CSS.highlights].filter(([, each]) => each.size).map(([name]) => name)"
    assert set(reviewer.browser.run(in_use)) == {"added", "flagged", "contested"}
