"""Rings and titles the terminal when something starts to wait."""

from textual.app import App

from consensus_tui.app.state import AppState, Reloader
from consensus_tui.shared import alerts


class Alerts:
    """Looks for what is new whenever the overview has been read."""

    def __init__(self, app: App[None], app_state: AppState) -> None:
        self._app, self._app_state = app, app_state
        me = app_state.overview.identity.me
        is_person = not me.service and me.type != "service"
        self._last = app_state.session.client.notices() if is_person else None
        self._looker = Reloader(app, self._look)
        self._count: int | None = None

    def start(self) -> None:
        """Take over the title."""
        self._write(alerts.SAVE_TITLE)
        self._app_state.overview_changed.subscribe(self._app, lambda _: self._looker.soon())
        self._looker.soon()

    def stop(self) -> None:
        """Give the title back."""
        self._write(alerts.RESTORE_TITLE)

    async def _look(self) -> None:
        overview, last = self._app_state.overview, self._last
        if overview.count != self._count:
            self._count = overview.count
            self._write(alerts.title(overview.count))
        if last and last.cursor != overview.inbox.cursor:
            self._last = await self._app_state.link.read(
                lambda client: client.notices(after=last.cursor, known=last.known)
            )
            self._write(alerts.alert(self._last.new))

    def _write(self, sequences: str) -> None:
        # Textual has no public way to send a sequence, and its own bell does the same.
        if sequences and (driver := self._app._driver):  # noqa: SLF001
            driver.write(sequences)
