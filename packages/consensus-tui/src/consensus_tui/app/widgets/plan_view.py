"""A plan beside its threads, kept live."""

from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.message import Message

from consensus_core import Event, Forbidden, NotFound, ThreadView
from consensus_core.rules.text.visible import Span
from consensus_tui.app.open_plan import Changes, OpenPlan, notices
from consensus_tui.app.state import AppState, Navigate, Reloader, complain
from consensus_tui.app.widgets.selection import SelectableDocument
from consensus_tui.app.widgets.thread_panel import Subject, ThreadPanel
from consensus_tui.render import units
from consensus_tui.render.styled_text import label
from consensus_tui.shared.changes import Unreviewed, tally

FILTERS: dict[str, Callable[[ThreadView], bool]] = {
    "All threads": lambda _: True,
    "Your turn": lambda thread: thread.waiting_on_me,
    "Not done": lambda thread: thread.state != "applied",
    "Open": lambda thread: thread.status == "contested",
    "Agreed": lambda thread: thread.state == "resolved",
    "Done": lambda thread: thread.state == "applied",
    "Detached": lambda thread: thread.detached,
}
EVERY_THREAD = next(iter(FILTERS))
# What a model posts has an event of its own.
_ELSEWHERE = ("run", "council", "board", "approval")


class PlanView(ThreadPanel):
    """Moving in the text opens the thread that is there, and opening a thread shows its passage."""

    class Redrawn(Message):
        """What it shows may have changed."""

    def __init__(self, app_state: AppState, reading: OpenPlan) -> None:
        super().__init__(app_state, reading.whole.id)
        self.reading = reading
        self.document_view = SelectableDocument(self._pointed)
        self.filter = EVERY_THREAD
        self.changes: Changes | None = None
        # The thread for which a new passage is being picked.
        self.moving: str | None = None
        self._loader = Reloader(self, self._load)
        self._comparer = Reloader(self, self._compare)

    @property
    def pick(self) -> str | None:
        return self.document_view.words

    @property
    def is_writable(self) -> bool:
        return not self.reading.whole.plan.archived

    def compose(self) -> ComposeResult:
        self.add_class(self.reading.whole.plan.kind)
        yield Horizontal(self.document_view, self.cards)
        yield self.composer

    def on_mount(self) -> None:
        self.app_state.changed.subscribe(self, self._heard)
        self.app_state.overview_changed.subscribe(self, lambda _: self.redraw())
        self.document_view.show(self.reading.rendered, 0)
        self.redraw()
        self.call_after_refresh(self._comparer.soon)
        self._loader.while_listening(self.reading.whole.listening)

    def reload_soon(self) -> None:
        self._loader.soon()

    async def reload(self) -> None:
        await self._loader.now()

    def unreviewed(self, plan: str) -> Unreviewed | None:  # noqa: ARG002
        return self.changes.unreviewed if self.changes else None

    async def compare(self) -> None:
        await self._comparer.now()

    def redraw(self) -> None:
        whole, threads = self.reading.whole, self.reading.threads
        self.subjects = {
            each.id: Subject(each, self.plan, whole.project.id)
            for each in filter(FILTERS[self.filter], threads)
        }
        hint = "Pick some words with the arrows or the mouse, then press c to comment on them."
        can_start = not threads and self.offers().get("comment")
        self.cards.show([*map(self.card, self.subjects.values())], hint if can_start else "None.")
        is_whole_set = whole.plan.files and self.filter == EVERY_THREAD
        shown = "On the whole set" if is_whole_set else self.filter
        self.cards.border_title = f"{shown} ({len(self.subjects)})"
        self.document_view.border_title = Content(label(whole.title).text)
        has_draft = self.app_state.drafts.has("thread", self.plan) and not self.composer.draft
        self.cards.border_subtitle = "c resumes your draft" if has_draft else ""
        self.document_view.border_subtitle = self.reminder()
        self.document_view.announce(
            partial(notices, self.reading, self.changes, self.app_state.overview)
        )
        self.cards_changed()
        self.post_message(self.Redrawn())

    def cards_changed(self) -> None:
        super().cards_changed()
        shown = (subject.thread for subject in self.subjects.values())
        marks = [(each.span, f"{each.state}-passage") for each in shown if each.span]
        if self.subject and (span := self.subject.thread.span):
            marks.append((span, f"{self.subject.thread.state}-active"))
        self.document_view.marks = [*(self.changes.marks if self.changes else ()), *marks]
        self.document_view.flags = self.changes.flags if self.changes else ()
        self.document_view.refresh()

    def choose(self, key: str | None) -> None:
        if key and key not in self.subjects:
            self.filter = EVERY_THREAD
            self.redraw()
        self.document_view.set_pick(None)
        self.set_moving(None)
        super().choose(key)
        if self.subject and (span := self.subject.thread.span):
            self.document_view.start_from(span)

    def reminder(self) -> str:
        """Say what is left to do in the text."""
        if self.moving:
            return "Pick the thread's words, then Enter"
        flagged = tally(self.changes.unreviewed.flagged) if self.changes else ""
        if self.app_state.drafts.has("edit", self.plan):
            return f"{flagged} · E resumes your edit" if flagged else "E resumes your edit"
        return flagged and f"{flagged} · d shows changes"

    def set_moving(self, thread: str | None) -> None:
        self.moving = thread
        self.document_view.border_subtitle = self.reminder()
        self.refresh_bindings()

    def _pointed(self, span: Span) -> None:
        here = [
            (each.thread.span.end - each.thread.span.start, key)
            for key, each in self.subjects.items()
            if each.thread.span and each.thread.span.overlaps(span)
        ]
        # A click finds the innermost thread, and a pick keeps the open one while it can.
        stays = self.document_view.pick and any(key == self.cards.open for _, key in here)
        if here and not (self.moving or stays):
            super().choose(min(here)[1])
        self.refresh_bindings()

    def _heard(self, event: Event | None) -> None:
        in_set = event and self.reading.set and self.reading.set.holds(event.plan)
        if event is None or (
            event.kind not in _ELSEWHERE and (in_set or event.plan in (None, self.plan))
        ):
            self._loader.soon()

    async def _load(self) -> None:
        try:
            reading = await self.app_state.link.read(partial(OpenPlan.of, self.plan, self.reading))
        except (NotFound, Forbidden) as refusal:
            complain(self, type(refusal)(f"“{self.reading.whole.title}” is no longer here for you"))
            self.post_message(Navigate())
            return
        earlier, self.reading = self.reading, reading
        self._loader.while_listening(reading.whole.listening)
        if reading.shift:
            top = self.document_view.top
            held = reading.carried(units.after(earlier.rendered, "word", top))
            self.document_view.set_pick(reading.carried(self.document_view.pick))
            self.document_view.show(reading.rendered, held.start if held else top)
            self.changes = None
        self.redraw()
        self._comparer.soon()

    async def _compare(self) -> None:
        reading = self.reading
        if not (self.changes and self.changes.is_for(reading)):
            changes = await self.app_state.link.read(partial(Changes.of, reading))
            if changes.is_for(self.reading):
                self.changes = changes
                self.redraw()
