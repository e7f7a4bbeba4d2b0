"""What changed between two revisions, and who asked for each change."""

from bisect import insort
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias

import attrs

from consensus_core.rules.plans import reversals
from consensus_core.rules.plans.anchors import Found
from consensus_core.rules.plans.attribution import adjoining, extent, sections
from consensus_core.rules.plans.pictures import PictureChange
from consensus_core.rules.plans.plans import Cause, Lines, RevisionText
from consensus_core.rules.plans.provenance import Provenance, Touch
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.text.block_diff import BlockDiff, Pair
from consensus_core.rules.text.columns import ChangedCells, changed_cells
from consensus_core.rules.text.readable import readable
from consensus_core.rules.text.sentence_diff import BlockChange, Hunk, SentenceDiff
from consensus_core.rules.text.source import Reading, Source
from consensus_core.rules.text.visible import Span
from consensus_core.rules.text.word_diff import Words, word_diff
from consensus_core.rules.wire import SPARSE

Standing: TypeAlias = Literal["asked", "claimed", "own", "progress", "unasked"]


@attrs.frozen(kw_only=True)
class Change:
    """A block that differs; or if its sentences changed for different reasons, a part of one.

    `standing` is `asked` if a thread asked for it, `claimed` if only its writer says so, `own` if
    the caller made it, `progress` if it only ticks a box after an approval, and else `unasked`.
    `unasked` is set for all that the caller has yet to read
    for themselves, which includes what is claimed. `threads` caused it, `thread` last. `elsewhere`
    means that an apply made it away from its thread's passage, and `beside` lists the threads whose
    passages it is next to. `words` compares the markdown, and `shown` the text as it reads;
    `in_markup` says that `shown` misses something. `found` is its place in the later text.
    In a set's changes, `file` and `path` name the file. `picture` is set if a picture changed,
    and `cells` if the change is within a row of a table. A change that `undoes` an earlier one is
    compared with the revision in which that last stood.
    """

    kind: Literal["added", "removed", "changed", "moved"]
    old: str
    new: str
    old_lines: Lines | None
    new_lines: Lines | None
    words: tuple[Words, ...]
    thread: str | None
    threads: tuple[str, ...]
    unasked: bool
    elsewhere: bool
    id: str = ""
    standing: Standing = "unasked"
    by: tuple[str, ...] = ()
    linked: bool = attrs.field(default=False, metadata=SPARSE)
    beside: tuple[str, ...] = attrs.field(default=(), metadata=SPARSE)
    shown: tuple[Words, ...] = ()
    in_markup: bool = attrs.field(default=False, metadata=SPARSE)
    found: Found | None = None
    file: str | None = attrs.field(default=None, metadata=SPARSE)
    path: str | None = attrs.field(default=None, metadata=SPARSE)
    picture: PictureChange | None = attrs.field(default=None, metadata=SPARSE)
    cells: ChangedCells | None = attrs.field(default=None, metadata=SPARSE)
    undoes: bool = attrs.field(default=False, metadata=SPARSE)

    @property
    def is_whole_file(self) -> bool:
        """Whether it is all of a file that came into a set, or left it."""
        return self.id.endswith("-file")

    @property
    def is_linkable(self) -> bool:
        """Whether a reviewer can link it to a thread. A picture or a whole file cannot be."""
        return not (self.picture or self.is_whole_file)


class _Reason(NamedTuple):
    standing: Standing
    threads: tuple[str, ...]
    by: tuple[str, ...]
    linked: bool
    elsewhere: bool
    moved: bool


class _Part(NamedTuple):
    """Neighbouring hunks with one reason, and the stretch of each text that is shown for them."""

    old: Span
    new: Span
    reason: _Reason
    beside: tuple[str, ...]


def changes(
    revisions: Sequence[RevisionText],
    start: int,
    end: int,
    threads: Sequence[Thread] = (),
    viewer: str | None = None,
    known: Reading | None = None,
) -> tuple[Change, ...]:
    """Compare revision `start` with `end`, given those two and all between them, in order.

    `threads` bring their claims and links. `viewer` is the account of a person who is looking.
    With any version of the text `known`, only what differs from it is parsed.
    """
    history = Provenance(revisions, threads, known)
    parts = (part for each in history.diff.changes for part in _parts(history, each, viewer))
    return tuple(_change(history.diff, part, start, end) for part in parts)


def for_review(
    revisions: Sequence[RevisionText],
    threads: Sequence[Thread],
    viewer: str | None,
    known: Reading | None = None,
) -> tuple[Change, ...]:
    """Compare the first revision with the last. An added or removed section is one change.

    If an edit or an asked change was taken back unasked, that is listed too, though the first
    revision and the last agree there.
    """
    history = Provenance(revisions, threads, known)
    start, end = revisions[0].revision, revisions[-1].revision
    parts = _by_section(history, history.diff.changes, viewer)
    found = [_change(history.diff, part, start, end) for part in parts]
    for stood, since, blocks in reversals.find(history, revisions, viewer):
        for part in _by_section(since, blocks, viewer):
            if (change := _change(since.diff, part, stood, end)).unasked:
                insort(found, attrs.evolve(change, undoes=True), key=_offset)
    return tuple(found)


def reaches_elsewhere(diff: BlockDiff, cause: Cause) -> bool:
    """Tell whether an apply changed blocks that are neither its thread's nor added beside those."""

    def is_passage(pair: Pair) -> bool:
        sides = ((diff.old, pair.old, cause.old_lines), (diff.new, pair.new, cause.new_lines))
        return any(i is not None and lines and lines.overlaps(b[i].lines) for b, i, lines in sides)

    def with_neighbours(pair: Pair) -> list[Pair]:
        if pair.old is not None or pair.new is None:
            return [pair]
        return [
            Pair(None, i) for i in range(max(pair.new - 1, 0), min(pair.new + 2, len(diff.new)))
        ]

    has_passage = bool(cause.old_lines or cause.new_lines)
    return has_passage and not all(any(map(is_passage, with_neighbours(p))) for p in diff.changed)


def _by_section(
    history: Provenance, blocks: Sequence[BlockChange], viewer: str | None
) -> Iterator[_Part]:
    for section in sections(history.diff, blocks):
        parts = [part for each in section for part in _parts(history, each, viewer)]
        if not section[1:]:
            yield from parts
            continue
        for reason, alike in groupby(parts, lambda part: part.reason):
            run = list(alike)
            old, new = extent([Hunk(part.old, part.new) for part in run])
            beside = tuple(dict.fromkeys(thread for part in run for thread in part.beside))
            yield _Part(old, new, reason, beside)


def _offset(change: Change) -> int:
    return change.found.span.start if change.found else 0


def _parts(history: Provenance, block: BlockChange, viewer: str | None) -> Iterator[_Part]:
    touches = {hunk: history.reasons(block, hunk) for hunk in block.hunks}
    runs = groupby(block.hunks, lambda hunk: _reason(hunk, touches[hunk], viewer, history))
    groups = [(reason, list(hunks)) for reason, hunks in runs]
    if groups[1:]:
        groups = [(why, run) for why, hunks in groups for run in adjoining(history.diff, hunks)]
    for reason, hunks in groups:
        old, new = extent(hunks) if groups[1:] else (block.old, block.new)
        beside = (thread for hunk in hunks for touch in touches[hunk] for thread in touch.beside)
        yield _Part(old, new, reason, tuple(dict.fromkeys(beside)) if _is_flagged(reason) else ())


def _reason(hunk: Hunk, touches: list[Touch], viewer: str | None, history: Provenance) -> _Reason:
    unread = [touch for touch in touches if not (touch.asked or touch.is_by(viewer))]
    standing: Standing = "asked" if any(touch.asked for touch in touches) else "own"
    if unread:
        standing = "claimed" if all(touch.claimed for touch in unread) else "unasked"
    if standing != "asked" and all(t.revision.may_tick for t in touches) and history.is_tick(hunk):
        standing = "progress"
    threads = (each for t in touches for each in t.asked or t.claimed or t.applied)
    return _Reason(
        standing,
        threads=tuple(reversed(dict.fromkeys(reversed([*threads])))),
        by=tuple(dict.fromkeys(touch.revision.speaker for touch in touches)),
        linked=any(touch.linked for touch in touches),
        elsewhere=any(touch.applied and not (touch.asked or touch.claimed) for touch in touches),
        moved=hunk.kind == "move",
    )


def _is_flagged(reason: _Reason) -> bool:
    return reason.standing in ("unasked", "claimed")


def _change(diff: SentenceDiff, part: _Part, start: int, end: int) -> Change:
    sides = [(diff.old, part.old), (diff.new, part.new)]
    (old, was), (new, now) = sides if start <= end else reversed(sides)
    reason = part.reason
    if reason.moved:  # any rewording is a change of its own
        before = after = new.text[slice(*now)]
        shown, in_markup = readable(new, now, new, now)
    else:
        before, after = old.text[slice(*was)], new.text[slice(*now)]
        shown, in_markup = readable(old, was, new, now)
    return Change(
        id="-".join(map(str, (*sorted((start, end)), *part.old, *part.new))),
        kind="moved"
        if reason.moved
        else "changed"
        if before and after
        else "added"
        if after
        else "removed",
        old=before,
        new=after,
        old_lines=_lines(old, was),
        new_lines=_lines(new, now),
        words=word_diff(before, after),
        thread=reason.threads[-1] if reason.threads else None,
        threads=reason.threads,
        unasked=_is_flagged(reason),
        elsewhere=reason.elsewhere,
        standing=reason.standing,
        by=reason.by,
        linked=reason.linked,
        beside=part.beside,
        shown=shown,
        in_markup=in_markup,
        found=Found.at(new.document, new.to_visible(now)),
        cells=None if reason.moved else changed_cells(old, was, new, now),
    )


def _lines(source: Source, span: Span) -> Lines | None:
    return Lines.of(source.lines(span)) if span.start < span.end else None
