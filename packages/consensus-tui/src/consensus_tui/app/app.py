"""The app: its connection, its palette of commands, and its theme."""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from textual import events
from textual.app import App
from textual.binding import Binding
from textual.notifications import SeverityLevel
from textual.screen import ModalScreen

from consensus_core import write_file
from consensus_tui.app.alerting import Alerts
from consensus_tui.app.screens.dialogs import Question
from consensus_tui.app.screens.main import Main
from consensus_tui.app.screens.picker import Choice, Picker
from consensus_tui.app.state import AppState, Navigate, background, keys
from consensus_tui.app.typing_guard import TypingGuard
from consensus_tui.render.styled_text import StyledText
from consensus_tui.shared.output import plain
from consensus_tui.shared.session import Session


class ConsensusApp(App[None]):
    """Opens on a plan, or with none on what waits."""

    TITLE = "Consensus"
    ALLOW_SELECT = False
    CSS_PATH = Path(__file__).with_name("app.tcss")
    BINDINGS = keys(
        {"question_mark,ctrl+p": ("command_palette", "Keys")},
        {
            "f9": ("choose_theme", "Change the theme"),
            "ctrl+q,ctrl+c": ("quit", "Quit"),
        },
    )

    def __init__(self, session: Session, plan: str = "") -> None:
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.app_state = AppState(self, session)
        self._alerts = Alerts(self, self.app_state)
        self._first, self._typing = plan, TypingGuard()
        self._theme_file = session.home.path / "theme"
        self.animation_level = "none"
        with suppress(OSError, ValueError):
            if (saved := self._theme_file.read_text().strip()) in self.available_themes:
                self.theme = saved
        if self.no_color:
            self.theme = "ansi-dark"

    def get_default_screen(self) -> Main:
        """Start on the main screen."""
        return Main(self.app_state, Navigate(self._first))

    def on_mount(self) -> None:
        """Start to hear events."""
        self.app_state.link.follow(partial(self.call_later, self.app_state.hear))
        self._alerts.start()

    def on_unmount(self) -> None:
        """Stop, once every draft is on disk."""
        self._alerts.stop()
        self.app_state.link.close()
        self.app_state.drafts.close()

    async def on_event(self, event: events.Event) -> None:
        """Drop stray typing, before any binding sees it."""
        key = event if isinstance(event, events.Key) and not event.is_forwarded else None
        if not (key and self._typing.is_stray(key, self.focused or self.screen)):
            await super().on_event(event)
        elif self._typing.dropped == 1:
            self.notify("No field is open, so those keys did nothing.", timeout=3)

    def notify(  # noqa: D102
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        **_: Any,
    ) -> None:
        # Messages quote what people wrote, so none is markup.
        super().notify(
            plain(message), title=title, severity=severity, timeout=timeout, markup=False
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:  # noqa: ARG002
        """Offer no palette over a dialog, and no theme without colour."""
        return {
            "command_palette": not isinstance(self.screen, ModalScreen),
            "choose_theme": not self.no_color,
        }.get(action, True)

    async def action_quit(self) -> None:
        """Quit; but ask first if that would stop a run."""
        runs = self.app_state.overview.live_runs
        if self.app_state.link.has_server or not runs or isinstance(self.screen, Question):
            self.exit()
        else:
            asked = Question("Quitting stops what you ran here", {"Stay": False, "Quit": True})
            self.push_screen(asked, lambda quits: self.exit() if quits else None)

    @background
    async def action_command_palette(self) -> None:
        """List all that can be done here and now, each with its key."""
        offered: dict[str, Choice[Any]] = {}
        for node, binding, *_ in self.screen.active_bindings.values():
            if _is_ours(binding) and binding.action != "command_palette":
                run = partial(self.run_action, binding.action, node)
                choice = Choice(
                    [StyledText(binding.description)], run, self.get_key_display(binding)
                )
                offered.setdefault(binding.action, choice)
        if chosen := await self.push_screen_wait(Picker("Commands", list(offered.values()))):
            await chosen()

    @background
    async def action_choose_theme(self) -> None:
        """Change the theme, and remember it."""
        choices = [Choice([StyledText(name)], name) for name in sorted(self.available_themes)]
        if name := await self.push_screen_wait(Picker("Theme", choices, self.theme)):
            self.theme = name
            await self.app_state.link.write(lambda _: write_file(self._theme_file, name.encode()))


def _is_ours(binding: Binding) -> bool:
    return binding.id == binding.action and bool(binding.description)
