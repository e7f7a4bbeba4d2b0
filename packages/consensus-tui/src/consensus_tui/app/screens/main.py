"""The main screen: the tree, beside what waits on you or a plan."""

from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.screen import Screen

from consensus_core import Event
from consensus_tui.app.open_plan import OpenPlan
from consensus_tui.app.overview import Spot
from consensus_tui.app.screens.build import BuildScreen
from consensus_tui.app.screens.councils import Councils
from consensus_tui.app.screens.dialogs import Prompt
from consensus_tui.app.screens.new_council import convene
from consensus_tui.app.screens.picker import Choice, Found, Picker
from consensus_tui.app.screens.runs import Runs
from consensus_tui.app.screens.tasks import start_task
from consensus_tui.app.screens.trash import restore_from_trash
from consensus_tui.app.screens.tree_actions import TreeActions
from consensus_tui.app.state import AppState, Navigate, Reloader, background, keys
from consensus_tui.app.widgets.field import Field
from consensus_tui.app.widgets.footer import Footer
from consensus_tui.app.widgets.inbox import Inbox
from consensus_tui.app.widgets.review import Review
from consensus_tui.app.widgets.sidebar import WAITING, Sidebar
from consensus_tui.app.widgets.status import Status
from consensus_tui.app.widgets.thread_panel import ThreadPanel
from consensus_tui.render.phrases import progress, standing
from consensus_tui.render.styled_text import StyledText, joined, label

# Below this many columns, the tree and a plan's threads take turns.
_ROOM_FOR_ALL = 130


class Main(Screen[None]):
    """Opens on `first`."""

    BINDINGS = keys(
        {
            "b": ("build", "Build: review its flags and its diff"),
            "t": ("tree", "Tree: go to the projects, or back"),
            "slash,ctrl+k": ("search", "Search: titles, texts and threads"),
            "w": ("waiting", "Waiting: all that waits on you"),
            "x": ("start_task", "Run a task"),
            "N": ("arrange('new_plan')", "New plan"),
        },
        {
            "l": ("runs", "Runs, and their transcripts"),
            "K": ("ask_council", "Ask a council: about the open thread, the plan, or anything"),
            "L": ("councils", "Councils, their rounds and their votes"),
            "B": ("arrange('new_subplan')", "New Subplan"),
            "F": ("arrange('new_folder')", "New folder"),
            "P": ("new_project", "New project"),
            "R,f2": ("arrange('rename')", "Rename"),
            "M": ("arrange('move')", "Move"),
            "X": ("arrange('archive')", "Archive"),
            "D": ("arrange('trash')", "Move to the trash"),
            "Z": ("trash", "Trash: restore from it"),
            "escape": ("leave_tree", ""),
        },
    ) + keys(listed={"X": ("arrange('restore')", "Restore from the archive")})
    AUTO_FOCUS = "Cards"

    def __init__(self, app_state: AppState, first: Navigate) -> None:
        super().__init__()
        self._app_state, self._wanted = app_state, first
        self._status, self.sidebar = Status(app_state), Sidebar()
        self.pane: ThreadPanel = Inbox(app_state)
        self._body = Horizontal(self.sidebar, self.pane)
        self._visitor = Reloader(self, self._visit, quiet=False)
        self._has_missed = False

    def compose(self) -> ComposeResult:
        yield self._status
        yield self._body
        yield Footer()

    def on_mount(self) -> None:
        self._app_state.overview_changed.subscribe(self, lambda _: self._redraw(), immediate=True)
        self._app_state.changed.subscribe(self, self._heard, immediate=True)
        self._redraw()
        if self._wanted.plan:
            self._visitor.soon()

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.width < _ROOM_FOR_ALL, "narrow")

    def on_descendant_focus(self) -> None:
        self.set_class(self.focused is self.sidebar, "browsing")

    def on_navigate(self, visit: Navigate) -> None:
        self._wanted = visit
        self._visitor.soon()

    def on_plan_view_redrawn(self) -> None:
        self._describe()

    def on_tree_node_highlighted(self) -> None:
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if isinstance(self.focused, Field):
            return False
        spot = self._spot
        if action == "arrange":
            return bool(
                spot and TreeActions(self.app, self._app_state, spot).offers()[str(parameters[0])]
            )
        return {
            "waiting": not isinstance(self.pane, Inbox),
            "new_project": self._app_state.overview.can("create_project"),
            "trash": self._app_state.overview.can("list_trash"),
            "start_task": spot is not None and self._app_state.overview.can_press,
            "build": self._build is not None,
            "runs": spot is not None,
            "ask_council": bool(
                spot
                and not spot.is_archived
                and self._app_state.overview.abilities.can_ask_council(spot.project.id)
            ),
            "councils": spot is not None,
            "leave_tree": self.focused is self.sidebar,
        }.get(action, True)

    def action_waiting(self) -> None:
        self.post_message(Navigate())

    def action_tree(self) -> None:
        if self.focused is self.sidebar:
            self.action_leave_tree()
        else:
            self.add_class("browsing")
            self.set_focus(self.sidebar)

    def action_leave_tree(self) -> None:
        self.set_focus(
            self.pane.document_view if isinstance(self.pane, Review) else self.pane.cards
        )

    @background
    async def action_search(self) -> None:
        async def search(text: str, offset: int) -> Found[tuple[str, str | None]]:
            found = await self._app_state.link.read(
                lambda client: client.search(text=text, offset=offset)
            )
            choices = [
                Choice(
                    [label(hit.plan.title)],
                    (hit.plan.id, hit.thread),
                    f"{'A thread in ' * bool(hit.thread)}{hit.project.name}",
                    hit.snippet,
                )
                for hit in found.results
            ]
            return Found(text, choices, found.next_offset)

        titles: list[Choice[tuple[str, str | None]]] = [
            Choice([label(spot.names[-1])], (spot.id, None), " / ".join(spot.names[:-1]))
            for spot in sorted(self._app_state.overview.spots.values(), key=_age)
            if spot.kind in ("plan", "document") and not spot.is_archived
        ]
        picker = Picker("Search titles, texts and threads", titles, search=search)
        if found := await self.app.push_screen_wait(picker):
            self.post_message(Navigate(*found))

    @background
    async def action_arrange(self, action: str) -> None:
        spot = self._spot
        if spot and (id := await getattr(TreeActions(self.app, self._app_state, spot), action)()):
            await self._point_at(id)
            if action in ("new_plan", "new_subplan"):
                self.post_message(Navigate(id))

    @background
    async def action_trash(self) -> None:
        if id := await restore_from_trash(self.app, self._app_state):
            await self._point_at(id)
            self.post_message(Navigate(id))

    @background
    async def action_start_task(self) -> None:
        if (spot := self._spot) and (run := await start_task(self.app, self._app_state, spot)):
            self.app.push_screen(Runs(self._app_state, spot, run))

    def action_build(self) -> None:
        if build := self._build:
            self.app.push_screen(BuildScreen(self._app_state, *build))

    def action_runs(self) -> None:
        if self._spot:
            self.app.push_screen(Runs(self._app_state, self._spot))

    @background
    async def action_ask_council(self) -> None:
        subject = None if self.focused is self.sidebar else self.pane.subject
        if spot := self._app_state.overview.spots.get(subject.plan) if subject else self._spot:
            plan = spot.id if spot.kind == "plan" else None
            thread = subject.thread.id if subject else None
            if council := await convene(self.app, self._app_state, spot.project.id, plan, thread):
                self.app.push_screen(Councils(self._app_state, spot, council))

    def action_councils(self) -> None:
        if self._spot:
            self.app.push_screen(Councils(self._app_state, self._spot))

    @background
    async def action_new_project(self) -> None:
        async def create(name: str) -> str:
            return await self._app_state.link.write(
                lambda client: client.create_project(name=name).id
            )

        if id := await self.app.push_screen_wait(Prompt("New project", create)):
            await self._point_at(id)

    async def _point_at(self, id: str) -> None:
        await self._app_state.overview_loader.now()
        self.sidebar.point_at(id)

    @property
    def _build(self) -> tuple[str, str | None] | None:
        """The plan and the thread of the open card's build, or else the open plan if it has one."""
        if (subject := self.pane.subject) and subject.thread.is_on_build:
            return subject.plan, subject.thread.id
        threads = self.pane.reading.whole.threads if isinstance(self.pane, Review) else ()
        return (self.pane.plan, None) if any(each.build for each in threads) else None

    @property
    def _spot(self) -> Spot | None:
        """What keys act on: the row with the cursor, the open plan, or the folder's project."""
        spots = self._app_state.overview.spots
        id = self.sidebar.cursor_id if self.focused is self.sidebar else self.pane.plan
        if id and (id in spots or id == self.pane.plan):
            return spots.get(id)
        roots = (Spot(each) for each in self._app_state.overview.projects if each.id in spots)
        return max(
            roots, key=lambda root: self._app_state.project in (root.id, *root.names), default=None
        )

    def _heard(self, _: Event | None) -> None:
        self._has_missed = True

    async def _visit(self) -> None:
        wanted, self._has_missed = self._wanted, False
        if wanted.plan != self.pane.plan:
            pane: ThreadPanel = Inbox(self._app_state)
            if wanted.plan:
                pane = Review(self._app_state, await self._read(wanted.plan))
            with self.app.batch_update():
                old, self.pane = self.pane, pane
                self.set_class(bool(wanted.plan), "reading")
                await self._body.mount(pane)
                self.action_leave_tree()
                await old.remove()
            # It hears events only from now on.
            if isinstance(pane, Review) and self._has_missed:
                pane.reload_soon()
        self.action_leave_tree()
        self.sidebar.point_at(wanted.plan or WAITING)
        if wanted.thread:
            self.pane.choose(wanted.thread)
        if wanted.heading and isinstance(self.pane, Review):
            self.pane.call_after_refresh(self.pane.show_heading, wanted.heading)
        if wanted.verdict and isinstance(self.pane, Review):
            self.pane.action_sign_off(wanted.verdict)
        self._describe()

    async def _read(self, plan: str) -> OpenPlan:
        self._status.describe([StyledText("Opening…", "muted")])
        try:
            return await self._app_state.link.read(partial(OpenPlan.of, plan, None))
        finally:
            self._describe()

    def _redraw(self) -> None:
        self.sidebar.show(self._app_state.overview)
        self._describe()
        self.refresh_bindings()

    def _describe(self) -> None:
        identity = self._app_state.overview.identity
        place = [
            StyledText("Consensus", "strong"),
            label(identity.server),
            label(identity.me.display),
        ]
        if isinstance(self.pane, Review):
            plan, project = self.pane.reading.whole.plan, self.pane.reading.whole.project
            place = [
                label(project.name, "strong"),
                StyledText(f"Revision {plan.revision}"),
                standing(plan) or StyledText("Document"),
                progress(plan) or StyledText(""),
            ]
        self._status.describe(joined(place))


def _age(spot: Spot) -> float:
    return -spot.node.updated.timestamp() if spot.node and spot.node.updated else 0
