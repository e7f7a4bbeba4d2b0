"""Takes the manual's pictures of the demo; or with a folder, one of every screen in every look."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

import consensus_core
import demo

DOCS = Path(__file__).parent.parent / "docs"
# The screens of the tour that the manual shows.
PICTURES = {"checked build": "build.png"}
LOOKS = {
    "light": {"viewport": {"width": 1440, "height": 900}},
    "dark": {"viewport": {"width": 1440, "height": 900}, "color_scheme": "dark"},
    "phone": {"viewport": {"width": 390, "height": 800}, "is_mobile": True, "has_touch": True},
}


@contextmanager
def serving() -> Iterator[str]:
    """Run the real server on a throw-away home, and give its address."""
    command = [sys.executable, "-m", "consensus_tui", "serve", "--no-open", "--port", "0"]
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen([*command, "--home", home], stdout=subprocess.PIPE) as server,
    ):
        try:
            yield server.stdout.readline().split()[3].decode()
        finally:
            server.terminate()


@contextmanager
def chromium() -> Iterator[Browser]:
    """Start the Chromium that is installed."""
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)


def main(folder: str | None = None) -> None:
    """Walk through the demo."""
    with serving() as url, consensus_core.connect(url) as me, chromium() as browser:
        plan = demo.fill(me)
        for look in LOOKS if folder else ["light"]:
            page = browser.new_page(base_url=url, **LOOKS[look])
            for number, name in enumerate(demo.tour(page, me, plan)):
                if folder or name in PICTURES:
                    if not folder:
                        page.evaluate("scrollTo(0, 0)")
                    page.wait_for_timeout(300)  # for the diffs, which load as they are seen
                    file = f"{look} {number:02} {name}.png" if folder else PICTURES[name]
                    page.screenshot(path=Path(folder or DOCS, file))


if __name__ == "__main__":
    main(*sys.argv[1:])
