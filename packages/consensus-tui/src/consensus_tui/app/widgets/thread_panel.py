"""Working through threads, which is the same in a plan and in what waits on you."""

import time
from abc import abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from textual.containers import Vertical

from consensus_core import Client, Conflict, ThreadView
from consensus_core.rules.plans import offers as on_offer
from consensus_tui.app.drafts import Draft
from consensus_tui.app.screens.linking import choose_and_link, linkable
from consensus_tui.app.state import AppState, Navigate, background, keys
from consensus_tui.app.widgets.cards import Cards
from consensus_tui.app.widgets.composer import Composer
from consensus_tui.render.threads import Made, ThreadCard
from consensus_tui.shared.changes import Unreviewed

_ACCEPTS = ("accept_change", "accept_wording", "accept_as_is", "leave_wording")

_DOUBLED_KEY_SECONDS = 0.5


class Subject(NamedTuple):
    """A thread as it is shown, with the ids of its plan and its project."""

    thread: ThreadView
    plan: str
    project: str


class ThreadPanel(Vertical):
    """Cards of threads, and a composer. After each action, the next that waits on you opens.

    `plan` is the id of their plan, if they are all of one.
    """

    THREAD_ACTIONS = ("reply", "resolve", "link", "unlink", *_ACCEPTS)
    # What `a` does depends on the thread, so it has a binding for each case.
    BINDINGS = [  # noqa: RUF012
        *keys(
            {
                "r": ("reply", "Reply"),
                "e": ("resolve", "Resolve: agree to the last reply"),
                "a": ("accept_change", "Accept change: close the thread with the change made"),
            },
            at_once=True,
        ),
        *keys({"a": ("accept_wording", "Apply wording: make the suggested edit")}, at_once=True),
        *keys(
            {
                "a": ("accept_as_is", "Close as is: the text does not change"),
                "U": ("leave_wording", "Close without it: leave the suggestion out"),
                "n": ("next_waiting", "Next: what waits on you"),
            },
            {
                "j": ("turn(1)", "Next thread"),
                "k": ("turn(-1)", "Previous thread"),
                "i": ("link", "Link a change to the thread"),
                "I": ("unlink", "Unlink a change from the thread"),
            },
            at_once=True,
        ),
    ]

    def __init__(self, app_state: AppState, plan: str = "") -> None:
        super().__init__()
        self.app_state, self.plan = app_state, plan
        self.cards = Cards(self.choose)
        self.composer = Composer(app_state, self._posted, self.redraw)
        self.subjects: dict[str, Subject] = {}
        # By a thread's id and how many applies it had.
        self._made: dict[tuple[str, int], Made] = {}
        self._is_settling, self._ready_at = False, 0.0

    @property
    def subject(self) -> Subject | None:
        """The thread of the open card."""
        return self.subjects.get(self.cards.open or "")

    @property
    def pick(self) -> str | None:
        """The words that are picked, if there is a text to pick them in."""
        return None

    @property
    def is_writable(self) -> bool:
        """Whether anything here can be changed, by anyone."""
        return True

    @abstractmethod
    async def reload(self) -> None:
        """Read again what is shown, and show it."""

    @abstractmethod
    def redraw(self) -> None:
        """Show what was read."""

    @abstractmethod
    def unreviewed(self, plan: str) -> Unreviewed | None:
        """Give a plan's changes since the baseline, if they have been read."""

    @abstractmethod
    async def compare(self) -> None:
        """Read those changes again, and show them."""

    def offers(self) -> dict[str, bool]:
        """Say which actions can be taken now. Any that is left out can."""
        overview, subject = self.app_state.overview, self.subject
        offers = {"next_waiting": overview.count > 0, "turn": bool(self.cards.following())}
        if not (subject and self.is_writable):
            return offers | dict.fromkeys(self.THREAD_ACTIONS, False)
        thread = subject.thread
        settles = (
            overview.abilities.can_resolve(subject.project, thread) and thread.state != "applied"
        )
        is_answered = thread.question and len(thread.replies) > 1
        change, post = on_offer.made_change(thread), on_offer.suggestion(thread)
        is_over = bool(is_answered or thread.resolved or thread.undone)
        return offers | {
            "reply": overview.can("reply", subject.project),
            "resolve": settles and not thread.resolved,
            "accept_change": settles and change is not None,
            "accept_wording": settles and post is not None,
            "leave_wording": settles and post is not None,
            "accept_as_is": settles and is_over and not (change or post),
            "link": self._may_link(subject, linked=True),
            "unlink": self._may_link(subject, linked=False),
        }

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:  # noqa: ARG002
        is_typing = self.screen.focused in self.composer.children
        return not is_typing and self.offers().get(action, True)

    def card(self, subject: Subject, plan: str = "", why: str = "") -> ThreadCard:
        thread = subject.thread
        return ThreadCard(
            thread=thread,
            who=self.app_state.overview.who,
            made=self._made.get((thread.id, len(thread.applies)), {}),
            has_draft=self.app_state.drafts.has("reply", subject.plan, thread.id),
            unreviewed=self.unreviewed(subject.plan),
            may_link=self.is_writable and self._may_link(subject, linked=True),
            plan=plan,
            why=why,
        )

    def choose(self, key: str | None) -> None:
        """Open a card, or none."""
        self.cards.unfold(key)
        self.cards_changed()

    def cards_changed(self) -> None:
        self.refresh_bindings()
        thread = self.subject.thread if self.subject else None
        lacks_wording = thread and not all(each.shown for each in thread.applies)
        if thread and lacks_wording and (thread.id, len(thread.applies)) not in self._made:
            self._fetch_made(self.subjects[thread.id])

    def land(self, order: Sequence[str]) -> bool:
        """Open the first of some cards that waits on you, and tell whether there was one."""
        shown = set(self.cards.following())
        key = next((key for key in order if key in shown and self._waits(key)), None)
        if key:
            self.choose(key)
        return key is not None

    def action_turn(self, step: int) -> None:
        self.choose(next(iter(self.cards.following(step)), None))

    def action_next_waiting(self) -> None:
        """Go to the next thread that waits here, and with none, to whatever waits elsewhere."""
        if self.land(self.cards.following()):
            return
        inbox = self.app_state.overview.inbox
        visits = [Navigate(each.plan.id, each.thread.id) for each in inbox.waiting]
        visits += [Navigate(each.plan.id) for each in inbox.reviews if each.plan.id != self.plan]
        visits += [Navigate(each.plan.id) for each in inbox.sent_back if each.plan.id != self.plan]
        visits += [Navigate()] * bool(inbox.approvals)
        if visits:
            self.post_message(visits[0])
        elif any(each.plan.id == self.plan for each in inbox.sent_back):
            self.notify("Only your next round of this plan is awaited.", timeout=3)
        else:
            self.notify("Only your verdict on this plan is awaited.", timeout=3)

    def action_reply(self) -> None:
        if self.subject:
            (thread, plan, project), overview = self.subject, self.app_state.overview
            does = "Reopen, with a reply" if thread.resolved else "Reply"
            self.composer.open(
                self.composer.current("reply", plan, thread.id),
                f"{does} to {overview.who(thread.replies[-1])}",
                may_resolve=overview.abilities.can_resolve(project, thread),
            )

    def action_resolve(self) -> None:
        self._agree("resolve")

    def action_accept_change(self) -> None:
        self._agree("accept")

    action_accept_wording = action_accept_change

    def action_accept_as_is(self) -> None:
        self._agree("accept", unchanged=True)

    action_leave_wording = action_accept_as_is

    def action_link(self) -> None:
        self._link(linked=True)

    def action_unlink(self) -> None:
        self._link(linked=False)

    def _may_link(self, subject: Subject, *, linked: bool) -> bool:
        found, abilities = self.unreviewed(subject.plan), self.app_state.overview.abilities
        return bool(
            found
            and abilities.can_judge(found.whole.plan)
            and any(linkable(found, subject.thread, linked=linked))
        )

    @background
    async def _link(self, *, linked: bool) -> None:
        if (subject := self.subject) and (found := self.unreviewed(subject.plan)):
            await choose_and_link(self.app, self.app_state, found, subject.thread, linked=linked)
            await self.reload()
            await self.compare()

    def _agree(self, operation: str, *, unchanged: bool = False) -> None:
        if not self.cards.shows_end:
            self.cards.unfold(self.cards.open)
            self.notify("This is its last word. Press again to agree to it.", timeout=3)
        # A second press must not fall on a thread that has not been drawn, or read, yet.
        elif self.subject and not self._is_settling and time.monotonic() >= self._ready_at:
            self._is_settling, self._ready_at = True, time.monotonic() + _DOUBLED_KEY_SECONDS
            self._settle(operation, self.subject, self.cards.following(), unchanged=unchanged)

    @background
    async def _settle(
        self, operation: str, subject: Subject, order: Sequence[str], *, unchanged: bool
    ) -> None:
        thread = subject.thread
        seen: dict[str, object] = {
            "Id": subject.plan,
            "Thread": thread.id,
            "LastReply": thread.replies[-1].id,
        }
        seen |= {"Unchanged": True} if unchanged else {}
        try:
            await self.app_state.link.write(lambda client: client.call(operation, seen))
            await self._move_on(thread.id, order)
        except Conflict:
            await self.reload()
            raise
        finally:
            self._is_settling = False

    async def _posted(self, draft: Draft, thread: str) -> None:
        if draft.thread:
            await self._move_on(thread, self.cards.following())
        elif await self._reload_undisturbed():
            self.choose(thread)

    async def _move_on(self, thread: str, order: Sequence[str]) -> None:
        stayed = await self._reload_undisturbed() and self.cards.open in (None, thread)
        if stayed and not self.land([*order, *self.cards.following()]):
            self.notify("Nothing else here waits on you.", timeout=2)

    async def _reload_undisturbed(self) -> bool:
        """Reload, and tell whether the user began nothing else meanwhile."""
        pick = self.pick
        await self.reload()
        return not self.composer.draft and self.pick in (None, pick)

    def _waits(self, key: str) -> bool:
        return key not in self.subjects or self.subjects[key].thread.waiting_on_me

    @background
    async def _fetch_made(self, subject: Subject) -> None:
        if not self.app_state.trouble:
            made = await self.app_state.link.read(partial(_made, subject))
            self._made[subject.thread.id, len(subject.thread.applies)] = made
            self.redraw()


def _made(subject: Subject, client: Client) -> Made:
    """Find what a thread's own applies changed. One that changed nothing made no revision."""
    return {
        each.revision: client.diff(id=subject.plan, to=each.revision).changes
        for each in client.list_revisions(id=subject.plan).revisions
        if each.thread == subject.thread.id
    }
