"""What a project has decided."""

from datetime import datetime

import attrs

from consensus_core.rules.plans import offers
from consensus_core.rules.plans.threads import Thread, ThreadState
from consensus_core.rules.plans.views import PlanRef
from consensus_core.rules.text.word_diff import Words
from consensus_core.rules.wire import SPARSE


@attrs.frozen(kw_only=True)
class Decision:
    """A settled thread: the words and comment that began it, the reply agreed to, what was done.

    `wording` is the text that was agreed, as it reads, and `shown` is how it differs from the old.
    `undone` says that a later revision took that wording out again.
    """

    plan: PlanRef
    thread: str
    state: ThreadState
    quote: str | None
    comment: str
    agreed: str
    outcome: str | None
    by: str
    at: datetime
    wording: str | None = None
    shown: tuple[Words, ...] = attrs.field(default=(), metadata=SPARSE)
    undone: bool = attrs.field(default=False, metadata=SPARSE)


def agreed_change(thread: Thread) -> tuple[Words, ...]:
    """Give the change that a settled thread agreed to, made or not. Many agree to none."""
    if thread.state != "applied":
        change, post = offers.made_change(thread), offers.suggestion(thread)
        return change.words if change else offers.wording(post) if post else ()
    applied = thread.applies[-1]
    if applied.shown:
        return applied.shown
    # 0.1.0 kept no wording with an apply, but an accepted one is in the reply that it accepted.
    last = thread.replies[-1]
    if last.change and last.change.revision_id == applied.revision_id:
        return last.change.words
    return offers.wording(last) if applied.outcome == offers.ACCEPTED_WORDING else ()
