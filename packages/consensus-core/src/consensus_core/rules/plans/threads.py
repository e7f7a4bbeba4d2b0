"""A thread's life, the same for people and agents.

    contested --resolve--> resolved --apply--> applied
    reopened  --resolve--> resolved
    resolved, applied --reply--> reopened

Reopening reverts nothing. The state is read off the stamps, as it is in an export, so each
stamp on a thread is later than all before it, whatever the clock says.
"""

from datetime import datetime, timedelta
from typing import Literal, Self, TypeAlias

import attrs

from consensus_core.rules.access.callers import Caller
from consensus_core.rules.access.roles import Role, Roles
from consensus_core.rules.errors import Conflict, Forbidden, Invalid
from consensus_core.rules.plans.anchors import Anchor, Found
from consensus_core.rules.plans.builds import Build, Committed, LineAnchor
from consensus_core.rules.plans.plans import Region
from consensus_core.rules.stamps import Stamp
from consensus_core.rules.text.edits import Edit
from consensus_core.rules.text.visible import Span, Visible
from consensus_core.rules.text.word_diff import Words
from consensus_core.rules.values import derived
from consensus_core.rules.wire import HIDDEN, SPARSE

ThreadState: TypeAlias = Literal["contested", "reopened", "resolved", "applied"]

_SETTLED = "this thread has been settled already; a reply would reopen it"
TICK = timedelta(milliseconds=1)
# Beside the first.
_WORDINGS_KEPT = 7


@attrs.frozen(kw_only=True)
class PassageChange:
    """What a revision changed for a thread. If it is `claimed`, only its writer says so."""

    revision: int
    revision_id: str
    words: tuple[Words, ...]
    claimed: bool = attrs.field(default=False, metadata=SPARSE)


@attrs.frozen(kw_only=True)
class ChangeLink(Stamp):
    """Ties part of a revision to a thread. An agent claims; a reviewer links or unlinks."""

    kind: Literal["claim", "link", "unlink"]
    revision: int
    revision_id: str
    regions: tuple[Region, ...]
    shown: tuple[Words, ...] = attrs.field(default=(), metadata=SPARSE)


@attrs.frozen(kw_only=True)
class PendingClaim(Stamp):
    """A claim to a change that is still to come, in its maker's next revision."""

    quote: str


@attrs.frozen(kw_only=True)
class Reply(Stamp):
    """A post on a thread. With `edits` it suggests wording; with `change` it reports some."""

    id: str
    text: str
    edits: tuple[Edit, ...] = attrs.field(default=(), metadata=SPARSE)
    # The revision whose text the edits quote.
    made_from: int | None = attrs.field(default=None, metadata=SPARSE)
    change: PassageChange | None = attrs.field(default=None, metadata=SPARSE)


@attrs.frozen(kw_only=True)
class Applied(Stamp):
    """One apply. `elsewhere` says that it also changed what the thread did not ask for."""

    revision: int | None = None
    revision_id: str | None = None
    outcome: str = ""
    elsewhere: bool = False
    # What it changed for the thread, as that reads.
    shown: tuple[Words, ...] = attrs.field(default=(), metadata=SPARSE)


@attrs.frozen
class Quoted:
    """The words first commented on. An import may not know their revision."""

    text: str
    revision: int | None = None


@attrs.frozen
class Mention:
    """A person's account id, and the id of the post that named them."""

    account: str
    reply: str


def _state(thread: "Thread") -> ThreadState:
    if thread.resolved is None:
        return "reopened" if thread.reopened else "contested"
    return "applied" if thread.applied and thread.applied.at >= thread.resolved.at else "resolved"


@attrs.frozen(kw_only=True)
class Thread:
    """A discussion of a passage, or with no anchor, of the whole plan."""

    id: str
    anchor: Anchor | None = None
    found: Found | None = None
    quoted: Quoted | None = None
    question: bool = False
    created: datetime
    replies: tuple[Reply, ...]
    reopened: bool = False
    resolved: Stamp | None = None
    applies: tuple[Applied, ...] = ()
    # The revision of the last submission that left this thread's passage as it was.
    untouched: int | None = attrs.field(default=None, metadata=SPARSE)
    # Whether the last change that was made for it is no longer in the text.
    undone: bool = attrs.field(default=False, metadata=SPARSE)
    links: tuple[ChangeLink, ...] = attrs.field(default=(), metadata=SPARSE)
    claims: tuple[PendingClaim, ...] = attrs.field(default=(), metadata=HIDDEN, repr=False)
    # An agent's last move of the thread to other words.
    moved: Stamp | None = attrs.field(default=None, metadata=HIDDEN, repr=False)
    # The people who were named with @login, and have not replied since.
    mentions: tuple[Mention, ...] = attrs.field(default=(), metadata=HIDDEN, repr=False)
    # The wordings that its passage has had before, to which it returns if they come back.
    former: tuple[Anchor, ...] = attrs.field(default=(), metadata=HIDDEN, repr=False, eq=False)
    build: Build | None = attrs.field(default=None, metadata=SPARSE)
    git: Committed | None = attrs.field(default=None, metadata=SPARSE)
    line_anchor: LineAnchor | None = attrs.field(default=None, metadata=SPARSE)
    detached: bool = derived(lambda self: self.anchor is not None and self.found is None)
    status: Literal["contested", "resolved"] = derived(
        lambda self: "resolved" if self.resolved else "contested"
    )
    applied: Applied | None = derived(lambda self: self.applies[-1] if self.applies else None)
    state: ThreadState = derived(_state)

    @property
    def span(self) -> Span | None:
        """Where the passage stands in the visible text, if it does."""
        return self.found.span if self.found else None

    @property
    def is_on_build(self) -> bool:
        """Whether it is a build log or on a line of one, and so not about the plan's text."""
        return bool(self.build or self.line_anchor)

    @property
    def stamps(self) -> tuple[Stamp, ...]:
        """Every reply, resolve and apply."""
        return (*self.replies, *([self.resolved] if self.resolved else []), *self.applies)

    @property
    def words(self) -> str:
        """All that was said on the thread, for a search to look through."""
        return "\n".join([*(r.text for r in self.replies), *(a.outcome for a in self.applies)])

    def moved_to(self, document: Visible, span: Span | None) -> Self:
        """Put the thread on a passage; or detach it, keeping its last words."""
        if span is None:
            return attrs.evolve(self, found=None)
        anchor, former = Anchor.at(document, span), self.former
        if self.anchor and self.anchor.text != anchor.text:
            former = (*(each for each in former if each.text != anchor.text), self.anchor)
            former = former[:1] + former[1:][-_WORDINGS_KEPT:]
        return attrs.evolve(self, anchor=anchor, found=Found.at(document, span), former=former)


def check_opening(caller: Caller, *, asks: bool, suggests: bool, anchored: bool) -> None:
    """Refuse a kind of thread that cannot be, or that is not this caller's to open."""
    if asks and suggests:
        raise Invalid(
            "a Question asks for no rewrite, so it cannot have Edits",
            plain="a question cannot suggest new wording",
        )
    if not anchored and caller.grant and caller.grant.only_comments:
        raise Invalid("this run opens threads on passages only; quote some words in Anchor")


def start(thread_id: str, comment: Reply, *, question: bool = False) -> Thread:
    """Open a thread on the whole plan."""
    return Thread(id=thread_id, created=comment.at, replies=(comment,), question=question)


def start_on(thread: Thread, document: Visible, span: Span, revision: int) -> Thread:
    """Give a new thread its passage."""
    quoted = Quoted(document.text[span.start : span.end], revision)
    return attrs.evolve(thread.moved_to(document, span), quoted=quoted)


def reanchor(
    thread: Thread, document: Visible, span: Span, caller: Caller, now: datetime
) -> Thread:
    """Move a thread by hand. If an agent takes it outside its passage, that is recorded."""
    was, moved = thread.span, None if caller.is_person else thread.moved
    if not (caller.is_person or (was and was.start <= span.start and span.end <= was.end)):
        moved = caller.stamp(_after(thread, now))
    return attrs.evolve(thread.moved_to(document, span), moved=moved)


def reply(thread: Thread, post: Reply) -> Thread:
    """Add a reply, which reopens a settled thread."""
    return attrs.evolve(
        thread if post.service else without_mention(thread, post.account),
        replies=(*thread.replies, attrs.evolve(post, at=_after(thread, post.at))),
        reopened=thread.reopened or thread.resolved is not None,
        resolved=None,
        untouched=None,
        undone=thread.undone and post.change is None,
    )


def without_mention(thread: Thread, account: str | None) -> Thread:
    """Take a thread out of the inbox of a person whom it mentions."""
    return attrs.evolve(thread, mentions=tuple(m for m in thread.mentions if m.account != account))


def may_resolve(thread: Thread, caller: Caller, roles: Roles) -> bool:
    """Tell whether a caller is an Owner, or the Member who started the thread."""
    return role_resolves(roles.of(caller), own=thread.replies[0].account == caller.account.id)


def role_resolves(role: Role | None, *, own: bool) -> bool:
    """Tell whether a role may resolve a thread: one that its holder started, or another."""
    return role == "Owners" or (role == "Members" and own)


def check_resolver(thread: Thread, caller: Caller, roles: Roles) -> None:
    """Refuse a caller who may not resolve a thread."""
    if caller.grant:
        raise Forbidden("a run cannot resolve a thread; post without Resolve")
    if not may_resolve(thread, caller, roles):
        raise Forbidden("only an Owner, or the Member who started a thread, may resolve it")


def check_last_reply(thread: Thread, reply_id: str | None) -> None:
    """Refuse to settle on a reply that the caller has not seen."""
    if reply_id not in (None, thread.replies[-1].id):
        raise Conflict(
            "the thread has a newer reply; read it and decide again",
            last_reply=thread.replies[-1].id,
        )


def resolve(thread: Thread, stamp: Stamp) -> Thread:
    """Accept the last reply as the thread's outcome."""
    if thread.resolved:
        raise Conflict(
            f"the thread is already {thread.state}; a reply would reopen it", plain=_SETTLED
        )
    resolved = attrs.evolve(stamp, at=_after(thread, stamp.at))
    return attrs.evolve(thread, resolved=resolved, reopened=False, mentions=())


def check_applicable(thread: Thread) -> None:
    """Refuse a thread that does not wait to be applied."""
    if thread.state == "applied":
        raise Conflict("the thread is already applied; a reply would reopen it", plain=_SETTLED)
    if thread.state != "resolved":
        raise Conflict(
            "the thread is contested; it must be resolved before it is applied",
            plain="the thread is open; resolve it first",
        )


def apply(thread: Thread, applied: Applied) -> Thread:
    """Record that a resolved thread's outcome was carried out."""
    check_applicable(thread)
    applied = attrs.evolve(applied, at=_after(thread, applied.at))
    return attrs.evolve(thread, applies=(*thread.applies, applied), untouched=None, undone=False)


def link(thread: Thread, new: ChangeLink) -> Thread:
    """Record a claim, a link or an unlink. The latest word on a change stands."""
    links = (*thread.links, attrs.evolve(new, at=_after(thread, new.at)))
    return attrs.evolve(thread, links=links, undone=thread.undone and new.kind == "unlink")


def _after(thread: Thread, now: datetime) -> datetime:
    return max(now, max(stamp.at for stamp in (*thread.stamps, *thread.links)) + TICK)
