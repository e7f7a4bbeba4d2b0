"""Picking a passage, by keys or by mouse."""

from collections.abc import Callable

from textual import events

from consensus_core.rules.text.visible import Span
from consensus_tui.app.state import keys
from consensus_tui.app.widgets.document_view import DocumentView
from consensus_tui.render.units import Unit, after, before

_UNIT_BY_CLICKS: dict[int, Unit] = {2: "word", 3: "block"}


class SelectableDocument(DocumentView):
    """Calls `pointed` with the passage that is picked, or the character that is clicked."""

    BINDINGS = keys(
        listed={
            "down": ("move(1, True)", "Pick the next block"),
            "up": ("move(-1, True)", ""),
            "right": ("move(1)", "Pick the next sentence or word"),
            "left": ("move(-1)", ""),
            "shift+down": ("move(1, True, True)", "Pick one more block"),
            "shift+up": ("move(-1, True, True)", ""),
            "shift+right": ("move(1, False, True)", "Pick one more sentence or word"),
            "shift+left": ("move(-1, False, True)", ""),
            "y": ("copy", "Copy the picked words"),
            "full_stop": ("hidden", "Open or close hidden text"),
        },
        at_once=True,
    )

    def __init__(self, pointed: Callable[[Span], None]) -> None:
        super().__init__()
        self._pointed = pointed
        self.by_words = False
        # A pick stretches from the unit where it began to the one that moves.
        self._origin = self._moving = Span(0, 0)
        self._unit: Unit = "block"
        self._pressed: int | None = None
        self._has_dragged = False

    @property
    def words(self) -> str | None:
        """The words that are picked."""
        return self.rendered.document.text[slice(*self.pick)] if self.pick else None

    def set_pick(self, span: Span | None) -> None:
        self.pick, self.by_words = span, self.by_words and span is not None
        self._origin = self._moving = span or self._moving
        self.refresh()

    def start_from(self, span: Span) -> None:
        """Show a passage, and let the next pick begin there."""
        self.set_pick(None)
        self._moving = span
        self.reveal(span)

    def switch_unit(self) -> None:
        """Go from blocks and sentences to words, or back."""
        self.by_words = not self.by_words
        start = self.pick.start if self.pick else self._resting_place()
        self._go("word" if self.by_words else "sentence", start, 1, extend=False)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:  # noqa: ARG002
        if action == "hidden":
            return self.rendered.with_hidden is not None
        return action != "copy" or self.pick is not None

    def action_copy(self) -> None:
        if self.words:
            self.app.copy_to_clipboard(self.words)
            self.notify("Copied.")

    def action_move(self, step: int, vertical: bool = False, extend: bool = False) -> None:  # noqa: FBT001, FBT002
        unit: Unit = "word" if self.by_words else "block" if vertical else "sentence"
        if not self.rendered.parts:
            return
        lines, (start, end) = self.lines_of(self._moving), self._moving
        if not self.pick or not (extend or self._is_in_view(lines)):
            self._go(unit, self._resting_place(), 1, extend=False)
        elif vertical and self.by_words:
            below = self.offset_at(self.column_of(start), lines[0] + step, step=step)
            self._go(unit, below, 1, extend=extend)
        elif unit == "sentence" and self._unit == "block" and not extend:
            # From a block, the first step sideways is into it.
            self._go(unit, start if step > 0 else end, step, extend=False)
        elif not (vertical and self.scroll_through(lines, step)):
            if unit == "block" and not extend:
                end = (after(self.rendered, unit, end - 1) or self._moving).end
            self._go(unit, end if step > 0 else start, step, extend=extend)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button == 1 and self.rendered.parts:
            self._pressed, self._has_dragged = self._under(event), False
            self.capture_mouse()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._pressed is None:
            return
        offset = self._under(event)
        if self._has_dragged or offset != self._pressed:
            self._has_dragged = self.by_words = True
            self._origin = after(self.rendered, "word", self._pressed) or self._origin
            self._go("word", offset + 1, -1, extend=True)

    def on_mouse_up(self) -> None:
        self._pressed = None
        self.release_mouse()

    def on_click(self, event: events.Click) -> None:
        column, row = event.get_content_offset_capture(self)
        if not self._has_dragged and self.is_hidden_mark(column, self.in_view.start + row):
            self.action_hidden()
            return
        if self._has_dragged or not self.rendered.parts:
            return
        offset = self._under(event)
        if unit := _UNIT_BY_CLICKS.get(event.chain):
            self.by_words = unit == "word"
            self._go(unit, offset, 1, extend=False)
        else:
            self.set_pick(None)
            self._moving = Span(offset, offset + 1)
            self._pointed(self._moving)

    def _go(self, unit: Unit, offset: int, step: int, *, extend: bool) -> None:
        found = (after if step > 0 else before)(self.rendered, unit, offset)
        if found is None:
            # Notices, images and rules lie beyond the last block that can be picked.
            self.scroll_to_line(self.in_view.start + step * len(self.in_view) // 2)
            return
        self._unit, self._moving = unit, found
        self._origin = self._origin if extend else found
        self.pick = Span(min(self._origin.start, found.start), max(self._origin.end, found.end))
        if self._pressed is None and unit != "word":
            self.reveal(found, keep=min(step, 0))
        else:
            # Text that is in view must not move from under the pointer.
            lines = self.lines_of(found)
            self.bring_into_view(lines, keep=lines[0])
        self.refresh()
        self._pointed(self.pick)

    def _resting_place(self) -> int:
        if self._moving.end and self._is_in_view(self.lines_of(self._moving)):
            return self._moving.start
        return self.top

    def _is_in_view(self, lines: range) -> bool:
        return lines.start < self.in_view.stop and self.in_view.start < lines.stop

    def _under(self, event: events.MouseEvent) -> int:
        column, row = event.get_content_offset_capture(self)
        return self.offset_at(column, self.in_view.start + row)
