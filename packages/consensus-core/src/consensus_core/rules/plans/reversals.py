"""Finds where a revision took back a person's edit, or a change that a thread asked for.

The first revision and the last agree at such a place, so comparing them shows nothing. Yet the
reviewer believes that the edit is in the text.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import attrs

from consensus_core.rules.plans.attribution import adjoining, extent
from consensus_core.rules.plans.plans import RevisionText
from consensus_core.rules.plans.provenance import Provenance, Touch
from consensus_core.rules.text.sentence_diff import BlockChange, Hunk
from consensus_core.rules.text.source import Reading
from consensus_core.rules.text.visible import Span
from consensus_core.rules.text.words import WORD

# Stands for the writer of an asked change, since even its own writer may not take that back.
_A_THREAD = ""


class _Edit(NamedTuple):
    """The words that a person put into a unit, and those that they took out."""

    writer: str
    added: frozenset[str]
    removed: frozenset[str]

    def is_undone_by(self, hunk: Hunk) -> bool:
        words = _words(hunk.new_keys)
        return bool(hunk.new_keys) and self.removed <= words and self.added.isdisjoint(words)


class _Place(NamedTuple):
    """Where something stood before it was undone. `edit` is given if a thread covers the change."""

    span: Span
    edit: _Edit | None = None


def find(
    history: Provenance, revisions: Sequence[RevisionText], viewer: str | None
) -> Iterator[tuple[int, Provenance, list[BlockChange]]]:
    """Give each revision in which something last stood, and what undid it from there to the end."""
    contrary = list(_contrary(history, viewer))
    listed = history.sources() if contrary else set()
    places: defaultdict[str, list[_Place]] = defaultdict(list)
    for hunk, touch in contrary:
        if (touch.revision.id, touch.region) not in listed:
            places[touch.revision.id].append(_Place(hunk.old))
    for hunk, touch, edit in _under_a_thread(history, viewer):
        places[touch.revision.id].append(_Place(hunk.old, edit))
    by_id, last = {each.id: each for each in revisions}, history.diff.new
    shown = [hunk.new for hunk in history.diff.hunks if hunk.new.start < hunk.new.end]
    for revision_id, found in places.items():
        # As if the revision that undid it had gone straight to the last text.
        undoing = attrs.evolve(by_id[revision_id], text=last.text, causes=(), thread=None)
        before = by_id[undoing.parent or ""]
        since = Provenance([before, undoing], (), Reading(last.text, last.document))
        blocks = list(_at(since, found, shown))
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


def _under_a_thread(history: Provenance, viewer: str | None) -> Iterator[tuple[Hunk, Touch, _Edit]]:
    """Find the asked changes that also put back the very words that a person had changed."""
    edits: dict[str, _Edit] = {}
    for hunk, touch in history.steps:
        writer = touch.revision.speaker
        for edit in filter(None, map(edits.get, hunk.old_keys)):
            is_read = touch.linked or touch.is_by(viewer) or edit.writer == writer
            if touch.asked and not is_read and edit.is_undone_by(hunk):
                yield hunk, touch, edit
        if hunk.old_keys and not touch.revision.service:
            old, new = _words(hunk.old_keys), _words(hunk.new_keys)
            edits |= dict.fromkeys(
                hunk.new_keys * (old != new), _Edit(writer, new - old, old - new)
            )


def _words(keys: Sequence[str]) -> frozenset[str]:
    return frozenset(word for key in keys for word in WORD.findall(key))


def _at(history: Provenance, places: list[_Place], shown: list[Span]) -> Iterator[BlockChange]:
    """Cut the changes down to some places in the old text, leaving out what is shown already."""
    wanted = {
        hunk
        for span, edit in places
        for block in history.diff.changes_at(span)
        for hunk in block.hunks
        if hunk.old.start <= span.end and span.start <= hunk.old.end
        if (edit.is_undone_by(hunk) if edit else not any(map(hunk.new.overlaps, shown)))
    }
    for block in history.diff.changes:
        for run in adjoining(history.diff, [hunk for hunk in block.hunks if hunk in wanted]):
            is_whole = len(run) == len(block.hunks)
            yield block if is_whole else BlockChange(block.pair, *extent(run), tuple(run))
