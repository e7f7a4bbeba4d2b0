"""Which sentences, table cells and lines of code changed between two texts.

It reads the source and not the rendering, so that a new link target or a hidden comment shows.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import starmap
from typing import Literal, NamedTuple

import attrs

from consensus_core.rules.text import readable
from consensus_core.rules.text.block_diff import BlockDiff, Pair, block_diff
from consensus_core.rules.text.pairing import ALIKE, likeness, pair_up, unnumbered, wording
from consensus_core.rules.text.sequences import differences, gaps
from consensus_core.rules.text.source import Source, Unit
from consensus_core.rules.text.visible import Span
from consensus_core.rules.text.word_diff import Words

# A block that stands elsewhere with this share of its words was moved and reworded.
_MOVED = 0.6
_MOST_MOVES_WEIGHED = 40_000
# A new sentence with this share of the words that its neighbour lost was split off from it.
_SPLIT = 0.6
_TABLE_RULE = re.compile(r"(?<=-)-+")


class Hunk(NamedTuple):
    """One unit, before and after. An empty span is the place of what was added or removed.

    A `move` spans a block that stands elsewhere now. `layout` changes no word: it renumbers a list
    item, or pads a table's row.
    """

    old: Span
    new: Span
    old_keys: tuple[str, ...] = ()
    new_keys: tuple[str, ...] = ()
    kind: Literal["words", "layout", "move"] = "words"


class BlockChange(NamedTuple):
    """A block that differs: its indexes, its places, and its hunks in order."""

    pair: Pair
    old: Span
    new: Span
    hunks: tuple[Hunk, ...]


class Position(NamedTuple):
    """A hunk's index among all the hunks, and the index of its change."""

    hunk: int
    change: int


@attrs.frozen
class SentenceDiff:
    """Two texts, compared."""

    old: Source
    new: Source
    _compared: dict[tuple[Span, Span], tuple[Words, ...]] = attrs.field(
        factory=dict, init=False, eq=False, repr=False
    )

    @cached_property
    def blocks(self) -> BlockDiff:
        """Both texts in blocks, and the blocks that stayed."""
        return block_diff(self.old.text, self.new.text)

    @cached_property
    def changes(self) -> list[BlockChange]:
        """The blocks that differ, in reading order."""
        return list(self._changes())

    @cached_property
    def hunks(self) -> list[Hunk]:
        """Every hunk, in reading order."""
        return [hunk for change in self.changes for hunk in change.hunks]

    @cached_property
    def positions(self) -> dict[Hunk, Position]:
        """Where each hunk is listed."""
        owners = (index for index, change in enumerate(self.changes) for _ in change.hunks)
        return dict(zip(self.hunks, starmap(Position, enumerate(owners)), strict=True))

    def changes_at(self, old: Span) -> list[BlockChange]:
        """Find the changes that overlap or touch a stretch of the old text, in reading order."""
        places = self._old_places
        first = bisect_left(places, old.start, key=lambda place: place[0].end)
        stop = bisect_right(places, old.end, key=lambda place: place[0].start)
        return [self.changes[index] for index in sorted(index for _, index in places[first:stop])]

    def in_full(self, old: Span, new: Span) -> tuple[Words, ...]:
        """Compare two stretches as a card shows them, once for all the threads that are on them."""
        if (old, new) not in self._compared:
            self._compared[old, new] = readable.in_full(self.old, old, self.new, new)
        return self._compared[old, new]

    @cached_property
    def _old_places(self) -> list[tuple[Span, int]]:
        return sorted((change.old, index) for index, change in enumerate(self.changes))

    def _changes(self) -> Iterator[BlockChange]:
        blocks = self.blocks
        holes = [
            (range(gap.old_start, gap.old_end), range(gap.new_start, gap.new_end))
            for gap in gaps(blocks.same, len(blocks.old), len(blocks.new))
        ]
        moves = _moves(blocks, holes)
        left = set(moves.values())
        for was, now in holes:
            old_at = self._place(Pair(was.start - 1, None))[0].end if was.start else 0
            new_at = self._place(Pair(None, now.start - 1))[1].end if now.start else 0
            for pair in _in_order(blocks, was, now, moves, left):
                old, new = self._place(pair, old_at, new_at)
                hunks = self._hunks(pair, old, new)
                if pair.new in moves:
                    hunks = (Hunk(old, new, kind="move"), *hunks)
                else:
                    old_at = old.end
                new_at = new.end
                if hunks:
                    yield BlockChange(pair, old, new, hunks)

    def _place(self, pair: Pair, old_at: int = 0, new_at: int = 0) -> tuple[Span, Span]:
        old, new = self.blocks.old, self.blocks.new
        return (
            Span(old_at, old_at) if pair.old is None else self.old.of_lines(old[pair.old].lines),
            Span(new_at, new_at) if pair.new is None else self.new.of_lines(new[pair.new].lines),
        )

    def _hunks(self, pair: Pair, old: Span, new: Span) -> tuple[Hunk, ...]:
        if self.old.text[slice(*old)] == self.new.text[slice(*new)]:
            return ()
        was = [] if pair.old is None else self.old.units(self.blocks.old[pair.old].lines)
        now = [] if pair.new is None else self.new.units(self.blocks.new[pair.new].lines)
        hunks = tuple(_unit_hunks(was, now, old.start, new.start))
        is_row = bool(was and now) and all(unit.kind == "cell" for unit in (*was, *now))
        same_cells = _unpadded(self.old.text[slice(*old)]) == _unpadded(self.new.text[slice(*new)])
        # With no unit changed, it is the spacing between them that did.
        return hunks or (Hunk(old, new, kind="layout" if is_row and same_cells else "words"),)


def _moves(blocks: BlockDiff, holes: Sequence[tuple[range, range]]) -> dict[int, int]:
    """Give the old index of each new block that came from elsewhere, reworded or not."""
    moves = {
        new: old
        for old, new in blocks.changed
        if old is not None and new is not None and blocks.old[old].text == blocks.new[new].text
    }
    left, gone, come = set(moves.values()), {}, {}
    for was, now in holes:
        for i, j in _in_order(blocks, was, now, moves, left):
            old = None if i is None else wording(blocks.old[i].text)
            new = None if j is None else wording(blocks.new[j].text)
            if j in moves or (old and new and likeness(old, new) >= ALIKE):
                continue
            if i is not None and old:
                gone[i] = old
            if j is not None and new:
                come[j] = new
    for j, words in come.items() if len(gone) * len(come) <= _MOST_MOVES_WEIGHED else ():
        score, best = max(((likeness(words, gone[i]), i) for i in gone), default=(0, 0))
        if score >= _MOVED:
            moves[j] = best
            del gone[best]
    return moves


def _in_order(
    blocks: BlockDiff, was: range, now: range, moves: dict[int, int], left: set[int]
) -> list[Pair]:
    """Pair the blocks of one hole, and put those that moved into it in their places."""
    old, new = [i for i in was if i not in left], [j for j in now if j not in moves]
    arrivals = [j for j in reversed(now) if j in moves]
    found = []
    for i, j in pair_up(
        [wording(blocks.old[i].text) for i in old], [wording(blocks.new[j].text) for j in new]
    ):
        while j is not None and arrivals and arrivals[-1] < new[j]:
            found.append(Pair(moves[arrivals[-1]], arrivals.pop()))
        found.append(Pair(None if i is None else old[i], None if j is None else new[j]))
    return found + [Pair(moves[j], j) for j in reversed(arrivals)]


def _unit_hunks(was: list[Unit], now: list[Unit], old_at: int, new_at: int) -> Iterator[Hunk]:
    if was and len(was) == len(now) and all(unit.kind == "cell" for unit in (*was, *now)):
        # A cell is known by its column, so an empty one counts here.
        cells = zip(was, now, strict=True)
        rule = _TABLE_RULE.sub
        yield from (_hunk([a], [b], 0, 0) for a, b in cells if rule("", a.key) != rule("", b.key))
        return
    was, now = ([unit for unit in side if unit.key or unit.kind != "cell"] for side in (was, now))
    old_keys, new_keys = [unit.key for unit in was], [unit.key for unit in now]
    changed = differences(old_keys, new_keys)
    gone = {key for gap in changed for key in old_keys[gap.old_start : gap.old_end]}
    for gap in changed:
        old_at = was[gap.old_start - 1].span.end if gap.old_start else old_at
        new_at = now[gap.new_start - 1].span.end if gap.new_start else new_at
        removed, added = was[gap.old_start : gap.old_end], now[gap.new_start : gap.new_end]
        for old, new in _groups(removed, added, gone):
            yield (hunk := _hunk(old, new, old_at, new_at))
            old_at, new_at = hunk.old.end, hunk.new.end


def _groups(
    was: list[Unit], now: list[Unit], gone: set[str]
) -> list[tuple[list[Unit], list[Unit]]]:
    """Pair units. One that was split keeps its parts, and one that moved here replaces nothing."""
    groups: list[tuple[list[Unit], list[Unit]]] = []
    for i, j in pair_up([wording(u.key) for u in was], [wording(u.key) for u in now]):
        old, new = [] if i is None else [was[i]], [] if j is None else [now[j]]
        if old and new and new[0].key in gone:
            groups += [(old, []), ([], new)]
        elif groups and (joined := _split(groups[-1], (old, new))):
            groups[-1] = joined
        else:
            groups.append((old, new))
    return groups


def _split(*neighbours: tuple[list[Unit], list[Unit]]) -> tuple[list[Unit], list[Unit]] | None:
    """Join two groups, if one is a sentence that was cut out of the other's old one."""
    (old, kept), (none, extra) = sorted(neighbours, key=lambda group: not group[0])
    if none or not (old and kept and extra) or old[0].kind != "sentence":
        return None
    lost = wording(old[0].key).difference(*(wording(unit.key) for unit in kept))
    words = wording(" ".join(unit.key for unit in extra))
    is_part = words and len(words & lost) >= _SPLIT * len(words)
    return (old, sorted([*kept, *extra])) if is_part else None


def _hunk(old: list[Unit], new: list[Unit], old_at: int, new_at: int) -> Hunk:
    old_keys, new_keys = (tuple(unit.key for unit in side) for side in (old, new))
    is_prose = all(unit.kind == "sentence" for unit in (*old, *new))
    renumbered = is_prose and [*map(_with_no_number, old_keys)] == [*map(_with_no_number, new_keys)]
    return Hunk(
        Span(old[0].span.start, old[-1].span.end) if old else Span(old_at, old_at),
        Span(new[0].span.start, new[-1].span.end) if new else Span(new_at, new_at),
        old_keys,
        new_keys,
        "layout" if renumbered else "words",
    )


def _unpadded(row: str) -> list[str]:
    return [_TABLE_RULE.sub("", cell.strip()) for cell in row.split("|")]


def _with_no_number(key: str) -> tuple[bool, int, str]:
    bare = unnumbered(key)
    return bare == key, len(key) - len(key.lstrip()), bare
