"""Which word of an old text became which word of a new one.

Unchanged blocks are matched first, wherever they moved. Among the rest, three-word runs that
are unique on both sides seed longer runs, and only the gaps between those are diffed. A match
out of order must be too large to be a lookalike.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import Self

import attrs

from consensus_core.rules.text.sequences import (
    Run,
    common_runs,
    heaviest_chain,
    joined,
    triples,
    unique_pairs,
)
from consensus_core.rules.text.visible import Span, Visible
from consensus_core.rules.text.words import WORD

GONE = -1

# "None." or "To do" is only itself within its own section.
_SHORT_BLOCK = 16
# Out of order, it takes a whole sentence or this many words to count as a move.
_MOVED_WORDS = 8
# Moved runs this few words apart are one reworded passage.
_MOVE_SLACK = 6
_AROUND_WORDS = f"({WORD.pattern})"
_SENTENCE_END = re.compile("[.!?:;\u3002\uff01\uff1f]")


@attrs.frozen
class WordIndex:
    """The words of a visible text, without case, and where each one stands."""

    visible: Visible
    keys: list[str]
    starts: list[int]
    ends: list[int]

    @classmethod
    def of(cls, visible: Visible) -> Self:
        """Find the words."""
        return cls(visible, *_words(visible.text, 0, len(visible.text)))

    def within(self, start: int, end: int) -> range:
        """Find the indexes of the words that overlap a stretch of characters."""
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end))

    def block_of(self, word: int) -> range:
        """Find the indexes of the words that share a block with this one."""
        block = self.visible.blocks[self.visible.block_at(self.starts[word])]
        return self.within(block.start, block.end)

    def span(self, words: range) -> Span:
        """Find the characters from the first of these words to the last."""
        return Span(self.starts[words[0]], self.ends[words[-1]])

    def starts_sentence(self, word: int) -> bool:
        """Tell whether a sentence or a block starts at this word, or the text has ended."""
        return (
            word == len(self.keys)
            or word == self.block_of(word).start
            or bool(_SENTENCE_END.search(self.visible.text, self.ends[word - 1], self.starts[word]))
        )


@attrs.frozen
class Alignment:
    """Two texts. `blocks` and `words` give each old one's new index, or GONE."""

    old: WordIndex
    new: WordIndex
    blocks: list[int]
    words: list[int]

    @cached_property
    def origins(self) -> list[int]:
        """Each new word's old index, or GONE."""
        origins = [GONE] * len(self.new.keys)
        for old, new in enumerate(self.words):
            if new != GONE:
                origins[new] = old
        return origins


def align(old: Visible, new: Visible) -> Alignment:
    """Work out what became of each block and word of `old`."""
    before, blocks = WordIndex.of(old), _match_blocks(old, new)
    after, unchanged = _with_known_words(new, before, blocks.runs())
    words = _Matching(before.keys, after.keys)
    for run in unchanged:
        words.claim(run)
    seeded = _seed(words)
    for run in _lookalikes(words.runs(), seeded, before, after):
        words.release(run)
    _fill_gaps(words)
    return Alignment(before, after, blocks.forward, words.forward)


def _words(text: str, start: int, end: int) -> tuple[list[str], list[int], list[int]]:
    parts = re.split(_AROUND_WORDS, text[start:end])
    edges = list(accumulate(map(len, parts), initial=start))
    return list(map(str.casefold, parts[1::2])), edges[1:-1:2], edges[2::2]


def _with_known_words(
    new: Visible, old: WordIndex, blocks: Iterable[Run]
) -> tuple[WordIndex, list[Run]]:
    """Index a text, taking over the words of runs of unchanged blocks. Give those words' runs."""
    index, runs, position = WordIndex(new, [], [], []), [], 0

    def add(keys: list[str], starts: Iterable[int], ends: Iterable[int]) -> None:
        index.keys.extend(keys)
        index.starts.extend(starts)
        index.ends.extend(ends)

    for run in sorted(blocks, key=lambda run: run.new):
        first, last = old.visible.blocks[run.old], old.visible.blocks[run.old + run.size - 1]
        shift, was = new.blocks[run.new].start - first.start, old.within(first.start, last.end)
        add(*_words(new.text, position, first.start + shift))
        runs.append(Run(was.start, len(index.keys), len(was)))
        own = slice(was.start, was.stop)
        add(old.keys[own], *([at + shift for at in e[own]] for e in (old.starts, old.ends)))
        position = last.end + shift
    add(*_words(new.text, position, len(new.text)))
    return index, runs


class _Matching:
    """A one-to-one matching between two sequences, as it is being built."""

    def __init__(self, old: Sequence[Hashable], new: Sequence[Hashable]) -> None:
        self.old, self.new = old, new
        self.forward = [GONE] * len(old)
        # A byte to an item, so that a regular expression can find the unclaimed stretches.
        self.old_taken, self.new_taken = bytearray(len(old)), bytearray(len(new))
        self._claims: list[Run] = []

    def claim(self, run: Run) -> None:
        self._claims.append(run)
        self._set(run, range(run.new, run.new + run.size), b"\1")

    def release(self, run: Run) -> None:
        self._set(run, [GONE] * run.size, b"\0")

    def _set(self, run: Run, places: Iterable[int], taken: bytes) -> None:
        old, new = slice(run.old, run.old + run.size), slice(run.new, run.new + run.size)
        self.forward[old] = places
        self.old_taken[old] = self.new_taken[new] = taken * run.size

    def free_length(self, i: int, j: int, step: int) -> int:
        """Count the equal, unclaimed items from two positions, going by `step`."""
        length = 0
        while (
            0 <= i < len(self.old)
            and 0 <= j < len(self.new)
            and not (self.old_taken[i] or self.new_taken[j])
            and self.old[i] == self.new[j]
        ):
            i, j, length = i + step, j + step, length + 1
        return length

    def runs(self) -> list[Run]:
        """List all that was ever claimed, in the old order."""
        return joined(sorted(self._claims))


def _match_blocks(old: Visible, new: Visible) -> _Matching:
    blocks = _Matching(*([v.text[b.start : b.end] for b in v.blocks] for v in (old, new)))
    if blocks.old == blocks.new:
        blocks.claim(Run(0, 0, len(blocks.old)))
        return blocks
    pins = unique_pairs(_block_keys(old), _block_keys(new))
    for pin in pins:
        blocks.claim(pin)
    # Forward first: a repeated block belongs to the heading above it.
    for pin in pins:
        blocks.claim(Run(pin.old + 1, pin.new + 1, blocks.free_length(pin.old + 1, pin.new + 1, 1)))
    for pin in pins:
        size = blocks.free_length(pin.old - 1, pin.new - 1, -1)
        blocks.claim(Run(pin.old - size, pin.new - size, size))
    return blocks


def _block_keys(visible: Visible) -> Iterator[tuple[tuple[str, str], int]]:
    section = ""
    for index, block in enumerate(visible.blocks):
        text = visible.text[block.start : block.end]
        if block.heading:
            section = text
        yield (section if len(text) < _SHORT_BLOCK else "", text), index


def _free_stretches(taken: bytearray) -> list[range]:
    return [range(*stretch.span()) for stretch in re.finditer(b"\0+", taken)]


def _seed(words: _Matching) -> set[int]:
    """Claim the runs around unique triples, longest first. Give the old words so claimed."""
    old, new = (
        chain.from_iterable([triples(keys, s.start, s.stop) for s in _free_stretches(taken)])
        for keys, taken in ((words.old, words.old_taken), (words.new, words.new_taken))
    )
    grown: list[Run] = []
    reached: dict[int, int] = {}
    for seed in unique_pairs(old, new):
        if seed.old >= reached.get(seed.new - seed.old, 0):
            back = words.free_length(seed.old - 1, seed.new - 1, -1)
            ahead = words.free_length(seed.old, seed.new, 1)
            grown.append(Run(seed.old - back, seed.new - back, back + ahead))
            reached[seed.new - seed.old] = seed.old + ahead
    seeded: set[int] = set()
    for run in sorted(grown, key=lambda run: -run.size):
        # A longer run may have taken either end of this one.
        for skip in range(run.size - 2):
            if size := words.free_length(run.old + skip, run.new + skip, 1):
                words.claim(Run(run.old + skip, run.new + skip, size))
                seeded.update(range(run.old + skip, run.old + skip + size))
                break
    return seeded


def _lookalikes(runs: list[Run], seeded: set[int], old: WordIndex, new: WordIndex) -> Iterator[Run]:
    """Find the seeded runs that are out of order and too slight to be a move."""

    def is_sentence(run: Run) -> bool:
        edges = (
            (old, run.old),
            (old, run.old + run.size),
            (new, run.new),
            (new, run.new + run.size),
        )
        return all(words.starts_sentence(edge) for words, edge in edges)

    def continues(last: Run, run: Run) -> bool:
        skipped = (run.old - last.old - last.size, run.new - last.new - last.size)
        return all(0 <= words <= _MOVE_SLACK for words in skipped)

    in_order = set(heaviest_chain(runs))
    moves: list[list[Run]] = []
    for run in runs:
        if run not in in_order:
            if not (moves and continues(moves[-1][-1], run)):
                moves.append([])
            moves[-1].append(run)
    for move in moves:
        if sum(run.size for run in move) < _MOVED_WORDS and all(
            seeded.issuperset(range(run.old, run.old + run.size)) and not is_sentence(run)
            for run in move
        ):
            yield from move


def _fill_gaps(words: _Matching) -> None:
    """Diff each unmatched stretch against the one that has the same neighbours, or one of them."""
    for shared_neighbours in (2, 1):
        stretches = _free_stretches(words.new_taken)
        starting, stopping = {s.start: s for s in stretches}, {s.stop: s for s in stretches}
        for old in _free_stretches(words.old_taken):
            start = words.forward[old.start - 1] + 1 if old.start else 0
            stop = words.forward[old.stop] if old.stop < len(words.old) else len(words.new)
            sides = [starting.get(start), stopping.get(stop)]
            new = next((side for side in sides if side), None)
            if new is None or sides.count(new) < shared_neighbours:
                continue
            del starting[new.start], stopping[new.stop]
            for run in common_runs(
                words.old[old.start : old.stop], words.new[new.start : new.stop]
            ):
                words.claim(Run(old.start + run.old, new.start + run.new, run.size))
