"""Reading a build, kept live."""

from functools import partial

from textual.app import ComposeResult
from textual.screen import Screen

from consensus_core import Client, Event, Forbidden, NotFound, ThreadView, answers
from consensus_tui.app.drafts import Draft
from consensus_tui.app.screens.picker import Choice, Picker
from consensus_tui.app.state import AppState, Reloader, background, complain, keys
from consensus_tui.app.widgets.build_view import BuildView
from consensus_tui.app.widgets.composer import Composer
from consensus_tui.app.widgets.footer import Footer
from consensus_tui.app.widgets.status import Status
from consensus_tui.render.builds import BuildLayout
from consensus_tui.render.code_rows import RowSubject
from consensus_tui.render.phrases import counted, local_time
from consensus_tui.render.styled_text import StyledText, joined, label


class BuildReader(Screen[None]):
    """Opens the build of a log or a line `thread`, or else the plan's latest."""

    BINDINGS = keys(
        {
            "n": ("next", "Next: flag, thread or draft"),
            "right_square_bracket": ("turn(1)", "File: the next one"),
        },
        {
            "left_square_bracket": ("turn(-1)", "Previous file"),
            "enter": ("follow", "Go to the flag's file"),
        },
        at_once=True,
    ) + keys(
        {"escape,b": ("dismiss", "Back")},
        {"f": ("choose_file", "Go to a file"), "h": ("choose_round", "Show another round")},
    )
    AUTO_FOCUS = "BuildView"

    def __init__(self, app_state: AppState, plan: str, thread: str | None = None) -> None:
        super().__init__()
        self.app_state, self.plan, self._opened_on = app_state, plan, thread
        self.built: answers.BuildReview | None = None
        self.view, self._status = BuildView(), Status(app_state)
        self.composer = Composer(app_state, self._posted, self.redraw)
        self.loader = Reloader(self, self._load)
        # An earlier round that was asked for, and the round that the shown one is compared with.
        self._round: int | None = None
        self.since: int | None = None

    @property
    def is_latest(self) -> bool:
        """Whether the round on show is the build's last."""
        return bool(self.built and all(x.number <= self.built.round for x in self.built.rounds))

    def compose(self) -> ComposeResult:
        yield self._status
        yield self.view
        yield self.composer
        yield Footer()

    def on_mount(self) -> None:
        self._status.describe([StyledText("Opening…", "muted")])
        self.app_state.changed.subscribe(self, self._heard)
        self.loader.soon()

    def offers(self, built: answers.BuildReview) -> dict[str, bool]:
        """Say which actions can be taken now. Any that is left out can."""
        subject = self.view.subject
        flagged = subject.path if isinstance(subject, answers.BuildFlag) else None
        return {
            "turn": bool(built.files),
            "choose_file": bool(built.files),
            "choose_round": len(built.rounds) > 1,
            "follow": bool(flagged) and any(flagged == file.path for file in built.files),
        }

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:  # noqa: ARG002
        if self.focused in self.composer.children:
            return False
        return self.offers(self.built).get(action, True) if self.built else action == "dismiss"

    def redraw(self) -> None:
        if (built := self.built) is None:
            return
        drafts = self.app_state.drafts
        draft = None if self.composer.draft else drafts.find("line", self.plan)
        unposted = (draft.line, draft.text) if draft and draft.line else None
        has_draft = partial(drafts.has, "reply", self.plan)
        self.view.show(BuildLayout(built, self.app_state.overview.who, has_draft, unposted).rows())
        self.view.border_title = (
            f"Round {built.round} of {len(built.rounds)}" if built.rounds else "No stored diff"
        )
        self.view.border_subtitle = counted(len(built.flags), "open flag") if built.flags else ""
        state = StyledText("Accepted", "good") if built.thread.resolved else None
        place = [label(built.plan.title, "strong"), StyledText("Build"), state]
        self._status.describe(joined(place))

    def action_next(self) -> None:
        self.view.go_to_next(_needs_attention)

    def action_turn(self, step: int) -> None:
        self.view.go_to_next(lambda subject: isinstance(subject, answers.FileDiff), step)

    def action_follow(self) -> None:
        if isinstance(flag := self.view.subject, answers.BuildFlag):
            self.view.go_to(("file", flag.path))

    @background
    async def action_choose_file(self) -> None:
        files = self.built.files if self.built else ()
        choices = [Choice([label(x.path)], x.path, f"+{x.added} -{x.removed}") for x in files]
        if path := await self.app.push_screen_wait(Picker("Go to a file", choices)):
            self.view.go_to(("file", path))

    @background
    async def action_choose_round(self) -> None:
        rounds = self.built.rounds if self.built else ()
        choices = [
            Choice([StyledText(f"Round {x.number}")], x.number, local_time(x.at))
            for x in reversed(rounds)
        ]
        if number := await self.app.push_screen_wait(Picker("Show a round", choices)):
            self._round, self.since = None if number == rounds[-1].number else number, None
            await self.loader.now()

    def _heard(self, event: Event | None) -> None:
        if event is None or (event.plan == self.plan and not event.progress):
            self.loader.soon()

    async def _posted(self, _: Draft, thread: str) -> None:
        subject = self.view.subject
        await self.loader.now()
        if self.view.subject == subject and not self.composer.draft:
            self.view.go_to(thread)

    async def _load(self) -> None:
        earlier, asked = self.built, (self._round, self.since)
        log = earlier.id if earlier else self._opened_on
        read = partial(Client.read_build, id=self.plan, thread=log, round=self._round)
        try:
            built = await self.app_state.link.read(partial(read, since=self.since))
        except (NotFound, Forbidden) as refusal:
            complain(self, refusal)
            if self.is_active:
                self.dismiss()
            return
        if asked != (self._round, self.since):
            return  # whoever changed them is loading again
        if earlier and self.since and built.round > earlier.round:
            self.since = None
            await self._load()
            return
        # Posting counts as reviewing, but what is new in a round stays on show until it is marked.
        self.built, self.since = built, built.since
        self.redraw()
        if earlier is None and self._opened_on != built.id and self._opened_on:
            self.call_after_refresh(self.view.go_to, self._opened_on)
        elif earlier and len(built.rounds) > len(earlier.rounds):
            self.notify(f"Round {len(built.rounds)} has arrived.")


def _needs_attention(subject: RowSubject) -> bool:
    if isinstance(subject, ThreadView):
        return subject.state != "applied"
    return isinstance(subject, answers.BuildFlag | answers.LineAnchor)
