"""What the screens share, and how they keep up with the server."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from textual.app import App
from textual.binding import Binding, BindingType
from textual.css.query import NoMatches
from textual.dom import DOMNode, NoScreen
from textual.message import Message
from textual.signal import Signal
from textual.timer import Timer

from consensus_core import ConsensusError, Event, Unauthorized, Unavailable
from consensus_core.rules.plans import listening
from consensus_core.rules.plans.plans import Verdict
from consensus_tui.app import connection
from consensus_tui.app.drafts import Drafts
from consensus_tui.app.overview import Overview
from consensus_tui.shared.session import Session

P = ParamSpec("P")
Node = TypeVar("Node", bound=DOMNode)

LAPSE_SECONDS = 10.0


class Navigate(Message):
    """Asks to see a plan, at a thread or from the top; or with no plan, what waits.

    With a `verdict`, the dialog for it opens over the plan. A `heading` is a link's fragment.
    """

    def __init__(
        self,
        plan: str = "",
        thread: str | None = None,
        verdict: Verdict | None = None,
        heading: str | None = None,
    ) -> None:
        super().__init__()
        self.plan, self.thread, self.verdict = plan, thread, verdict
        self.heading = heading


class AppState:
    """Reads the first overview at once, so that a server that refuses says so in the shell."""

    def __init__(self, app: App[None], session: Session) -> None:
        self.session = session
        self.link = connection.Connection(session, partial(complain, app))
        self.overview = Overview.read(session.client)
        # The id or the name of the working folder's project.
        self.project = session.known_project()
        me = self.overview.identity.me
        self.drafts = Drafts(session.home.path, f"{me.id} {me.service}", partial(complain, app))
        # Why events cannot be heard, while they cannot.
        self.trouble: ConsensusError | None = None
        # Each event; and None when some may have been missed.
        self.changed = Signal[Event | None](app, "changed")
        # The overview or the trouble is new.
        self.overview_changed = Signal[None](app, "overview_changed")
        self.overview_loader = Reloader(app, self._load_overview)

    def hear(self, news: Event | ConsensusError | None) -> None:
        """Take in what the link has heard."""
        before, self.trouble = self.trouble, news if isinstance(news, ConsensusError) else None
        if type(before) is not type(self.trouble):
            self.overview_changed.publish(None)
        if not isinstance(news, ConsensusError):
            self.changed.publish(news)
            if news is None or not news.progress or self._is_in_inbox(news):
                self.overview_loader.soon()

    def _is_in_inbox(self, event: Event) -> bool:
        shown = [each.plan.id for each in self.overview.inbox.reviews]
        return event.kind == listening.EVENT and event.plan in shown

    async def _load_overview(self) -> None:
        self.overview = await self.link.read(Overview.read)
        self.overview_loader.while_listening(*(e.listening for e in self.overview.inbox.reviews))
        self.overview_changed.publish(None)


class Reloader:
    """Runs one load at a time, so that an older answer never replaces a newer.

    A `quiet` one says nothing of a lost connection, since the top line does, and tries again.
    """

    def __init__(
        self, owner: DOMNode, load: Callable[[], Awaitable[None]], *, quiet: bool = True
    ) -> None:
        self._owner, self._load = owner, load
        self._unsaid = (Unavailable, Unauthorized) if quiet else ()
        self._turn = asyncio.Lock()
        self._is_queued = False
        self._retry: Timer | None = None
        self._lapse: Timer | None = None

    async def now(self) -> None:
        """Load, and wait until it is shown."""
        async with self._turn:
            self._is_queued = False
            try:
                await self._load()
            except self._unsaid:
                if self._retry:
                    self._retry.stop()
                self._retry = self._owner.set_timer(connection.RETRY_SECONDS, self.soon)

    def while_listening(self, *shown: listening.Listening | None) -> None:
        """Load again in a while if an agent is shown as listening. No event tells of a lapse."""
        if self._lapse:
            self._lapse.stop()
        if any(each and each.active for each in shown):
            self._lapse = self._owner.set_timer(LAPSE_SECONDS, self.soon)

    def soon(self) -> None:
        """Load in the background. A burst of events makes one load."""
        if not self._is_queued:
            self._is_queued = True
            in_background(self._owner, self.now)


def complain(node: DOMNode, refusal: ConsensusError) -> None:
    """Show a refusal."""
    node.app.notify(sentence(refusal), severity="error")


def sentence(refusal: ConsensusError) -> str:
    """Word a refusal for a person, with a capital and a full stop."""
    said = refusal.for_people
    return f"{said[:1].upper()}{said[1:].rstrip('.')}."


def in_background(node: DOMNode, work: Callable[[], Awaitable[object]]) -> None:
    """Start work that ends with its widget. A refusal is shown."""

    async def attempt() -> None:
        try:
            await work()
        except ConsensusError as refusal:
            complain(node, refusal)
        except (NoScreen, NoMatches):
            # A widget that is closing loses its children before its work is cancelled.
            if node.is_running:
                raise

    # Given a coroutine, a worker that is cancelled before it starts would leave it unawaited.
    node.run_worker(cast("Callable[[], Any]", attempt))


def background(
    method: Callable[Concatenate[Node, P], Coroutine[Any, Any, None]],
) -> Callable[Concatenate[Node, P], None]:
    """Make a method start in the background, and return at once."""

    @wraps(method)
    def start(node: Node, /, *arguments: P.args, **options: P.kwargs) -> None:
        in_background(node, partial(method, node, *arguments, **options))

    return start


def keys(
    shown: dict[str, tuple[str, str]] | None = None,
    listed: dict[str, tuple[str, str]] | None = None,
    *,
    at_once: bool = False,
) -> list[BindingType]:
    """Bind keys to actions and descriptions: `shown` in the footer, or `listed` in the palette.

    The footer shows a description up to its colon. Keys that act `at_once` do so before the next
    is read, so that one which opens a field sends what is typed straight after it there.
    """
    return [
        Binding(key, action, description, show=table is shown, priority=at_once, id=action)
        for table in (shown, listed)
        for key, (action, description) in (table or {}).items()
    ]
