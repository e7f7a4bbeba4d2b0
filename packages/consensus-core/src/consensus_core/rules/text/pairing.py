"""Which of some old blocks or sentences became which of some new ones, going by their words."""

import re
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from consensus_core.rules.text.sequences import Run, gaps
from consensus_core.rules.text.words import WORD

Wording: TypeAlias = frozenset[str]
Couple: TypeAlias = tuple[int | None, int | None]

# The share of their words that two texts have in common, if one is the other reworded.
ALIKE = 0.4

_ITEM_NUMBER = re.compile(r"\A[ \t>]*[0-9]{1,9}[.)][ \t]")
# The largest number of pairs for which every one is weighed.
_SMALL = 2500
# Among more, a text is sought this many places ahead.
_LOOKAHEAD = 20


def wording(text: str) -> Wording:
    """Give the words of a text, without its number in a list."""
    return frozenset(WORD.findall(unnumbered(text).casefold()))


def unnumbered(text: str) -> str:
    """Take a list item's number off."""
    return _ITEM_NUMBER.sub("", text)


def likeness(one: Wording, other: Wording) -> float:
    """Give the share of their words that two texts have in common."""
    return 2 * len(one & other) / (len(one) + len(other) or 1)


def pair_up(old: Sequence[Wording], new: Sequence[Wording]) -> Iterator[Couple]:
    """List both sides in order: as pairs, or with None for what was added or removed.

    Texts that are alike are paired first. Between those, a lone old text is paired with the new one
    that is most like it, and several are paired only if they were replaced one for one.
    """
    runs = _best_runs(old, new) if len(old) * len(new) <= _SMALL else alike_runs(old, new)
    pairs = [(run.old, run.new) for run in runs]
    for gap in gaps(runs, len(old), len(new)):
        was, now = range(gap.old_start, gap.old_end), range(gap.new_start, gap.new_end)
        if len(was) == len(now):
            pairs += zip(was, now, strict=True)
        elif len(was) == 1 and now:
            scores = [likeness(old[was[0]], new[each]) for each in now]
            pairs.append((was[0], now[scores.index(max(scores))]))
    i = j = 0
    for next_i, next_j in (*sorted(pairs), (len(old), len(new))):
        yield from ((each, None) for each in range(i, next_i))
        yield from ((None, each) for each in range(j, next_j))
        if next_i < len(old):
            yield next_i, next_j
        i, j = next_i + 1, next_j + 1


def alike_runs(old: Sequence[Wording], new: Sequence[Wording]) -> list[Run]:
    """Pair each old text with the most alike of the next few new ones, in linear time."""
    runs: list[Run] = []
    for i, words in enumerate(old):
        start = runs[-1].new + 1 if runs else 0
        scores = [likeness(words, other) for other in new[start : start + _LOOKAHEAD]]
        if max(scores, default=0) >= ALIKE:
            runs.append(Run(i, start + scores.index(max(scores)), 1))
    return runs


def _best_runs(old: Sequence[Wording], new: Sequence[Wording]) -> list[Run]:
    """Find the pairs, in order, that are most alike in all."""
    row: list[tuple[float, tuple[Run, ...]]] = [(0, ())] * (len(new) + 1)
    for i, words in enumerate(old):
        above, row = row, row[:1]
        for j, other in enumerate(new):
            options = [above[j + 1], row[j]]
            if (score := likeness(words, other)) >= ALIKE:
                options.append((above[j][0] + score, (*above[j][1], Run(i, j, 1))))
            row.append(max(options, key=lambda option: option[0]))
    return list(row[-1][1])
