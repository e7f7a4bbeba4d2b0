"""What is new in an inbox. The page, the terminal and webhooks all go by this one rule.

Something is new if it waits now, did not wait at the last look, and began to wait through what
somebody else has done since. An import, a restore or a new role only brings old things into view.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Literal, NamedTuple, TypeAlias

import attrs

from consensus_core.rules.events import Event
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.plans.views import ProjectRef
from consensus_core.rules.values import recast

NoticeKind: TypeAlias = Literal["review", "sent_back", "thread", "mention", "approval"]

_POSTS = ("thread", "reply", "reopened")
# The kinds of event that can make each kind of thing wait.
_CAUSES: dict[NoticeKind, tuple[str, ...]] = {
    "review": ("submitted", "text"),
    "sent_back": ("signed-off",),
    "thread": _POSTS,
    "mention": _POSTS,
    "approval": ("approval",),
}


class Subject(NamedTuple):
    """What an event is about: a plan, a plan's thread, or a board."""

    holder: str | None
    thread: str | None = None


@attrs.frozen(kw_only=True)
class Entry:
    """Something that waits because of the speaker `by`. It keeps its `key` while it waits."""

    kind: NoticeKind
    key: str
    subject: Subject
    by: str
    title: str
    why: str
    path: str
    project: ProjectRef


@attrs.frozen(kw_only=True)
class Notice:
    """Something that has started to wait. `path` is its page, and `id` is the same for all."""

    id: str
    kind: NoticeKind
    title: str
    why: str
    path: str
    project: ProjectRef


@attrs.frozen(kw_only=True)
class Notices:
    """What is `new`. Send `cursor` as After and `known` as Known to hear what comes next."""

    new: tuple[Notice, ...]
    cursor: str
    known: tuple[str, ...]


def since(
    known: Collection[str], recent: Sequence[Event], entries: Iterable[Entry], me: str, cursor: str
) -> Notices:
    """Pick what is new for the speaker `me`, given the last look's keys and the events since."""
    first = {(e.kind, Subject(e.plan or e.board, e.thread)): e.position for e in reversed(recent)}
    theirs, new = [each for each in entries if each.by != me], []
    for each in theirs:
        causes = [at for kind in _CAUSES[each.kind] if (at := first.get((kind, each.subject)))]
        if causes and each.key not in known:
            new.append(recast(each, Notice, id=f"{each.kind} {each.path} {max(causes)}"))
    return Notices(new=tuple(new), cursor=cursor, known=tuple(each.key for each in theirs))


def turn_key(thread: Thread, me: str) -> str:
    """Name one turn on a thread. Further posts by others belong to the same turn."""
    return f"{thread.id} {sum(each.speaker == me for each in thread.replies)}"
