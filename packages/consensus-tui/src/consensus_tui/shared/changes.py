"""What the app and the commands say of a change, and which changes they show with a thread."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple, Self

import attrs

from consensus_core import Change, Client, SignOff, Thread, answers
from consensus_core.rules.plans import cards, offers
from consensus_core.rules.stamps import split_byline
from consensus_core.rules.text.word_diff import Words
from consensus_tui.shared.output import brief
from consensus_tui.shared.sets import with_file_threads

UNDONE = "The change that was made for it is no longer in the text."
STILL_SENT_BACK = "Another reviewer's send-back stands, so it waits for the next round."
IN_MARKUP = "In the markdown:"


class Related(NamedTuple):
    """Some changes that are shown with a thread, and why."""

    heading: str
    changes: Sequence[Change]


@attrs.frozen
class Unreviewed:
    """A plan, and what changed in it since the caller's baseline. `at` is when it last did."""

    whole: answers.WholePlan
    diff: answers.Diff
    at: datetime | None = None

    @classmethod
    def of(cls, whole: answers.WholePlan, client: Client) -> Self:
        """Ask the server for the changes up to the revision that was read.

        A set is given its files' threads too, since its changes include theirs.
        """
        whole = with_file_threads(whole, client)
        diff = client.unreviewed(id=whole.id, to=whole.revision)
        revisions = client.list_revisions(id=whole.id).revisions if diff.changes else ()
        return cls(whole, diff, next((r.at for r in revisions if r.revision == diff.to), None))

    @property
    def flagged(self) -> list[Change]:
        """The changes that the caller has yet to read: those unasked, and those only claimed."""
        return [change for change in self.diff.changes if change.unasked]

    @property
    def linkable(self) -> list[Change]:
        """The changes that can be linked to the plan's own threads."""
        return [change for change in self.diff.changes if change.is_linkable and not change.file]

    def related(self, thread: Thread) -> list[Related]:
        """List the changes that bear on a thread, apart from those that its posts show."""
        shown = [*cards.posted(thread), *(link.shown for link in thread.links)]
        own, beside = cards.related(thread, self.diff.changes, shown)
        candidates = self.linkable if self._lacks_change(thread) else []
        spare = [change for change in candidates if change.unasked and not change.threads]
        found = {
            "Changed with this thread": own,
            "Changed beside this passage": beside,
            "Is one of these for this thread?": spare,
        }
        return [Related(heading, changes) for heading, changes in found.items() if changes]

    def _lacks_change(self, thread: Thread) -> bool:
        is_request = not (thread.anchor or thread.question or thread.build)
        came_first = self.at is not None and thread.created <= self.at
        is_met = thread.state == "applied" or offers.made_change(thread)
        return is_request and came_first and not is_met


def place(change: Change) -> str:
    """Say where a change is, and of what kind."""
    lines = change.new_lines or change.old_lines
    where = "Whole file" if change.is_whole_file else f"Line {lines.first if lines else 1}"
    where = f"Picture {change.picture.path}" if change.picture else where
    in_file = f"{change.path}: " if change.path else ""
    return f"{in_file}{where}, {change.kind}"


def cause(change: Change, whole: answers.WholePlan) -> str:
    """Say who asked for a change, in words that can follow a comma."""
    comments = {each.id: brief(each.replies[0].text) or "a suggestion" for each in whole.threads}
    threads = " and ".join(f"“{comments.get(each, 'a deleted thread')}”" for each in change.threads)
    if change.standing == "progress":
        return "progress on a task"
    if change.standing == "own":
        return "your own edit"
    if change.standing == "asked":
        return f"for {threads}{', as a reviewer linked it' * change.linked}"
    if change.standing == "claimed":
        names = {each.name: each.display for each in whole.participants}
        others = [each for each in change.by if each != whole.me.speaker] or change.by
        writers = [split_byline(each)[1] or names.get(each, each) for each in others]
        return f"{' and '.join(writers)} {'say' if writers[1:] else 'says'} this is for {threads}"
    along = ", and undoes an earlier change" * change.undoes
    along += f", made along with {threads}" if threads else ""
    return f"not asked for{along}{', away from its passage' * change.elsewhere}"


def judged(verdict: SignOff) -> str:
    """Say what a verdict's giver did, as in "sent back revision 2"."""
    did = "approved" if verdict.verdict == "approve" else "sent back"
    return f"{did} revision {verdict.revision}"


def tally(changes: Sequence[Change]) -> str:
    """Count the flagged changes, as in "2 unasked, 1 claimed"."""
    counts = {name: sum(c.standing == name for c in changes) for name in ("unasked", "claimed")}
    return ", ".join(f"{count} {name}" for name, count in counts.items() if count)


def links_by_hand(thread: Thread) -> list[answers.ChangeLink]:
    """List a thread's links and unlinks, but not the links that accepting a claim made."""
    replied = [reply.change.words for reply in thread.replies if reply.change]
    found: list[answers.ChangeLink] = []
    for link in thread.links:
        # A change that several revisions made has a link for each of them.
        repeats = found and (found[-1].kind, found[-1].shown) == (link.kind, link.shown)
        if link.kind != "claim" and not repeats and (found or link.shown not in replied):
            found.append(link)
    return found


def applied_words(thread: Thread, applied: answers.Applied) -> tuple[Words, ...]:
    """Give what an apply changed, unless it only accepted a change that a reply shows."""
    changes = (reply.change for reply in thread.replies if reply.change)
    is_shown = any((c.revision, c.words) == (applied.revision, applied.shown) for c in changes)
    return () if is_shown else applied.shown
