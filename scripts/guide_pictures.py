"""Follows the guides, and takes each one's picture at the step where the guide shows it."""

import os
import re
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser

from pictures import chromium

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from support import ROOT, guides

# Writes the temporary HOME as ~, as the guides do. Writing to any other text would lose its marks.
_SHORTEN = """home => {
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode()); ) {
    if (text.data.includes(home)) text.data = text.data.replaceAll(home, "~");
  }
}"""


class Screen(NamedTuple):
    """A plan by its title, or else the inbox; and what to click there."""

    height: int
    plan: str | None = None
    click: str | None = None
    signs_in: bool = False


PICTURES = {
    "page.png": Screen(650, "Rate limits"),
    "set.png": Screen(550, "012-export", click="text=1 change not flagged"),
    "team.png": Screen(440, "Refunds", click="#stage summary", signs_in=True),
    "held.png": Screen(550, click="text=No thanks"),
    "council.png": Screen(610, "Counters"),
}


def _take(browser: Browser, reader: guides.Reader, user: str, name: str) -> None:
    screen, link = PICTURES[name], reader.run("consensus invite").split()[0]
    address = link.partition("sign-in")[0]
    with browser.new_page(viewport={"width": 1280, "height": screen.height}) as page:
        if screen.signs_in:
            page.goto(link)
            page.locator("#by-link button").click()
            page.wait_for_url(address)
        if screen.plan:
            shown = reader.run(f"consensus show '{screen.plan}'")
            address += "plans/" + re.findall(r"pln-\S+", shown)[0]
        page.goto(address)
        page.wait_for_selector("html[data-live]", state="attached")
        if screen.click:
            page.locator(screen.click).click()
        page.wait_for_timeout(1000)  # for the diffs, which load as they are seen
        page.evaluate(_SHORTEN, user)
        page.screenshot(path=ROOT / "docs" / name)


def main(*names: str) -> None:
    """Take the pictures with these names, or else all of them."""
    # No other variable is passed on, so that the commands find no real agent, browser or model.
    variables = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    pages = [page.read_text(encoding="utf-8") for page in ROOT.glob("docs/guides/*.md")]
    with chromium() as browser:
        for name in names or PICTURES:
            (guide,) = (page for page in pages if f"(../{name})" in page)
            with (
                tempfile.TemporaryDirectory() as user,
                guides.newcomer(Path(user), variables) as reader,
            ):
                reader.follow(guide, at_picture=partial(_take, browser, reader, user))


if __name__ == "__main__":
    main(*sys.argv[1:])
