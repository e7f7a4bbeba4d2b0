"""What the page shows of a set: its files, with their threads and their unreviewed changes."""

from functools import lru_cache
from typing import NamedTuple, Self

import attrs

from consensus_core import Change, ThreadView, answers
from consensus_core.rules.plans import rounds
from consensus_core.rules.plans.remaining import Remaining
from consensus_web.page import review
from consensus_web.page.frame import Frame


class ShownFile(NamedTuple):
    """A file of a set, and its threads that stand in the way of an approval."""

    listed: answers.ListedFile
    open: list[ThreadView]
    remaining: Remaining

    @property
    def is_new(self) -> bool:
        """Whether the reader has reviewed none of it."""
        return self.listed.from_ is None and not self.listed.removed

    @property
    def flagged(self) -> list[Change]:
        """The changes that nobody asked for, or that are only claimed."""
        return [change for change in self.listed.changes if change.unasked]


class ShownSet(NamedTuple):
    """A set and its files. A removed file is listed only while it has open threads."""

    listing: answers.WholeSet
    files: list[ShownFile]

    @classmethod
    def of(cls, frame: Frame, whole: answers.WholePlan) -> Self | None:
        """Read the set that a plan is, or is a file of."""
        if not (whole.set or whole.plan.files):
            return None
        lead = frame.client.read_plan(id=whole.set.id) if whole.set else whole
        read, files = frame.files(lead), []
        requests = tuple(review.Request.of(frame.client, each) for each in (lead, *read.values()))
        listing = attrs.evolve(_read_set(requests), plan=lead.plan)
        for each in (file for file in listing.files if file.plan.id in read):
            file = read[each.plan.id]
            unapplied = [thread for thread in file.threads if rounds.unapplied([thread])]
            if unapplied or not each.removed:
                remaining = Remaining.of(file.threads, each.changes, file.me.speaker)
                files.append(ShownFile(attrs.evolve(each, plan=file.plan), unapplied, remaining))
        return cls(listing, files)

    def next_after(self, plan_id: str) -> ShownFile | None:
        """Find the next file that has something left for the reader, coming round to the first."""
        ids = [file.listed.plan.id for file in self.files]
        place = ids.index(plan_id) if plan_id in ids else len(ids)
        others = (*self.files[place + 1 :], *self.files[:place])
        return next((file for file in others if file.remaining.total), None)

    @property
    def start(self) -> int:
        """The reader's baseline on the set."""
        return self.listing.from_

    @property
    def changes(self) -> list[Change]:
        """All that the reader has not reviewed: in the list of files, and in each file."""
        in_files = (change for file in self.files for change in file.listed.changes)
        return [*self.listing.changes, *in_files]


# Every event has each open page rendered again, and comparing every file is slow.
@lru_cache(maxsize=16)
def _read_set(requests: tuple[review.Request, ...]) -> answers.WholeSet:
    """Read a set for its changes. Its summaries may be old, so the caller replaces them."""
    return requests[0].client.read_set(id=requests[0].plan)
