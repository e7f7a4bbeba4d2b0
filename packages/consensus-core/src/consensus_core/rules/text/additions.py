"""Takes whole new blocks out of a conflict, so that a clash over one word does not lose them."""

import re
from itertools import accumulate
from typing import NamedTuple

from consensus_core.rules.text.lines import split_lines
from consensus_core.rules.text.words import WORD

_HEADING = re.compile(r" {0,3}#{1,6}[ \t]")
_BLOCK_START = re.compile(r"[ \t>]*(?:#{1,6}[ \t]|[-*+][ \t]|[0-9]{1,9}[.)][ \t]|\|)")
_FENCE = re.compile(r"[ \t>]*(?:```|~~~)")


class _Parts(NamedTuple):
    """What stands in place of some lines: their new wording, and the blocks added around it."""

    above: str
    wording: str
    below: str


def shared(base: str, one: str, other: str) -> tuple[str, str]:
    """Give each of two versions of some lines the blocks that the other added above or below."""
    first, second = _parts(base, one), _parts(base, other)
    above, below = _both(first.above, second.above), _both(first.below, second.below)
    return above[0] + first.wording + below[0], above[1] + second.wording + below[1]


def _both(one: str, other: str) -> tuple[str, str]:
    """Combine what two sides added in one place. Unless they are different sections, they clash."""
    if one and other:
        sections = all(_HEADING.match(each.lstrip("\r\n")) for each in (one, other))
        if not sections or _headings(one) & _headings(other):
            return one, other
    return one + other, one + other


def _headings(text: str) -> set[str]:
    return {line.strip() for line in split_lines(text) if _HEADING.match(line)}


def _parts(base: str, version: str) -> _Parts:
    lines = split_lines(version)
    blocks, count = _blocks(lines), len(_blocks(split_lines(base)))
    if not count:
        return _Parts("", "", version)
    if len(blocks) <= count:
        return _Parts("", version, "")
    words = [{*WORD.findall("".join(lines[each.start : each.stop]))} for each in blocks]
    first, last = _reworded({*WORD.findall(base)}, words, count)
    start = blocks[first].start if first else 0
    stop = blocks[last].stop if last < len(blocks) - 1 else len(lines)
    wording = lines[start:stop]
    if sum(bool(_FENCE.match(line)) for line in (*wording, *split_lines(base))) % 2:
        return _Parts("", version, "")  # half of a code fence would be left
    return _Parts("".join(lines[:start]), "".join(wording), "".join(lines[stop:]))


def _reworded(old: set[str], blocks: list[set[str]], count: int) -> tuple[int, int]:
    """Find the first and the last of the blocks that stand for `count` old ones, by their words."""
    sums = [0, *accumulate(len(old & each) for each in blocks)]
    first = max(range(len(blocks) - count + 1), key=lambda at: sums[at + count] - sums[at])
    missing = old.difference(*blocks[first : first + count])
    # A block that has mostly the old words was split off, and is not new.
    split_off = [at for at, each in enumerate(blocks) if 2 * len(each & missing) > len(each)]
    return min([first, *split_off]), max([first + count - 1, *split_off])


def _blocks(lines: list[str]) -> list[range]:
    """Find paragraphs, headings, list items and table rows, without the blank lines between."""
    blocks: list[range] = []
    for number, line in enumerate(lines):
        if line.strip():
            goes_on = blocks and blocks[-1].stop == number and not _BLOCK_START.match(line)
            blocks.append(range(blocks.pop().start if goes_on else number, number + 1))
    return blocks
