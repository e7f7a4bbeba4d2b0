"""Small questions."""

from abc import abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import Any, TypeVar

from textual import events
from textual.app import App, ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Button, Input, Static

from consensus_core import ConsensusError
from consensus_tui.app.state import background, keys, sentence
from consensus_tui.app.widgets.lines import Pager, Typesetter
from consensus_tui.render.styled_text import label
from consensus_tui.shared.output import plain

T = TypeVar("T")


class Dialog(ModalScreen[T | None]):
    """A box with a title. Escape, or a click outside it, answers None."""

    BINDINGS = keys(listed={"escape": ("close", "")})
    hint = "Esc cancels"

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title
        self._problem = Static(classes="problem", markup=False)
        self._is_sending = False

    @abstractmethod
    def content(self) -> Iterable[Widget]:
        """Give what stands under the title."""

    def compose(self) -> ComposeResult:
        box = Vertical(*self.content(), self._problem, classes="box")
        box.border_title, box.border_subtitle = Content(label(self._title).text), self.hint
        self._problem.display = False
        yield box

    def action_close(self) -> None:
        self.answer(None)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.answer(None)

    def answer(self, result: T | None) -> None:
        # Keys that were typed ahead may answer twice.
        if self.is_active:
            self.dismiss(result)

    def explain(self, problem: str) -> None:
        self._problem.display = bool(problem)
        self._problem.update(plain(problem))

    @background
    async def submit(self, send: Callable[[], Awaitable[T]]) -> None:
        """Answer with what the server says. If it refuses, stay open with all that was typed."""
        if self._is_sending:
            return
        self._is_sending = True
        try:
            self.answer(await send())
        except ConsensusError as refusal:
            self.explain(sentence(refusal))
        finally:
            self._is_sending = False


class Question(Dialog[T]):
    """A choice of buttons, the first of which has the focus, under some text to read."""

    BINDINGS = keys(
        listed={
            "left": ("app.focus_previous", ""),
            "right": ("app.focus_next", ""),
            "up": ("read_on(-1)", ""),
            "down": ("read_on(1)", ""),
            "pageup": ("read_on(-10)", ""),
            "pagedown": ("read_on(10)", ""),
        }
    )
    AUTO_FOCUS = "Button"

    def __init__(
        self, title: str, answers: Mapping[str, T], text: Typesetter | None = None
    ) -> None:
        super().__init__(title)
        self._answers, self._text = answers, text

    def content(self) -> Iterable[Widget]:
        if self._text:
            pager = Pager()
            self.call_later(pager.show, self._text)
            yield pager
        buttons = (Button(name, name=name, compact=True) for name in self._answers)
        yield Horizontal(*buttons, classes="buttons")

    def action_read_on(self, lines: int) -> None:
        for pager in self.query(Pager):
            pager.scroll_to_line(pager.in_view.start + lines)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.choose(self._answers[event.button.name or ""])

    def choose(self, answer: T) -> None:
        self.answer(answer)


class Prompt(Dialog[T]):
    """Asks for a name, and gives it to `send`."""

    hint = "Enter saves · Esc cancels"

    def __init__(self, title: str, send: Callable[[str], Awaitable[T]], value: str = "") -> None:
        super().__init__(title)
        self._send, self._value = send, value

    def content(self) -> Iterable[Widget]:
        yield Input(label(self._value).text, compact=True)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.submit(lambda: self._send(event.value))


async def may_discard(app: App[Any]) -> bool:
    """Ask before typing is thrown away."""
    question = Question("Discard what you wrote?", {"Keep": False, "Discard": True})
    return bool(await app.push_screen_wait(question))
