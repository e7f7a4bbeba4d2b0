"""Follows each changed sentence through a line of revisions, to find who changed it and why."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from consensus_core.rules.plans import ticks
from consensus_core.rules.plans.plans import Cause, Lines, Region, Revision, RevisionText
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.text.sentence_diff import BlockChange, Hunk, SentenceDiff
from consensus_core.rules.text.source import Reading, Source
from consensus_core.rules.text.visible import Span
from consensus_core.rules.values import remembered

# A unit is known by its block and its words. A block is known by its index in the first text, or
# else by where it was added.
_Name: TypeAlias = tuple[Hashable, str]


class Touch(NamedTuple):
    """One revision's change to a unit, and the threads that it bears on.

    The `applied` thread is the one whose apply made a change that no thread asked for.
    """

    revision: Revision
    region: Region | None = None
    asked: tuple[str, ...] = ()
    linked: tuple[str, ...] = ()
    claimed: tuple[str, ...] = ()
    beside: tuple[str, ...] = ()
    applied: tuple[str, ...] = ()

    def is_by(self, account: str | None) -> bool:
        """Tell whether a person made it themselves, and not through an agent."""
        return (
            account is not None and self.revision.account == account and not self.revision.service
        )


class Provenance:
    """What touched each hunk between the first and the last of some revisions.

    If there are revisions between those two, `steps` has every hunk of each, oldest first.
    """

    def __init__(
        self,
        revisions: Sequence[RevisionText],
        threads: Sequence[Thread],
        known: Reading | None = None,
    ) -> None:
        self._revisions, self._threads = revisions, threads
        self._last = Source.read(revisions[-1].text, known)
        self.diff = SentenceDiff(self._last.revised(revisions[0].text), self._last)
        self._blocks: dict[int, Hashable] = {i: i for i in range(len(self.diff.blocks.old))}
        self._origins: dict[_Name, set[_Name]] = {}
        self._of_old: defaultdict[_Name, list[Touch]] = defaultdict(list)
        self._of_new: defaultdict[_Name, list[Touch]] = defaultdict(list)
        self._direct: dict[Hunk, Touch] = {}
        self._reasons: dict[Hashable, list[Touch]] = {}
        self.steps: list[tuple[Hunk, Touch]] = []
        line = _descent(revisions)
        old = self.diff.old
        for _, revision in pairwise(line):
            new = self._last if revision is line[-1] else old.revised(revision.text)
            self._follow(self.diff if len(line) == 2 else SentenceDiff(old, new), revision)  # noqa: PLR2004
            old = new

    def touches(self, change: BlockChange, hunk: Hunk) -> list[Touch]:
        """List what made a hunk, oldest first. If that is not known, any revision may have."""
        if hunk in self._direct:
            return [self._direct[hunk]]
        old, new = change.pair
        found = [
            *(t for name in _names(old, hunk, hunk.old_keys) for t in self._of_old.get(name, ())),
            *(
                touch
                for name in _names(
                    None if new is None else self._blocks.get(new), hunk, hunk.new_keys
                )
                for touch in self._of_new.get(name, ())
            ),
        ]
        distinct = {(touch.revision.revision, touch.region): touch for touch in found}
        ordered = sorted(distinct.values(), key=lambda touch: touch.revision.revision)
        # A restore sets the words to what a person chose, whatever was done to them before.
        restored = [index for index, touch in enumerate(ordered) if touch.revision.restores]
        return ordered[max(restored, default=0) :] or [*map(Touch, self._revisions[1:])]

    def reasons(self, change: BlockChange, hunk: Hunk) -> list[Touch]:
        """List the touches that differ in more than their place. Repeats in a block share them."""
        if hunk in self._direct:
            return [self._direct[hunk]]
        alike = (change.pair, hunk.kind, hunk.old_keys, hunk.new_keys)
        if alike not in self._reasons:
            placeless = (touch._replace(region=None) for touch in self.touches(change, hunk))
            self._reasons[alike] = list(
                {(t.revision.revision, *t[1:]): t for t in placeless}.values()
            )
        return self._reasons[alike]

    def sources(self) -> set[tuple[str, Region | None]]:
        """Give the revision's id and the region of each touch that has a part in some hunk."""
        distinct = {
            (change.pair, hunk.kind, hunk.old_keys, hunk.new_keys): (change, hunk)
            for change in self.diff.changes
            for hunk in change.hunks
        }
        return {
            (t.revision.id, t.region) for each in distinct.values() for t in self.touches(*each)
        }

    def is_tick(self, hunk: Hunk) -> bool:
        """Tell whether a hunk changes only what a box holds."""
        was, now = slice(*hunk.old), slice(*hunk.new)
        differs = self.diff.old.text[was] != self.diff.new.text[now]
        return differs and self._unticked[0][was] == self._unticked[1][now]

    @remembered
    def _unticked(self) -> tuple[str, str]:
        return ticks.unticked(self.diff.old), ticks.unticked(self.diff.new)

    def _follow(self, step: SentenceDiff, revision: Revision) -> None:
        known = self._blocks
        after = {
            run.new + k: known[run.old + k] for run in step.blocks.same for k in range(run.size)
        }
        reasons = _Reasons(step, revision, self._threads)
        for change in step.changes:
            old, new = change.pair
            block = (revision.id, new) if old is None else known[old]
            if new is not None:
                after[new] = block
            touches = {hunk: reasons.touch(hunk) for hunk in change.hunks}
            if step is self.diff:
                self._direct |= touches
            else:
                self._record(block, touches)
                self.steps += touches.items()
        self._blocks = after

    def _record(self, block: Hashable, touches: dict[Hunk, Touch]) -> None:
        # All of a block's hunks are read before any is written, since one may take another's words.
        updates = []
        for hunk, touch in touches.items():
            was = _names(block, hunk, hunk.old_keys)
            origins = set().union(*(self._origins.get(name, {name}) for name in was))
            history = [*(t for name in was for t in self._of_new.get(name, ())), touch]
            updates.append((_names(block, hunk, hunk.new_keys), origins, history))
            for origin in origins:
                self._of_old[origin].append(touch)
        for names, origins, history in updates:
            if (
                names
                and {*names} == origins
                and len(history) > 1
                and all(key not in _WHOLE for _, key in names)
            ):
                # It reads as it did at first, so all that was done to it is undone.
                self._of_old[names[0]], history = [], []  # noqa: PLW2901
            for name in names:
                self._origins[name], self._of_new[name] = origins, history


_WHOLE = ("\0move", "\0spacing")


def _names(block: Hashable, hunk: Hunk, keys: tuple[str, ...]) -> list[_Name]:
    if not (hunk.old_keys or hunk.new_keys):
        keys = (_WHOLE[hunk.kind != "move"],)
    return [(block, key) for key in keys]


class _Reasons:
    """The threads that bear on each hunk of one revision."""

    def __init__(self, step: SentenceDiff, revision: Revision, threads: Sequence[Thread]) -> None:
        self._step, self._revision = step, revision
        self._hunks = {Region(*hunk.old, *hunk.new): hunk for hunk in step.hunks}
        # For each hunk, what is said of it by thread. A later word takes an earlier one's place.
        self._said: defaultdict[Hunk, dict[str, str]] = defaultdict(dict)
        if revision.thread:
            # With no passage to judge by, as on the whole plan, an apply is its writer's word.
            is_anchored = any(cause.old_lines for cause in revision.causes)
            self._note(revision.thread, "applied" if is_anchored else "claim", step.hunks)
        self._beside: set[tuple[Hunk, str]] = set()
        for cause in revision.causes:
            beside = list(self._at(cause.credit.beside if cause.credit else ()))
            self._beside.update((hunk, cause.thread) for hunk in beside)
            self._note(cause.thread, "beside", beside)
            self._note(cause.thread, "asked", self._asked_by(cause))
        for thread in threads:
            for link in (each for each in thread.links if each.revision_id == revision.id):
                self._note(thread.id, link.kind, self._at(link.regions))

    def touch(self, hunk: Hunk) -> Touch:
        """Say why a hunk was made."""
        said = self._said.get(hunk, {})

        def of(*kinds: str) -> tuple[str, ...]:
            return tuple(thread for thread, kind in said.items() if kind in kinds)

        return Touch(
            self._revision,
            Region(*hunk.old, *hunk.new),
            asked=of("asked", "link"),
            linked=of("link"),
            claimed=of("claim"),
            beside=tuple(each for each in of("beside", "unlink") if (hunk, each) in self._beside),
            applied=of("applied"),
        )

    def _note(self, thread: str, kind: str, hunks: Iterable[Hunk]) -> None:
        for said in map(self._said.__getitem__, hunks):
            if not (kind == "claim" and said.get(thread) in ("asked", "link")):
                said[thread] = kind

    def _at(self, regions: Sequence[Region]) -> Iterator[Hunk]:
        for region in regions:
            if region in self._hunks:
                yield self._hunks[region]
            else:  # another version may have cut the sentences otherwise
                yield from (each for each in self._step.hunks if region.holds(each.old, each.new))

    def _asked_by(self, cause: Cause) -> Iterator[Hunk]:
        if cause.credit:
            return self._at(cause.credit.asked)
        old, new = self._step.old, self._step.new
        return (
            hunk
            for hunk in self._step.hunks
            if _is_on(old, hunk.old, cause.old_lines) or _is_on(new, hunk.new, cause.new_lines)
        )


def _is_on(source: Source, span: Span, lines: Lines | None) -> bool:
    return bool(lines and span.start < span.end and lines.overlaps(source.lines(span)))


def _descent(revisions: Sequence[RevisionText]) -> list[RevisionText]:
    """Follow the parents from the last revision to the first; a merge puts others in between."""
    by_id = {revision.id: revision for revision in revisions}
    line = [revisions[-1]]
    while (parent := by_id.get(line[-1].parent or "")) and parent.revision < line[-1].revision:
        line.append(parent)
    return line[::-1] if line[-1] is revisions[0] else []
