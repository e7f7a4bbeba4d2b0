"""Which of a revision's changes a thread asked for.

A change is asked for if it is in a sentence, table cell or line of code that the thread is on, or
if it is the thread's suggestion. A Question asks for no change. The writer may claim any other
change for a thread, but that is only the writer's word.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby, product, starmap

import attrs

from consensus_core.rules.errors import Invalid
from consensus_core.rules.plans import offers
from consensus_core.rules.plans.plans import Region
from consensus_core.rules.plans.threads import Reply, Thread
from consensus_core.rules.stamps import split_byline
from consensus_core.rules.text import readable
from consensus_core.rules.text.edits import apply_edits
from consensus_core.rules.text.sentence_diff import BlockChange, Hunk, SentenceDiff
from consensus_core.rules.text.source import Source, Unit
from consensus_core.rules.text.visible import Span
from consensus_core.rules.text.word_diff import Words
from consensus_core.rules.text.words import WORD

# A card shows this many of the hunks next to its passage. The plan itself flags them all.
_MOST_BESIDE = 20
_FAR = 200
_HEADING = re.compile(r" {0,3}#{1,6}[ \t]")
_MARKS = re.compile(r"[\s*_`#\\]+")


@attrs.frozen
class Attribution:
    """A revision's hunks, as they bear on one thread. `inside` are those in its own sentences."""

    inside: tuple[Hunk, ...] = ()
    asked: tuple[Hunk, ...] = ()
    claimed: tuple[Hunk, ...] = ()
    beside: tuple[Hunk, ...] = ()


def attribute(diff: SentenceDiff, thread: Thread, writer: str) -> Attribution:
    """Sort out what a revision changed for a thread that waited on its writer, a byline."""
    inside: list[Hunk] = []
    near: list[Hunk] = []
    if thread.span:
        passage = diff.old.to_source(thread.span)
        inside, near = _around(diff, passage)
    is_request = is_agreed(thread, thread.replies[0], writer) and not (
        thread.question or thread.is_on_build
    )
    asked = {*inside} if is_request and not _is_moved_by_agent(thread, writer) else set()
    suggested = _suggested(diff, thread)
    if (post := offers.suggestion(thread)) and is_agreed(thread, post, writer):
        asked |= suggested
    asked |= {*_layout_for(diff, asked)}
    quotes = (claim.quote for claim in thread.claims if claim.speaker == writer)
    named = (matching(diff, quote) for quote in quotes)
    claimed = suggested.union(inside if is_request else (), *named) - asked
    beside = {*inside, *near} - asked - claimed
    return Attribution(*(tuple(sorted(each)) for each in (inside, asked, claimed, beside)))


def is_agreed(thread: Thread, post: Reply, writer: str) -> bool:
    """Tell whether a post is more than an agent's word to itself: another made or answered it."""
    is_agent = split_byline(writer)[1] is not None
    return not is_agent or any(
        each.speaker != writer and each.at >= post.at for each in thread.stamps
    )


def matching(diff: SentenceDiff, quote: str) -> list[Hunk]:
    """Find the changes that have some words. An added or removed section is taken whole."""
    wanted = _bare(quote)

    def has_it(old: Span, new: Span) -> bool:
        sides = ((diff.old, old), (diff.new, new))
        return any(
            wanted in _bare(source.text[slice(*span)]) or wanted in _bare(source.rendered(span))
            for source, span in sides
        )

    found: list[Hunk] = []
    for group in sections(diff, diff.changes) if wanted else ():
        hunks = [hunk for change in group for hunk in change.hunks]
        if has_it(*extent(hunks)):
            is_whole = None in group[0].pair
            found += [
                hunk for hunk in hunks if not is_whole and has_it(hunk.old, hunk.new)
            ] or hunks
    return found


def sections(diff: SentenceDiff, changes: Sequence[BlockChange]) -> Iterator[list[BlockChange]]:
    """Group the blocks that were added, or removed, one after another and under one heading."""
    group: list[BlockChange] = []
    for change in changes:
        if group and not _continues(diff, group[-1], change):
            yield group
            group = []
        group.append(change)
    if group:
        yield group


def extent(hunks: Sequence[Hunk]) -> tuple[Span, Span]:
    """Give the stretch of each text that some neighbouring hunks cover."""

    def cover(spans: list[Span]) -> Span:
        full = [span for span in spans if span.start < span.end] or spans[:1]
        return Span(min(span.start for span in full), max(span.end for span in full))

    return cover([hunk.old for hunk in hunks]), cover([hunk.new for hunk in hunks])


def adjoining(diff: SentenceDiff, hunks: Sequence[Hunk]) -> list[list[Hunk]]:
    """Group a block's hunks wherever no unchanged words stand between them."""
    runs: list[list[Hunk]] = []
    for hunk in hunks:
        if not (runs and _is_near(diff.old, runs[-1][-1].old, hunk.old)):
            runs.append([])
        runs[-1].append(hunk)
    return runs


def regions(hunks: Sequence[Hunk]) -> tuple[Region, ...]:
    """Note where some hunks are, to be stored."""
    return tuple(Region(*hunk.old, *hunk.new) for hunk in hunks)


def shown(diff: SentenceDiff, hunks: Sequence[Hunk]) -> tuple[Words, ...]:
    """Lay some hunks out for a thread's card. Those side by side in a block are shown as one."""
    wanted = sorted({diff.positions[hunk] for hunk in hunks if hunk.kind != "layout"})
    # Along a run of hunks with none left out, an index keeps its distance from the count.
    runs = groupby(enumerate(wanted), lambda each: (each[1].change, each[1].hunk - each[0]))
    together = ([diff.hunks[position.hunk] for _, position in run] for _, run in runs)
    spans = (extent(run) for each in together for run in adjoining(diff, each))
    return readable.stacked(*starmap(diff.in_full, spans))


def _is_moved_by_agent(thread: Thread, writer: str) -> bool:
    """Tell whether an agent writes where only an agent put the thread, with no person since."""
    moved = thread.moved
    if moved is None or not (writer == moved.speaker or split_byline(writer)[1]):
        return False
    later = (each for each in thread.stamps if each.at >= moved.at)
    return all(each.service or each.speaker == moved.speaker for each in later)


def _around(diff: SentenceDiff, passage: Span) -> tuple[list[Hunk], list[Hunk]]:
    """Find the hunks in a passage's own units, and those next to them."""
    old, blocks = diff.old, diff.blocks.old
    lines = old.lines(passage)
    first = bisect_right(blocks, lines.start, key=lambda block: block.lines.end)
    last = bisect_left(blocks, lines.end, key=lambda block: block.lines.start) - 1
    whole = old.of_lines(Span(blocks[first].lines.start, blocks[last].lines.end))
    around = diff.changes_at(Span(whole.start - _FAR, whole.end + _FAR))
    nearby = [each for each in around if _is_near(old, each.old, whole)]
    if not nearby:
        return [], []
    units = (u for i in {first, last} for u in _on(old.units(blocks[i].lines), passage))
    touched = [passage, *(unit.span for unit in units)]
    own = Span(min(span.start for span in touched), max(span.end for span in touched))
    inside, near = [], []
    for change in nearby:
        for hunk in _nearest(change.hunks, own):
            # An empty span overlaps only what stands on both sides of it.
            if hunk.kind != "move" and hunk.old.overlaps(own):
                inside.append(hunk)
            elif (
                change.old.overlaps(whole)
                or change.pair.old is None
                or _is_near(old, hunk.old, own)
            ):
                near.append(hunk)
    near.sort(key=lambda hunk: max(hunk.old.start - own.end, own.start - hunk.old.end))
    return inside, near[:_MOST_BESIDE]


def _on(units: Sequence[Unit], passage: Span) -> Sequence[Unit]:
    first = bisect_right(units, passage.start, key=lambda unit: unit.span.end)
    return units[first : bisect_left(units, passage.end, key=lambda unit: unit.span.start)]


def _nearest(hunks: Sequence[Hunk], own: Span) -> list[Hunk]:
    """Leave out those of a block's hunks that are too many places from a stretch to be shown."""
    moves = int(hunks[0].kind == "move")
    first = bisect_left(hunks, own.start, moves, key=lambda hunk: hunk.old.end)
    stop = bisect_right(hunks, own.end, moves, key=lambda hunk: hunk.old.start)
    return [*hunks[:moves], *hunks[max(first - _MOST_BESIDE, moves) : stop + _MOST_BESIDE]]


def _is_near(source: Source, one: Span, other: Span) -> bool:
    """Tell whether no word stands between two stretches."""
    start, end = min(one.end, other.end), max(one.start, other.start)
    return end - start < _FAR and not WORD.search(source.text, start, end)


def _suggested(diff: SentenceDiff, thread: Thread) -> set[Hunk]:
    """Find the hunks that are exactly what the thread suggests."""
    if post := offers.suggestion(thread):
        with suppress(Invalid):  # a suggestion that no longer fits was not made
            text = apply_edits(diff.old.text, post.edits)
            wanted = (
                diff if text == diff.new.text else SentenceDiff(diff.old, diff.old.revised(text))
            )
            known = {_effect(wanted, hunk) for hunk in wanted.hunks}
            return {hunk for hunk in diff.hunks if _effect(diff, hunk) in known}
    return set()


def _effect(diff: SentenceDiff, hunk: Hunk) -> tuple[Span, tuple[str, ...] | str]:
    return hunk.old, hunk.new_keys or diff.new.text[slice(*hunk.new)]


def _layout_for(diff: SentenceDiff, asked: set[Hunk]) -> Iterator[Hunk]:
    """Find the renumbering and padding that a change which was asked for brought with it."""
    for hunk, step in product(asked, (-1, 1)):
        index = diff.positions[hunk].hunk + step
        while (
            hunk.kind != "layout"
            and 0 <= index < len(diff.hunks)
            and diff.hunks[index].kind == "layout"
        ):
            yield diff.hunks[index]
            index += step


def _continues(diff: SentenceDiff, last: BlockChange, change: BlockChange) -> bool:
    for side, other, blocks in ((1, 0, diff.blocks.new), (0, 1, diff.blocks.old)):
        before, index = last.pair[side], change.pair[side]
        if last.pair[other] is change.pair[other] is None and before is not None:
            starts_section = index and _HEADING.match(blocks[index].text)
            return index == before + 1 and not (
                starts_section and not _HEADING.match(blocks[before].text)
            )
    return False


def _bare(text: str) -> str:
    return _MARKS.sub("", text).casefold()
