"""The bottom line of every screen."""

from itertools import accumulate

from textual import events
from textual.strip import Strip
from textual.widget import Widget

from consensus_tui.app.styles import styler
from consensus_tui.render.styled_text import Line, StyledText, width_of


class Footer(Widget):
    """The keys that work now, nearest the focus first. Unlike Textual's, it cuts none in half."""

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def on_click(self, event: events.Click) -> None:
        entries = self._entries()
        ends = accumulate(width_of(styled) for _, styled in entries)
        key = next((key for (key, _), end in zip(entries, ends, strict=True) if event.x < end), "")
        if key:
            self.app.simulate_key(key)

    def render_line(self, y: int) -> Strip:  # noqa: ARG002
        styled = [part for _, entry in self._entries() for part in entry]
        return styler(self.app).strip(styled, self.size.width, self.rich_style)

    def _entries(self) -> list[tuple[str, Line]]:
        shown: dict[str, tuple[str, Line]] = {}
        for key, (_, binding, *_) in self.screen.active_bindings.items():
            if binding.show:
                name = StyledText(f" {self.app.get_key_display(binding)}", "kbd")
                does = StyledText(f" {binding.description.partition(':')[0]} ")
                shown.setdefault(binding.action, (key, [name, does]))
        # The way to all the other keys keeps its place at the end.
        last = shown.pop("command_palette", ("", []))
        entries, room = [], self.size.width - width_of(last[1])
        for key, styled in shown.values():
            if width_of(styled) > room:
                break
            entries.append((key, styled))
            room -= width_of(styled)
        return [*entries, ("", [StyledText(" " * room)]), last]
