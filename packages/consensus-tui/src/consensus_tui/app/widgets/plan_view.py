"""A plan beside its threads, kept live."""

from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.message import Message

from consensus_core import Event, Forbidden, NotFound, ThreadView
from consensus_core.rules.text.visible import Span
from consensus_tui.app.desk import Desk, Reloader, Visit, complain
from consensus_tui.app.reading import Changes, Reading, notices
from consensus_tui.app.typeset import units
from consensus_tui.app.typeset.strands import label
from consensus_tui.app.widgets.picking import PickingPaper
from consensus_tui.app.widgets.triage import Subject, Triage
from consensus_tui.seen import Seen

FILTERS: dict[str, Callable[[ThreadView], bool]] = {
    "All threads": lambda _: True,
    "Your turn": lambda thread: thread.waiting_on_me,
    "Not applied": lambda thread: thread.state != "applied",
    "Contested": lambda thread: thread.status == "contested",
    "Resolved": lambda thread: thread.state == "resolved",
    "Applied": lambda thread: thread.state == "applied",
    "Detached": lambda thread: thread.detached,
}
EVERY_THREAD = next(iter(FILTERS))
# What a model posts has an event of its own.
_ELSEWHERE = ("run", "council", "board", "approval")


class PlanView(Triage):
    """Moving in the text opens the thread that is there, and opening a thread shows its passage."""

    class Redrawn(Message):
        """What it shows may have changed."""

    def __init__(self, desk: Desk, reading: Reading) -> None:
        super().__init__(desk, reading.whole.id)
        self.reading = reading
        self.paper = PickingPaper(self._pointed)
        self.filter = EVERY_THREAD
        self.changes: Changes | None = None
        # The thread for which a new passage is being picked.
        self.moving: str | None = None
        # Not the commands' record, or an app left open would let `sign-off` pass unread text.
        self._seen = Seen(desk.session, f"{self.plan} in the app")
        verdict = reading.whole.plan.sign_off
        # The revision from which changes are marked.
        self.since = self._seen.revision or (verdict or reading.whole).revision
        self._loader = Reloader(self, self._load)
        self._comparer = Reloader(self, self._compare)

    @property
    def pick(self) -> str | None:
        return self.paper.words

    @property
    def is_writable(self) -> bool:
        return not self.reading.whole.plan.archived

    def compose(self) -> ComposeResult:
        self.add_class(self.reading.whole.plan.kind)
        yield Horizontal(self.paper, self.cards)
        yield self.composer

    def on_mount(self) -> None:
        self.desk.changed.subscribe(self, self._heard)
        self.desk.surveyed.subscribe(self, lambda _: self.redraw())
        self.paper.show(self.reading.sheet, 0)
        self.redraw()
        self.call_after_refresh(self._comparer.soon)

    def reload_soon(self) -> None:
        self._loader.soon()

    async def reload(self) -> None:
        await self._loader.now()

    def redraw(self) -> None:
        whole, threads = self.reading.whole, self.reading.threads
        self.subjects = {
            each.id: Subject(each, self.plan, whole.project.id)
            for each in filter(FILTERS[self.filter], threads)
        }
        hint = "Pick some words with the arrows or the mouse, then press c to comment on them."
        can_start = not threads and self.offers().get("comment")
        self.cards.show([*map(self.card, self.subjects.values())], hint if can_start else "None.")
        self.cards.border_title = f"{self.filter} ({len(self.subjects)})"
        self.paper.border_title = Content(label(whole.title).text)
        has_draft = self.desk.drafts.find("thread", self.plan) and not self.composer.draft
        self.cards.border_subtitle = "c resumes your draft" if has_draft else ""
        self.paper.border_subtitle = self.reminder()
        self.paper.announce(partial(notices, whole, self.changes, self.desk.overview))
        self.cards_changed()
        self.post_message(self.Redrawn())

    def cards_changed(self) -> None:
        super().cards_changed()
        shown = (subject.thread for subject in self.subjects.values())
        marks = [(each.span, f"{each.state}-passage") for each in shown if each.span]
        if self.subject and (span := self.subject.thread.span):
            marks.append((span, f"{self.subject.thread.state}-active"))
        self.paper.marks = [*(self.changes.marks if self.changes else ()), *marks]
        self.paper.flags = self.changes.flags if self.changes else ()
        self.paper.refresh()

    def choose(self, key: str | None) -> None:
        if key and key not in self.subjects:
            self.filter = EVERY_THREAD
            self.redraw()
        self.paper.set_pick(None)
        self.set_moving(None)
        super().choose(key)
        if self.subject and (span := self.subject.thread.span):
            self.paper.start_from(span)

    def mark_as_seen(self, revision: int) -> None:
        """Stop marking what changed up to a revision."""
        self.since, self.changes = revision, None
        self.redraw()
        self._comparer.soon()

    def reminder(self) -> str:
        """Say what is left to do in the text."""
        if self.moving:
            return "Pick the thread's words, then Enter"
        return "E resumes your edit" if self.desk.drafts.find("edit", self.plan) else ""

    def set_moving(self, thread: str | None) -> None:
        self.moving = thread
        self.paper.border_subtitle = self.reminder()
        self.refresh_bindings()

    def _pointed(self, span: Span) -> None:
        here = [
            (each.thread.span.end - each.thread.span.start, key)
            for key, each in self.subjects.items()
            if each.thread.span and each.thread.span.overlaps(span)
        ]
        # A click finds the innermost thread, and a pick keeps the open one while it can.
        stays = self.paper.pick and any(key == self.cards.open for _, key in here)
        if here and not (self.moving or stays):
            super().choose(min(here)[1])
        self.refresh_bindings()

    def _heard(self, event: Event | None) -> None:
        if event is None or (event.kind not in _ELSEWHERE and event.plan in (None, self.plan)):
            self._loader.soon()

    async def _load(self) -> None:
        try:
            reading = await self.desk.link.read(partial(Reading.of, self.plan, self.reading))
        except (NotFound, Forbidden) as refusal:
            complain(self, type(refusal)(f"“{self.reading.whole.title}” is no longer here for you"))
            self.post_message(Visit())
            return
        earlier, self.reading = self.reading, reading
        if reading.shift:
            top = self.paper.top
            held = reading.carried(units.after(earlier.sheet, "word", top))
            self.paper.set_pick(reading.carried(self.paper.pick))
            self.paper.show(reading.sheet, held.start if held else top)
            self.changes = None
        self.redraw()
        self._comparer.soon()

    async def _compare(self) -> None:
        reading, since, revision = self.reading, self.since, self.reading.whole.revision
        if self._seen.revision != revision:
            await self.desk.link.read(lambda _: self._seen.add(revision=revision))
        if since < revision and (self.changes or ())[:2] != (since, revision):
            changes = await self.desk.link.read(partial(Changes.of, reading, since))
            if (since, revision) == (self.since, self.reading.whole.revision):
                self.changes = changes
                self.redraw()
