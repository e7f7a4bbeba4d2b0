"""Three-way merge of markdown.

A paragraph is often one long line, so changes are compared by word and not by line. Two changes
clash unless a word stands between them: "five" to "ten" and "minutes" to "hours" make nobody's
meaning. A list item is known by its words, and its number gives way to any other change.
"""

import re
from bisect import bisect_left, bisect_right, insort
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

import attrs

from consensus_core.rules.text import additions
from consensus_core.rules.text.edits import Splice, spliced
from consensus_core.rules.text.lines import BOM, line_ending, split_lines, with_endings
from consensus_core.rules.text.sequences import Gap, common_runs, gaps
from consensus_core.rules.text.word_diff import word_splices
from consensus_core.rules.text.words import WORD

_ITEM_NUMBER = re.compile(r"(?<![^\r\n])([ \t>]*)[0-9]{1,9}([.)][ \t])")


@attrs.frozen(kw_only=True)
class MergeConflict:
    """Whole lines that both sides changed. `line`, from 1, is their place in the merged text.

    `current` and `yours` differ only in the words that clash. Each has all the other changes that
    either side made to those lines, so choosing one loses nothing else.
    """

    line: int
    base: str
    current: str
    yours: str


@attrs.frozen
class Merged:
    """Both sides' changes. At each conflict the text has the current side's words."""

    text: str
    conflicts: tuple[MergeConflict, ...] = ()


@attrs.define
class _Cluster:
    """Whole lines of the base, and each side's changes to them."""

    start: int
    end: int
    sides: tuple[list[Splice], list[Splice]] = attrs.Factory(lambda: ([], []))


def merge(base: str, current: str, yours: str) -> Merged:
    """Combine what `current` and `yours` each did to `base`, in the manner `current` is saved."""
    if current in (base, yours):
        return Merged(yours)
    if yours == base:
        return Merged(current)
    ending = line_ending(current + line_ending(yours))
    old, ours, theirs = (_saved_with(text, ending) for text in (base, current, yours))
    splices, conflicts = [], []
    line, position = 1, 0
    disputed = _moved_and_dropped(old, ours, theirs)
    for cluster in _clusters(old, ours, theirs):
        start, end = cluster.start, cluster.end
        kept, offered = (spliced(old, side, start, end) for side in cluster.sides)
        line += len(split_lines(old[position:start]))
        arrived = _wordings(kept + offered).keys() - _wordings(old[start:end])
        if kept != offered and not arrived & disputed:
            kept, offered = (
                spliced(old, each, start, end) for each in _combined(old, *cluster.sides)
            )
            if kept != offered:
                kept, offered = additions.shared(old[start:end], kept, offered)
        if kept != offered:
            conflicts.append(
                MergeConflict(line=line, base=old[start:end], current=kept, yours=offered)
            )
        splices.append(Splice(start, end, kept))
        line, position = line + len(split_lines(kept)), end
    text = spliced(old, splices, 0, len(old))
    was, is_now, yours_is = (text.endswith(("\n", "\r")) for text in (base, current, yours))
    if not (yours_is if is_now == was else is_now):
        text = text.removesuffix(ending)
    return Merged(BOM + text if current.startswith(BOM) else text, tuple(conflicts))


def _saved_with(text: str, ending: str) -> str:
    """Even out what editors differ in, so that it is not taken for a change."""
    text = text.removeprefix(BOM)
    if line_ending(text) != ending:
        text = with_endings(text, ending)
    return text + ending if text and not text.endswith(("\n", "\r")) else text


def _unnumbered(line: str) -> str:
    return _ITEM_NUMBER.sub(r"\g<1>1\2", line)


def _wordings(text: str) -> Counter[str]:
    return Counter(_unnumbered(line) for line in split_lines(text) if WORD.search(line))


def _moved_and_dropped(base: str, *versions: str) -> set[str]:
    """List the lines that only one side still has. If it moved one, that may undo a deletion."""
    was, ours, theirs = map(_wordings, (base, *versions))
    return {line for line, count in was.items() if {ours[line], theirs[line]} == {0, count}}


def _clusters(base: str, *versions: str) -> list[_Cluster]:
    lines = split_lines(base)
    starts = [0, *accumulate(map(len, lines))]
    changes = sorted(
        (*_whole_lines(splice, starts), side, splice)
        for side, version in enumerate(versions)
        for splice in _splices(lines, starts, split_lines(version))
    )
    clusters: list[_Cluster] = []
    for start, end, side, splice in changes:
        last = clusters[-1] if clusters else None
        if last is None or not (start < last.end or last.start == last.end == end):
            clusters.append(last := _Cluster(start, end))
        last.end = max(last.end, end)
        last.sides[side].append(splice)
    for cluster in clusters:
        for splices in cluster.sides:
            splices.sort()
    return clusters


def _whole_lines(splice: Splice, starts: list[int]) -> tuple[int, int]:
    """Widen a splice to the lines that it changes. Lines put between two others change neither."""
    first = starts[bisect_right(starts, splice.start) - 1]
    ends_line = splice.text.endswith(("\n", "\r")) if splice.text else splice.start == first
    last = (bisect_left if ends_line else bisect_right)(starts, splice.end)
    return first, starts[min(last, len(starts) - 1)]


def _splices(old: list[str], starts: list[int], new: list[str]) -> Iterator[Splice]:
    runs = common_runs([*map(_unnumbered, old)], [*map(_unnumbered, new)])
    for i, j in ((run.old + k, run.new + k) for run in runs for k in range(run.size)):
        if old[i] != new[j] and (number := _ITEM_NUMBER.match(new[j])):
            words = len(new[j]) - number.end()
            yield Splice(starts[i], starts[i + 1] - words, number[0])
    changed = list(gaps(runs, len(old), len(new)))
    stops = [*(gap.old_start for gap in changed[1:]), len(old)]
    for found, stop in zip(changed, stops, strict=False):
        gap = _slid_down(found, old, new, stop)
        offset = starts[gap.old_start]
        was, now = (
            "".join(old[gap.old_start : gap.old_end]),
            "".join(new[gap.new_start : gap.new_end]),
        )
        # Words would pair such items by their numbers, and so by position.
        relisted = len(_ITEM_NUMBER.findall(was)) != len(_ITEM_NUMBER.findall(now))
        if was and now and not relisted:
            for start, end, text in word_splices(was, now):
                yield Splice(offset + start, offset + end, text)
        else:
            yield Splice(offset, offset + len(was), now)


def _slid_down(gap: Gap, old: list[str], new: list[str], stop: int) -> Gap:
    """Put an insertion or deletion as low as it can go, so that both sides place it alike."""
    while (
        gap.old_end < stop
        and (
            (gap.old_start == gap.old_end and new[gap.new_start] == old[gap.old_end])
            or (gap.new_start == gap.new_end and old[gap.old_start] == old[gap.old_end])
        )
        and old[gap.old_end] == new[gap.new_end]
    ):
        gap = Gap(*(edge + 1 for edge in gap))
    return gap


def _combined(base: str, *sides: list[Splice]) -> list[list[Splice]]:
    """Interleave both sides' splices, once for each side. Where two clash, each has its own."""
    numbers = [splice for side in sides for splice in side if _renumbers(base, splice)]
    others = sorted((s, n) for n, side in enumerate(sides) for s in side if not _renumbers(base, s))
    # Splices that clash, directly or by way of others, share a group.
    groups: list[tuple[list[Splice], list[Splice]]] = []
    for splice, side in others:
        theirs = groups[-1][1 - side] if groups else []
        if not (theirs and (_fuller(theirs[-1], splice) or _clash(base, theirs[-1], splice))):
            groups.append(([], []))
        groups[-1][side].append(splice)
    versions: list[list[Splice]] = [[], []]
    for ours, theirs in groups:
        fuller = len(ours) == len(theirs) == 1 and _fuller(ours[0], theirs[0])
        versions[0] += [fuller] if fuller else ours or theirs
        versions[1] += [fuller] if fuller else theirs or ours
    for version in versions:
        for number in numbers:
            if not any(other.start < number.end and number.start < other.end for other in version):
                insort(version, number)
    return versions


def _renumbers(base: str, splice: Splice) -> bool:
    was = _ITEM_NUMBER.fullmatch(base, splice.start, splice.end)
    return bool(was and _ITEM_NUMBER.fullmatch(splice.text))


def _fuller(one: Splice, other: Splice) -> Splice | None:
    """Of the same change made twice, or an insertion and more of it, give the one to keep."""
    short, long = sorted((one, other), key=lambda splice: len(splice.text))
    inserts_more = (
        short.start == short.end == long.start == long.end
        and (long.text.startswith(short.text) or long.text.endswith(short.text))
        and short.text.endswith(("\n", "\r"))
    )
    return long if short == long or inserts_more else None


def _clash(base: str, first: Splice, second: Splice) -> bool:
    between = base[first.end : second.start]
    other_cell = "|" in between and "\n" not in first.text + second.text
    return not (other_cell or WORD.search(between))
