"""Working through threads, which is the same in a plan and in what waits on you."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from textual.containers import Vertical

from consensus_core import Client, Conflict, ThreadView
from consensus_tui.app.desk import Desk, Visit, background, keys
from consensus_tui.app.drafts import Draft
from consensus_tui.app.typeset.threads import Made, ThreadCard
from consensus_tui.app.widgets.cards import Cards
from consensus_tui.app.widgets.composer import Composer


class Subject(NamedTuple):
    """A thread as it is shown, with the ids of its plan and its project."""

    thread: ThreadView
    plan: str
    project: str


class Triage(Vertical):
    """Cards of threads, and a composer. After each action, the next that waits on you opens.

    `plan` is the id of their plan, if they are all of one.
    """

    BINDINGS = keys(
        {
            "r": ("reply", "Reply"),
            "e": ("resolve", "Resolve: agree to the last reply"),
            "a": ("accept", "Accept: resolve the thread, and apply it too"),
            "n": ("next_waiting", "Next: what waits on you"),
        },
        {"j": ("turn(1)", "Next thread"), "k": ("turn(-1)", "Previous thread")},
        at_once=True,
    )

    def __init__(self, desk: Desk, plan: str = "") -> None:
        super().__init__()
        self.desk, self.plan = desk, plan
        self.cards = Cards(self.choose)
        self.composer = Composer(desk, self._posted, self.redraw)
        self.subjects: dict[str, Subject] = {}
        # By a thread's id and how many applies it had.
        self._made: dict[tuple[str, int], Made] = {}
        self._is_settling = False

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

    def offers(self) -> dict[str, bool]:
        """Say which actions can be taken now. Any that is left out can."""
        overview, subject = self.desk.overview, self.subject
        offers = {"next_waiting": overview.count > 0, "turn": bool(self.cards.following())}
        if not (subject and self.is_writable):
            return offers | dict.fromkeys(("reply", "resolve", "accept"), False)
        thread, last = subject.thread, subject.thread.replies[-1]
        settles = (
            overview.abilities.can_resolve(subject.project, thread) and thread.state != "applied"
        )
        is_answered = thread.question and len(thread.replies) > 1
        return offers | {
            "reply": overview.can("reply", subject.project),
            "resolve": settles and not thread.resolved,
            "accept": settles and bool(last.edits or last.change or is_answered or thread.resolved),
        }

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:  # noqa: ARG002
        is_typing = self.screen.focused in self.composer.children
        return not is_typing and self.offers().get(action, True)

    def card(self, subject: Subject, plan: str = "", why: str = "") -> ThreadCard:
        thread = subject.thread
        return ThreadCard(
            thread=thread,
            who=self.desk.overview.who,
            made=self._made.get((thread.id, len(thread.applies)), {}),
            has_draft=self.desk.drafts.find("reply", subject.plan, thread.id) is not None,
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
        if thread and thread.applies and (thread.id, len(thread.applies)) not in self._made:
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
        inbox = self.desk.overview.inbox
        visits = [Visit(each.plan.id, each.thread.id) for each in inbox.waiting]
        visits += [Visit(each.plan.id) for each in inbox.reviews if each.plan.id != self.plan]
        visits += [Visit()] * bool(inbox.approvals)
        if visits:
            self.post_message(visits[0])
        else:
            self.notify("Only your verdict on this plan is awaited.", timeout=3)

    def action_reply(self) -> None:
        if self.subject:
            (thread, plan, project), overview = self.subject, self.desk.overview
            does = "Reopen, with a reply" if thread.resolved else "Reply"
            self.composer.open(
                self.desk.drafts.resume("reply", plan, thread.id),
                f"{does} to {overview.who(thread.replies[-1])}",
                may_resolve=overview.abilities.can_resolve(project, thread),
            )

    def action_resolve(self) -> None:
        self._agree("resolve")

    def action_accept(self) -> None:
        self._agree("accept")

    def _agree(self, operation: str) -> None:
        if not self.cards.shows_end:
            self.cards.unfold(self.cards.open)
            self.notify("This is its last word. Press again to agree to it.", timeout=3)
        # A second press must not fall on a thread that has not been drawn yet.
        elif self.subject and not self._is_settling:
            self._is_settling = True
            self._settle(operation, self.subject, self.cards.following())

    @background
    async def _settle(self, operation: str, subject: Subject, order: Sequence[str]) -> None:
        thread = subject.thread
        seen = {"Id": subject.plan, "Thread": thread.id, "LastReply": thread.replies[-1].id}
        try:
            await self.desk.link.write(lambda client: client.call(operation, seen))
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
        if not self.desk.trouble:
            made = await self.desk.link.read(partial(_made, subject))
            self._made[subject.thread.id, len(subject.thread.applies)] = made
            self.redraw()


def _made(subject: Subject, client: Client) -> Made:
    """Find what a thread's own applies changed. One that changed nothing made no revision."""
    return {
        each.revision: client.diff(id=subject.plan, to=each.revision).changes
        for each in client.list_revisions(id=subject.plan).revisions
        if each.thread == subject.thread.id
    }
