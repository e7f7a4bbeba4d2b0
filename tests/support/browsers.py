"""A real Chromium."""

import shutil

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

# Selects the words from the start of one text to the end of another, as a drag would.
_SELECT = """([first, last, nth]) => {
  const walker = document.createTreeWalker(document.querySelector("#text"), NodeFilter.SHOW_TEXT);
  const places = (words) => {
    const found = [];
    walker.currentNode = walker.root;
    for (let node; (node = walker.nextNode()); ) {
      for (let at = -1; (at = node.data.indexOf(words, at + 1)) >= 0; ) found.push([node, at]);
    }
    return found;
  };
  const [[from, start], [to, end]] = [places(first).at(nth), places(last).at(nth)];
  getSelection().setBaseAndExtent(from, start, to, end + last.length);
}"""


def chromium():
    return shutil.which("chromium") or shutil.which("chromium-browser")


def launch(playwright):
    return playwright.chromium.launch(executable_path=chromium(), args=_QUIET)


def visit(page, url):
    """Open a screen, and wait until it hears of changes."""
    page.goto(url)
    live(page)


def live(page):
    page.wait_for_selector("html[data-live]", state="attached")


def select(page, first, last=None, nth=0):
    page.evaluate(_SELECT, [first, last or first, nth])
    page.locator("#selection").wait_for()


def painted(page, name):
    """List the words that have a highlight."""
    return page.evaluate("(name) => [...(CSS.highlights.get(name) ?? [])].map(String)", name)


def write_comment(page, passage, text):
    """Type a comment on some words, and leave it unposted."""
    select(page, passage)
    page.keyboard.press("c")
    box = page.get_by_role("textbox", name="Comment")
    box.fill(text)
    return box


def open_setting(page, name):
    """Choose a row of the sidebar's menu."""
    page.get_by_role("navigation").get_by_role("button", name="Settings").click()
    page.get_by_role("dialog").get_by_text(name).click()


def open_verdict(page, verb):
    """Press Approve or Send back, and give the dialog."""
    page.get_by_role("button", name=verb, exact=True).click()
    dialog = page.get_by_role("dialog")
    dialog.wait_for()
    return dialog


def choose(page, menu, name):
    """Open one of the bar's menus by its id, and press what has this name in it."""
    page.locator(f"#{menu} > summary").click()
    row = page.locator(f"#{menu}")
    row.get_by_role("button", name=name, exact=True).or_(
        row.get_by_role("link", name=name, exact=True)
    ).click()
