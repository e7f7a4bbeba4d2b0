"""The top line of every screen."""

from collections.abc import Sequence

from textual.strip import Strip
from textual.widget import Widget

from consensus_core import Unauthorized
from consensus_tui.app.state import AppState
from consensus_tui.app.styles import styler
from consensus_tui.render.styled_text import StyledText, joined, label, spread
from consensus_tui.shared import hints


class Status(Widget):
    """Says where you are, and at its right end what waits on you or that the server is lost."""

    def __init__(self, app_state: AppState) -> None:
        super().__init__()
        self._app_state = app_state
        self._place: Sequence[StyledText] = ()

    def on_mount(self) -> None:
        self._app_state.overview_changed.subscribe(self, lambda _: self.refresh())

    def describe(self, place: Sequence[StyledText]) -> None:
        self._place = place
        self.refresh()

    def render_line(self, y: int) -> Strip:  # noqa: ARG002
        app_state, width = self._app_state, self.size.width
        if isinstance(app_state.trouble, Unauthorized):
            news = label(f"Signed out: use {hints.command('consensus login URL')}", "bad")
        elif app_state.trouble:
            news = StyledText("Offline, trying again", "bad")
        else:
            count = app_state.overview.count
            news = StyledText(f"{count} waiting" if count else "", "accent strong")
        runs = len(app_state.overview.live_runs) * (not app_state.trouble)
        busy = StyledText(f"{runs} running" if runs else "", "good")
        agent = app_state.overview.identity.me.service
        right = joined([label(f"As {agent}" if agent else "", "warning"), busy, news])
        return styler(self.app).strip(spread(self._place, right, width), width, self.rich_style)
