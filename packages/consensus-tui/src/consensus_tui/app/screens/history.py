"""Comparing a plan's revisions."""

from collections.abc import Iterator
from functools import partial

import attrs
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.screen import Screen

from consensus_core import Event, Revision, answers
from consensus_tui.app.state import AppState, Reloader, keys
from consensus_tui.app.widgets.cards import Cards
from consensus_tui.app.widgets.footer import Footer
from consensus_tui.app.widgets.lines import Pager
from consensus_tui.app.widgets.status import Status
from consensus_tui.render.phrases import counted, listing, local_time
from consensus_tui.render.styled_text import Line, StyledText, clip, joined, label, spread
from consensus_tui.shared.sets import with_file_threads

_REASONS = {"create": "Created", "edit": "Edited", "merge": "Merged", "import": "Imported"}


@attrs.frozen
class RevisionCard:
    """A revision, who made it, and the comment that it applied."""

    revision: Revision
    who: str
    comment: str | None
    is_base: bool

    @property
    def key(self) -> str:
        """Its number."""
        return str(self.revision.revision)

    @property
    def tone(self) -> str:
        """The look of its edge."""
        return "warning" if self.is_base else "accent"

    def folded(self, width: int) -> list[Line]:
        revision = self.revision
        why = f"For “{self.comment}”" if self.comment else _REASONS.get(revision.reason, "Applied")
        name = [
            StyledText(f"Revision {self.key}", "strong"),
            StyledText("Base" * self.is_base, "warning"),
        ]
        return [
            spread(joined(name), [StyledText(local_time(revision.at), "muted")], width),
            clip([label(self.who)], width),
            clip([label(revision.note or why, "muted")], width),
        ]

    unfolded = folded


class History(Screen[None]):
    """Shows the changes from the base, or with none from the revision before, to the open one."""

    BINDINGS = keys(
        {
            "space": ("base", "Compare from here"),
            "tab": ("app.focus_next", "Other side"),
            "escape,h": ("dismiss", "Back"),
        },
        {"j": ("turn(1)", ""), "k": ("turn(-1)", "")},
    )

    def __init__(self, app_state: AppState, whole: answers.WholePlan, base: int | None) -> None:
        super().__init__()
        self._app_state, self._whole, self._base = app_state, whole, base
        self._status, self._cards, self._pager = Status(app_state), Cards(self._choose), Pager()
        self._revisions: tuple[Revision, ...] = ()
        self._lister, self._differ = Reloader(self, self._list), Reloader(self, self._compare)

    def compose(self) -> ComposeResult:
        self._cards.border_title = "Revisions"
        yield self._status
        yield Horizontal(self._cards, self._pager)
        yield Footer()

    def on_mount(self) -> None:
        self._status.describe(joined([label(self._whole.title, "strong"), StyledText("History")]))
        self._app_state.changed.subscribe(self, self._heard)
        self._lister.soon()

    def action_turn(self, step: int) -> None:
        self._cards.action_step(step)

    def action_base(self) -> None:
        if self._cards.open:
            self._base = None if self._base == int(self._cards.open) else int(self._cards.open)
            self._redraw()

    @property
    def _comments(self) -> dict[str, str]:
        return {thread.id: thread.replies[0].text for thread in self._whole.threads}

    def _heard(self, event: Event | None) -> None:
        if event is None or (event.plan == self._whole.id and event.kind != "run"):
            self._lister.soon()

    def _choose(self, key: str) -> None:
        self._cards.unfold(key)
        self._differ.soon()

    def _redraw(self) -> None:
        who, comments = self._app_state.overview.who, self._comments
        cards = [
            RevisionCard(r, who(r), comments.get(r.thread or ""), r.revision == self._base)
            for r in reversed(self._revisions)
        ]
        self._cards.show(cards, "")
        self._choose(self._cards.open or cards[0].key)

    async def _list(self) -> None:
        plan = self._whole.id
        self._whole, self._revisions = await self._app_state.link.read(
            lambda client: (
                with_file_threads(client.read_plan(id=plan), client),
                client.list_revisions(id=plan).revisions,
            )
        )
        self._redraw()

    async def _compare(self) -> None:
        plan, end = self._whole.id, int(self._cards.open or 0)
        start, end = sorted((self._base, end)) if self._base not in (None, end) else (None, end)
        found = await self._app_state.link.read(
            lambda client: client.diff(id=plan, from_=start, to=end)
        )
        title = f"Revision {found.from_} to {found.to}: {counted(len(found.changes), 'change')}"
        if title != self._pager.border_title:
            self._pager.scroll_to_line(0)
        self._pager.border_title = title
        self._pager.show(partial(_changes, found, self._whole))


def _changes(found: answers.Diff, whole: answers.WholePlan, width: int) -> Iterator[Line]:
    yield from listing(found.changes, whole, width)
    if not found.changes:
        nothing = "This is the first revision." if found.from_ == found.to else "Nothing changed."
        yield [StyledText(nothing, "muted")]
