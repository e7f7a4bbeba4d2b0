"""Which blocks of markdown source changed between two texts.

It reads the source and not the rendering, so that a new link target or a hidden comment shows.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import attrs

from consensus_core.rules.text.edits import Edit
from consensus_core.rules.text.lines import BOM, with_endings
from consensus_core.rules.text.pairing import alike_runs, wording
from consensus_core.rules.text.sequences import Run, common_runs, gaps
from consensus_core.rules.text.visible import Span

_STARTS_BLOCK = r"[ \t>]*+(?:[-*+][ \t]|\d{1,9}[.)][ \t]|#{1,6}[ \t]|\|)"
_NOT_BLANK = r"[^\S\n]*+\S.*"
_AROUND_BLOCKS = re.compile(
    rf"^( {{0,3}}#{{1,6}}[ \t].*|{_NOT_BLANK}(?:\n(?!{_STARTS_BLOCK}){_NOT_BLANK})*)", re.MULTILINE
)


class SourceBlock(NamedTuple):
    """A paragraph, heading, list item or table row, and its lines from 0."""

    text: str
    lines: Span


class Pair(NamedTuple):
    """The index of a block before and after a change; None where it was added or removed."""

    old: int | None
    new: int | None


@attrs.frozen
class BlockDiff:
    """Two texts in blocks, the runs of blocks that stayed, and the rest in reading order."""

    old: list[SourceBlock]
    new: list[SourceBlock]
    same: list[Run]
    changed: list[Pair]


def block_diff(old_text: str, new_text: str) -> BlockDiff:
    """Compare two texts, whatever their line endings."""
    old, new = _blocks(old_text), _blocks(new_text)
    same = common_runs([block.text for block in old], [block.text for block in new])
    holes = [
        (range(gap.old_start, gap.old_end), range(gap.new_start, gap.new_end))
        for gap in gaps(same, len(old), len(new))
    ]
    gone: defaultdict[str, deque[int]] = defaultdict(deque)
    for was, _ in holes:
        for index in was:
            gone[old[index].text].append(index)
    moves = {j: gone[new[j].text].popleft() for _, now in holes for j in now if gone[new[j].text]}
    moved = set(moves.values())
    changed: list[Pair] = []
    for was, now in holes:
        changed += _pairs(
            {i: old[i].text for i in was if i not in moved},
            {j: new[j].text for j in now if j not in moves},
        )
        changed += [Pair(moves[j], j) for j in now if j in moves]
    return BlockDiff(old, new, same, changed)


def _blocks(markdown: str) -> list[SourceBlock]:
    parts = _AROUND_BLOCKS.split(with_endings(markdown.removeprefix(BOM), "\n"))
    lines = list(accumulate(part.count("\n") for part in parts))
    blocks = zip(parts[1::2], lines[::2], lines[1::2], strict=False)
    return [SourceBlock(text, Span(first, last + 1)) for text, first, last in blocks]


def _pairs(old: dict[int, str], new: dict[int, str]) -> Iterator[Pair]:
    """Pair blocks that look alike, and between those, blocks that are replaced one for one."""
    was, now = list(old), list(new)
    alike = alike_runs([*map(wording, old.values())], [*map(wording, new.values())])
    i = j = 0
    for run in (*alike, Run(len(was), len(now), 0)):
        removed, added = was[i : run.old], now[j : run.new]
        if len(removed) == len(added):
            yield from map(Pair, removed, added)
        else:
            yield from (Pair(index, None) for index in removed)
            yield from (Pair(None, index) for index in added)
        if run.size:
            yield Pair(was[run.old], now[run.new])
        i, j = run.old + 1, run.new + 1


def block_edits(old_text: str, new_text: str) -> list[Edit]:
    """List each changed block as it was and as it is; "" where it was added or removed."""
    diff = block_diff(old_text, new_text)
    return [
        Edit("" if old is None else diff.old[old].text, "" if new is None else diff.new[new].text)
        for old, new in diff.changed
    ]
