"""What two sequences have in common, in order, in close to linear time.

Lines, blocks and words all go through `common_runs`. It pins what is unique on both sides and
works inward. Only small gaps get an exact diff, and only repetitive ones an edit path.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import compress, pairwise
from operator import ne
from typing import NamedTuple, TypeAlias, TypeVar

K = TypeVar("K", bound=Hashable)
Items: TypeAlias = Sequence[Hashable]

# The largest gap, as the product of its sides, that is worth a quadratic diff.
_SMALL_GAP = 2500
# Each pass over a gap is linear, so a bound on passes bounds the whole.
_PASSES = 6
# An edit path is settled this many edits at a time, which keeps its search small.
_EDITS_PER_LEG = 100
# So short a stretch is taken item by item.
_FEW = 16


class Run(NamedTuple):
    """A stretch that stands at `old` in one sequence and at `new` in the other."""

    old: int
    new: int
    size: int


class Gap(NamedTuple):
    """A stretch of one sequence, and what stands in its place in the other."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


def common_runs(old: Items, new: Items, passes: int = _PASSES) -> list[Run]:
    """Match the two sequences, keeping their order."""
    head = shared_length(old, new, 0, 0)
    tail = shared_length(old[head:][::-1], new[head:][::-1], 0, 0)
    old_middle, new_middle = old[head : len(old) - tail], new[head : len(new) - tail]
    runs = [
        Run(0, 0, head),
        *_shifted(_middle_runs(old_middle, new_middle, passes), head, head),
        Run(len(old) - tail, len(new) - tail, tail),
    ]
    return joined(runs)


def gaps(runs: Iterable[Run], old_length: int, new_length: int) -> Iterator[Gap]:
    """Give what lies around and between ordered runs."""
    old = new = 0
    for run in (*runs, Run(old_length, new_length, 0)):
        if (old, new) != (run.old, run.new):
            yield Gap(old, run.old, new, run.new)
        old, new = run.old + run.size, run.new + run.size


def differences(old: Items, new: Items) -> list[Gap]:
    """List where the two sequences differ."""
    return list(gaps(common_runs(old, new), len(old), len(new)))


def unique_pairs(old: Iterable[tuple[K, int]], new: Iterable[tuple[K, int]]) -> list[Run]:
    """Pair the positions of the keys that occur once on each side, in the old order."""
    theirs = _singles(new)
    return [Run(at, theirs[key], 1) for key, at in _singles(old).items() if key in theirs]


def triples(items: Items, start: int, end: int) -> Iterator[tuple[Hashable, int]]:
    """Give each three neighbours of a stretch, with their position."""
    return zip(_threes(items[start:end]), range(start, end), strict=False)


def heaviest_chain(runs: Sequence[Run]) -> list[Run]:
    """Of runs in the old order, keep those in the new order too that cover the most."""
    ends: list[int] = []  # where the best chains so far end in the new sequence, ascending
    best: list[tuple[int, int]] = []  # for each of them: its weight, ascending, and its last run
    before: list[int] = []
    for index, run in enumerate(runs):
        slot = stop = bisect_left(ends, run.new)
        weight, previous = best[slot - 1] if slot else (0, -1)
        weight += run.size
        before.append(previous)
        while stop < len(best) and best[stop][0] <= weight:
            stop += 1
        ends[slot:stop], best[slot:stop] = [run.new], [(weight, index)]
    chain = []
    index = best[-1][1] if best else -1
    while index >= 0:
        chain.append(runs[index])
        index = before[index]
    return chain[::-1]


def shared_length(old: Items, new: Items, old_at: int, new_at: int) -> int:
    """Count how far the sequences agree from two positions, comparing in slices for speed."""
    most = max(min(len(old) - old_at, len(new) - new_at), 0)
    # Most agreements are short, and for those slices cost more than they save.
    for length in range(min(most, _FEW)):
        if old[old_at + length] != new[new_at + length]:
            return length
    length = step = min(most, _FEW)
    while step := min(step, most - length):
        i, j = old_at + length, new_at + length
        if old[i : i + step] == new[j : j + step]:
            length += step
            step *= 2
        else:
            most = length + step - 1
            step //= 2
    return length


def _singles(keys: Iterable[tuple[K, int]]) -> dict[K, int]:
    places: dict[K, int] = {}
    for key, at in keys:
        places[key] = -1 if key in places else at
    return {key: at for key, at in places.items() if at >= 0}


def _threes(items: Items) -> Iterator[Hashable]:
    return zip(items, items[1:], items[2:], strict=False)


def _pins(
    counts: Sequence[Counter[Hashable]], old: Iterable[Hashable], new: Iterable[Hashable]
) -> list[Run]:
    """Pair the items that were counted once on each side, in the old order."""
    once = {item for item, count in counts[0].items() if count == 1 == counts[1].get(item)}
    if not once:
        return []
    theirs = {item: at for at, item in enumerate(new) if item in once}
    return [Run(at, theirs[item], 1) for at, item in enumerate(old) if item in once]


def _middle_runs(old: Items, new: Items, passes: int) -> list[Run]:
    if not (old and new and passes):
        return []
    if len(old) * len(new) <= _SMALL_GAP:
        matcher = SequenceMatcher(None, old, new, autojunk=False)
        return [Run(*block) for block in matcher.get_matching_blocks()]
    counts = [Counter(_threes(side)) for side in (old, new)]
    pins = _pins(counts, _threes(old), _threes(new)) or _pins(
        [Counter(old), Counter(new)], old, new
    )
    if not pins:
        repetitive = 2 * len(counts[0]) < len(old)
        return (_replaced_in_place(old, new) or _repetitive_runs(old, new)) if repetitive else []
    runs = joined(heaviest_chain(pins))
    for gap in list(gaps(runs, len(old), len(new))):
        inner = common_runs(
            old[gap.old_start : gap.old_end], new[gap.new_start : gap.new_end], passes - 1
        )
        runs.extend(_shifted(inner, gap.old_start, gap.new_start))
    return sorted(runs)


def _replaced_in_place(old: Items, new: Items) -> list[Run]:
    """Match by position, if the sequences differ only in items that one of them does not have.

    Each such item takes an edit, so nothing explains the change with fewer.
    """
    if len(old) != len(new):
        return []
    changed = list(compress(range(len(old)), map(ne, old, new)))
    if not any(
        {*one}.isdisjoint(other[at] for at in changed) for one, other in ((old, new), (new, old))
    ):
        return []
    edges = pairwise([-1, *changed, len(old)])
    return [Run(last + 1, last + 1, at - last - 1) for last, at in edges if at > last + 1]


def _repetitive_runs(old: Items, new: Items) -> list[Run]:
    """Match sequences in which nothing is unique, by the fewest edits.

    A substitution counts as one edit. Otherwise a changed line would be as cheap to explain
    by an insertion there and a deletion elsewhere, and every line between would slip by one.
    """
    # Several foreign items may stand for one item or for as many. The two lengths tell which.
    options = (
        (_without_foreign(old, set(new), most), _without_foreign(new, set(old), most))
        for most in (1, _FEW)
    )
    old_kept, new_kept = min(options, key=lambda kept: abs(len(kept[0]) - len(kept[1])))
    left, right = [old[i] for i in old_kept], [new[j] for j in new_kept]
    runs: list[Run] = []
    i = j = 0
    while i < len(left) and j < len(right):
        leg, i, j = _furthest_leg(left, right, i, j)
        finished = i == len(left) or j == len(right)
        if not finished and sum(run.size for run in leg) < _EDITS_PER_LEG:
            break
        runs.extend(Run(old_kept[r.old], new_kept[r.new], r.size) for r in leg if r.size)
    return runs


def _without_foreign(items: Items, others: set[Hashable], most: int) -> list[int]:
    """List the positions that remain when each stretch that cannot match shrinks to `most`."""
    kept, foreign = [], 0
    for at, item in enumerate(items):
        foreign = 0 if item in others else foreign + 1
        if foreign <= most:
            kept.append(at)
    return kept


# A path's last run, as its start and end in the old sequence and its diagonal; and the path before.
_Path: TypeAlias = tuple[int, int, int, "_Path | None"]


def _furthest_leg(old: Items, new: Items, i: int, j: int) -> tuple[list[Run], int, int]:
    """Follow every diagonal as far as each number of edits allows (Ukkonen, 1985)."""
    old_length, new_length = len(old), len(new)
    paths: dict[int, _Path] = {j - i: (i, i + shared_length(old, new, i, j), j - i, None)}
    last = new_length - old_length
    for _ in range(_EDITS_PER_LEG):
        if last in paths and paths[last][1] == old_length:
            break
        steps: dict[int, tuple[int, _Path]] = {}
        for diagonal, path in paths.items():
            end = path[1]
            for target, at in ((diagonal, end + 1), (diagonal + 1, end), (diagonal - 1, end + 1)):
                inside = at <= old_length and at + target <= new_length
                if inside and (target not in steps or at > steps[target][0]):
                    steps[target] = (at, path)
        paths = {
            diagonal: (at, at + shared_length(old, new, at, at + diagonal), diagonal, path)
            for diagonal, (at, path) in steps.items()
        }
    step: _Path | None = max(paths.values(), key=lambda path: 2 * path[1] + path[2])
    leg: list[Run] = []
    while step:
        start, end, diagonal, step = step
        leg.append(Run(start, start + diagonal, end - start))
    return leg[::-1], leg[0].old + leg[0].size, leg[0].new + leg[0].size


def _shifted(runs: Iterable[Run], old: int, new: int) -> list[Run]:
    return [Run(run.old + old, run.new + new, run.size) for run in runs]


def joined(runs: Iterable[Run]) -> list[Run]:
    """Drop empty runs, and join those that continue each other."""
    result: list[Run] = []
    for run in runs:
        if result and run.old - result[-1].old == result[-1].size == run.new - result[-1].new:
            result[-1] = Run(result[-1].old, result[-1].new, result[-1].size + run.size)
        elif run.size:
            result.append(run)
    return result
