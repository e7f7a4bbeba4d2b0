"""Takes the manual's picture of the terminal app."""

import asyncio
import re
import tempfile
from contextlib import closing
from pathlib import Path

import demo
from consensus_tui.app.app import ConsensusApp
from consensus_tui.shared.session import Session
from pictures import chromium

PICTURE = Path(__file__).parent.parent / "docs/terminal.png"
SCREEN = (140, 41)


async def screenshot(session: Session) -> str:
    """Open the demo's plan at the first thread that waits, and give the screen as SVG."""
    app = ConsensusApp(session, demo.fill(session.client))
    async with app.run_test(size=SCREEN) as pilot:
        while not getattr(app.screen.pane, "changes", None):
            await pilot.pause()
        await pilot.press("n")
        await pilot.pause()
        return app.export_screenshot(title="consensus tui")


def main() -> None:
    """Draw it with a font that is installed, since the SVG would fetch its own."""
    with tempfile.TemporaryDirectory() as home, closing(Session(home=Path(home))) as session:
        session.service = None  # even if an agent runs this
        svg = asyncio.run(screenshot(session))
    svg = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        page.set_content(svg.replace("Fira Code", "DejaVu Sans Mono"))
        page.locator("svg").screenshot(path=PICTURE, omit_background=True)


if __name__ == "__main__":
    main()
