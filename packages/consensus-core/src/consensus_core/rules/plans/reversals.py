"""Finds where a revision took back a person's edit, or a change that a thread asked for.

The first revision and the last agree at such a place, so comparing them shows nothing. Yet the
reviewer believes that the edit is in the text.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import attrs

from consensus_core.rules.plans.attribution import adjoining, extent
from consensus_core.rules.plans.plans import RevisionText
from consensus_core.rules.plans.provenance import Provenance, Touch
from consensus_core.rules.text.sentence_diff import BlockChange, Hunk
from consensus_core.rules.text.source import Reading
from consensus_core.rules.text.visible import Span

# Stands for the writer of an asked change, since even its own writer may not take that back.
_A_THREAD = ""


def find(
    history: Provenance, revisions: Sequence[RevisionText], viewer: str | None
) -> Iterator[tuple[int, Provenance, list[BlockChange]]]:
    """Give each revision in which something last stood, and what undid it from there to the end."""
    contrary = list(_contrary(history, viewer))
    listed = history.sources() if contrary else set()
    places: defaultdict[str, list[Span]] = defaultdict(list)
    for hunk, touch in contrary:
        if (touch.revision.id, touch.region) not in listed:
            places[touch.revision.id].append(hunk.old)
    by_id, last = {each.id: each for each in revisions}, history.diff.new
    shown = [hunk.new for hunk in history.diff.hunks if hunk.new.start < hunk.new.end]
    for revision_id, spans in places.items():
        # As if the revision that undid it had gone straight to the last text.
        undoing = attrs.evolve(by_id[revision_id], text=last.text, causes=(), thread=None)
        before = by_id[undoing.parent or ""]
        since = Provenance([before, undoing], (), Reading(last.text, last.document))
        blocks = list(_at(since, spans, shown))
        shown += [block.new for block in blocks]
        yield before.revision, since, blocks


def _contrary(history: Provenance, viewer: str | None) -> Iterator[tuple[Hunk, Touch]]:
    """Find the unasked changes to words that someone else had written or removed."""
    wanted: defaultdict[str, set[str]] = defaultdict(set)
    for hunk, touch in history.steps:
        # Of two blocks that swap, either may be the one that moved, so any move may undo another.
        keys, writer = (*hunk.old_keys, *hunk.new_keys) or (hunk.kind,), touch.revision.speaker
        is_read = touch.asked or touch.is_by(viewer)
        if not is_read and any(wanted[key] - {writer} for key in keys):
            yield hunk, touch
        for key in keys if touch.asked or not touch.revision.service else ():
            wanted[key].add(_A_THREAD if touch.asked else writer)


def _at(history: Provenance, places: list[Span], shown: list[Span]) -> Iterator[BlockChange]:
    """Cut the changes down to some places in the old text, leaving out what is shown already."""
    wanted = {
        hunk
        for place in places
        for block in history.diff.changes_at(place)
        for hunk in block.hunks
        if hunk.old.start <= place.end and place.start <= hunk.old.end
    }
    for block in history.diff.changes:
        hunks = [h for h in block.hunks if h in wanted and not any(map(h.new.overlaps, shown))]
        for run in adjoining(history.diff, hunks):
            is_whole = len(run) == len(block.hunks)
            yield block if is_whole else BlockChange(block.pair, *extent(run), tuple(run))
