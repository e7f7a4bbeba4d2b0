"""What the event log holds: ids and kinds, never text."""

import re
from collections.abc import Collection, Sequence
from datetime import timedelta

import attrs

from consensus_core.rules.errors import Invalid
from consensus_core.rules.wire import HIDDEN, SPARSE

# Every other event is kept for good, since an inbox or a cursor may need it.
PROGRESS_LASTS = timedelta(days=1)

_CURSOR = re.compile(r"[0-9]{1,18}")


@attrs.frozen(kw_only=True)
class Event:
    """One change. A stream resumed from its `cursor` goes on with the next."""

    plan: str | None = attrs.field(default=None, metadata=SPARSE)
    project: str | None = attrs.field(default=None, metadata=SPARSE)
    settings: bool = attrs.field(default=False, metadata=SPARSE)
    kind: str
    thread: str | None = attrs.field(default=None, metadata=SPARSE)
    run: str | None = attrs.field(default=None, metadata=SPARSE)
    council: str | None = attrs.field(default=None, metadata=SPARSE)
    board: str | None = attrs.field(default=None, metadata=SPARSE)
    llm: str | None = attrs.field(default=None, metadata=SPARSE)
    status: str | None = attrs.field(default=None, metadata=SPARSE)
    # Only a transcript, a council's record or the audit has grown, which happens often.
    progress: bool = attrs.field(default=False, metadata=SPARSE)
    cursor: str = attrs.field(default="", metadata=HIDDEN)
    # The project whose readers may see the event, or the one account; or None for everyone.
    audience: str | None = attrs.field(default=None, metadata=HIDDEN, repr=False, eq=False)

    @property
    def position(self) -> int:
        """The event's place in the log."""
        return int(self.cursor)


def position(cursor: str) -> int:
    """Read a cursor as its place in the log."""
    if not _CURSOR.fullmatch(cursor):
        raise Invalid("the cursor is not one that this server gave; leave it out to start afresh")
    return int(cursor)


def with_gap_noted(batch: Sequence[Event], after: int) -> Sequence[Event]:
    """Begin the events after a position with an `expired` one, if some of them are gone."""
    is_whole = not batch or batch[-1].position - after == len(batch)
    return batch if is_whole else [Event(kind="expired", cursor=str(after)), *batch]


def reaches(
    event: Event, projects: Collection[str] | None, until_now: Collection[str] | None
) -> bool:
    """Tell whether an event is for a reader of some projects, or with None, of all.

    They also hear of the change that took a project from them.
    """
    if projects is None or event.audience is None or event.audience in projects:
        return True
    return event.kind == "project" and (until_now is None or event.audience in until_now)
