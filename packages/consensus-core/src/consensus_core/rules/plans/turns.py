"""Whose turn it is on a thread, and why.

- A contested thread waits on the Owners, the agents and whoever has replied, less the last.
- A resolved thread waits on the agents, to apply it.
- An applied thread waits on nobody.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, Self, TypeAlias

import attrs

from consensus_core.rules.access.accounts import Account
from consensus_core.rules.access.callers import Caller
from consensus_core.rules.access.roles import Roles
from consensus_core.rules.plans.threads import Thread, ThreadState
from consensus_core.rules.runs.connections import Connection
from consensus_core.rules.stamps import byline, split_byline
from consensus_core.rules.wire import SPARSE

NextStep: TypeAlias = Literal["reply", "answer", "review", "apply"]


class ThreadSummary(NamedTuple):
    """All that turns and tallies need of a thread."""

    state: ThreadState
    detached: bool
    last_speaker: str
    repliers: Sequence[str]
    settlers: Sequence[str]

    @classmethod
    def of(cls, thread: Thread) -> Self:
        """Boil a thread down."""
        speakers = [stamp.speaker for stamp in thread.stamps]
        replies = len(thread.replies)
        return cls(
            thread.state,
            thread.detached,
            last_speaker=speakers[replies - 1],
            repliers=list(dict.fromkeys(speakers[:replies])),
            settlers=list(dict.fromkeys(speakers[replies:])),
        )


@attrs.frozen(kw_only=True)
class Participant:
    """A speaker. `owner` marks the server's owner and the project's Owners; `llm` a connection."""

    name: str
    display: str
    role: Literal["owner", "user", "llm"]
    owner: bool = attrs.field(default=False, metadata=SPARSE)
    llm: str | None = attrs.field(default=None, metadata=SPARSE)


@attrs.frozen(kw_only=True)
class Tally:
    """A plan's threads by state. `contested` includes the reopened ones."""

    total: int
    contested: int
    reopened: int
    resolved: int
    applied: int
    detached: int
    waiting_on: dict[str, int]


def display(speaker: str, names: Mapping[str, str]) -> str:
    """Show a byline with its account's display name, given those by login."""
    login, service = split_byline(speaker)
    return byline(names.get(login, login), service)


def participants(
    accounts: Sequence[Account],
    roles: Roles,
    gists: Iterable[ThreadSummary],
    caller: Caller,
    connections: Iterable[Connection] = (),
) -> tuple[Participant, ...]:
    """List a plan's speakers in the order of turns. The caller counts before ever speaking."""
    names = {account.login: account.display for account in accounts}
    server_owner = [account.login for account in accounts if account.type == "owner"]
    owners = [*server_owner, *(a.login for a in accounts if a.id in roles.owners)]
    models = {byline(server_owner[0], each.name): each.id for each in connections}
    heard = [speaker for gist in gists for speaker in (*gist.repliers, *gist.settlers)]
    return tuple(
        Participant(
            name=name,
            display=display(name, names),
            role="owner" if name in server_owner else "llm" if split_byline(name)[1] else "user",
            owner=name in owners,
            llm=models.get(name),
        )
        for name in dict.fromkeys([*server_owner, *models, *owners, *heard, caller.speaker])
    )


def turn(gist: ThreadSummary, speakers: Iterable[Participant]) -> tuple[str, ...]:
    """List whom a thread waits on."""
    if gist.state == "applied":
        return ()
    if gist.state == "resolved":
        return tuple(speaker.name for speaker in speakers if speaker.role == "llm")
    return tuple(
        speaker.name
        for speaker in speakers
        if speaker.name != gist.last_speaker
        and (speaker.owner or speaker.role == "llm" or speaker.name in gist.repliers)
    )


def states_that_wait_on(caller: Caller) -> tuple[ThreadState, ...]:
    """List the states in which a thread can be this caller's turn."""
    return ("contested", "reopened", "resolved") if caller.service else ("contested", "reopened")


def why(thread: Thread, speaker: str, names: Mapping[str, str]) -> tuple[NextStep, str]:
    """Say what a thread wants of a speaker whose turn it is, and why."""
    if thread.resolved:
        return (
            "apply",
            f"{display(thread.resolved.speaker, names)} resolved it; it is not applied yet",
        )
    last = thread.replies[-1]
    who = display(last.speaker, names)
    asker, line = thread.replies[0].speaker, thread.line_anchor
    reasons: list[tuple[object, NextStep, str]] = [
        (last.change and thread.undone, "reply", "made a change that is no longer in the text"),
        (last.change and last.change.claimed, "review", "claims a change for it; accept or reply"),
        (last.change, "review", "changed the passage; accept the change or reply"),
        (last.edits, "review", "suggested wording"),
        (thread.build and last.speaker == asker, "review", "reported a build"),
        (line and last.speaker == asker, "reply", f"commented on {line and line.place}"),
        (thread.question and last.speaker == asker, "answer", "asked for an answer, not a rewrite"),
        (thread.question and speaker == asker, "review", "answered your question"),
        (thread.reopened, "reply", "replied last, and the thread is open again"),
        (len(thread.replies) == 1, "reply", "commented, and nobody has replied"),
        (True, "reply", "replied last"),
    ]
    return next((step, f"{who} {did}") for holds, step, did in reasons if holds)


def tally(gists: Sequence[ThreadSummary], speakers: Sequence[Participant]) -> Tally:
    """Count a plan's threads."""
    states = Counter(gist.state for gist in gists)
    waiting = Counter(name for gist in gists for name in turn(gist, speakers))
    return Tally(
        total=len(gists),
        contested=states["contested"] + states["reopened"],
        reopened=states["reopened"],
        resolved=states["resolved"],
        applied=states["applied"],
        detached=sum(gist.detached for gist in gists),
        waiting_on={speaker.name: waiting[speaker.name] for speaker in speakers},
    )


def state_line(counts: Tally, speaker: str) -> str:
    """Put a tally in one line for a speaker."""
    mine = counts.waiting_on[speaker]
    reopened = f", {counts.reopened} reopened" if counts.reopened else ""
    parts = [
        (mine, f"waiting on you {mine}"),
        (counts.contested, f"{counts.contested} contested{reopened}"),
        (counts.resolved, f"{counts.resolved} resolved"),
        (counts.applied, f"{counts.applied} applied"),
        (counts.detached, f"{counts.detached} detached"),
    ]
    return " · ".join(text for count, text in parts if count) or "no threads yet"


Gist = ThreadSummary  # its name in 0.1.0
