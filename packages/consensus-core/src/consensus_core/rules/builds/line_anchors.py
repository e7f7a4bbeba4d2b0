"""Threads on the lines of a build: placing one, and carrying it to the next round."""

from collections.abc import Sequence
from difflib import SequenceMatcher

import attrs

from consensus_core.rules.builds.diffs import FileDiff
from consensus_core.rules.builds.fingerprints import is_distinctive, own_words
from consensus_core.rules.builds.interdiff import renamed
from consensus_core.rules.builds.rounds import BuildRound
from consensus_core.rules.errors import Invalid
from consensus_core.rules.plans.builds import LineAnchor, Side

_LISTED = 20
# A line that keeps this share of its characters was edited, as when a value is corrected.
_ALIKE = 0.8
_LONGEST_COMPARED = 300
_MOST_COMPARED = 100


def place(built: BuildRound, path: str, line: int, side: Side) -> LineAnchor:
    """Anchor a thread on a line that a round's diff shows, or refuse it with those that it does."""
    wanted = path.removeprefix("./")
    named = {p: f for f in built.diff.files for p in (built.diff.prefix + f.path, f.path)}
    if (file := named.get(wanted)) is None:
        paths = [each.path for each in built.diff.files[:_LISTED]]
        raise Invalid(f"the build did not change {wanted[:200]}", candidates=paths)
    lines = dict(file.side(side))
    if line not in lines:
        starts = (n for n in lines if n - 1 not in lines)
        ends = (n for n in lines if n + 1 not in lines)
        shown = ", ".join(f"{a}-{b}" for a, b in zip(starts, ends, strict=True)) or "none"
        raise Invalid(f"the diff does not show line {line} of {file.path}; it shows {shown}")
    code = lines[line][1:]
    return LineAnchor(
        log=built.log, round=built.number, path=file.path, line=line, side=side, code=code
    )


def carry(anchor: LineAnchor, old: BuildRound, new: BuildRound) -> LineAnchor:
    """Find an anchor's line in a later round, edited or not, or say that it is gone."""
    before = next((file for file in old.diff.files if file.path == anchor.path), None)
    after = before and next((f for f in new.diff.files if {*f.paths} & {*before.paths}), None)
    if before and not after:
        path = renamed(old.diff, new.diff).get(before.path)
        after = next((file for file in new.diff.files if file.path == path), None)
    if new.diff.trouble or (after and (new.diff.cut_short or after.path in new.diff.left_out)):
        return anchor  # this round shows nothing either way
    if before and after and (line := _followed(anchor, before, after)):
        code = dict(after.side(anchor.side))[line][1:]
        return attrs.evolve(
            anchor, round=new.number, path=after.path, line=line, code=code, gone=False
        )
    return attrs.evolve(anchor, gone=True)


def _followed(anchor: LineAnchor, before: FileDiff, after: FileDiff) -> int | None:
    old, new = (list(file.side(anchor.side)) for file in (before, after))
    a, b = ([text[1:].strip() for _, text in side] for side in (old, new))
    at = next((place for place, (number, _) in enumerate(old) if number == anchor.line), None)
    if at is None:
        return None
    if is_distinctive(a[at]) and a.count(a[at]) == b.count(a[at]) == 1:
        return new[b.index(a[at])][0]
    matcher = SequenceMatcher(None, a, b)
    for i, j, size in matcher.get_matching_blocks():
        if i <= at < i + size:
            # A common line, such as `}`, is known by the lines above it.
            is_held = (
                i == j == 0
                or any(is_distinctive(x) and a.count(x) == 1 for x in a[i:at])
                or (own_words(a[at]) and a.count(a[at]) == b.count(a[at]) == 1 < size)
            )
            return new[j + at - i][0] if is_held else None
    _, i, i_end, j, j_end = next(each for each in matcher.get_opcodes() if each[1] <= at < each[2])
    edited = _edited(a[at], a[i:i_end], b[j:j_end]) if anchor.side == "new" else None
    return None if edited is None else new[j + edited][0]


def _edited(line: str, replaced: Sequence[str], replacements: Sequence[str]) -> int | None:
    """Find a line's edited form among what took its place, if no other line could be meant."""

    def are_alike(one: str, other: str) -> bool:
        if max(len(one), len(other)) > _LONGEST_COMPARED:
            return False
        return SequenceMatcher(None, one, other, autojunk=False).ratio() >= _ALIKE

    if not own_words(line) or len(replaced) + len(replacements) > _MOST_COMPARED:
        return None
    found = [place for place, each in enumerate(replacements) if are_alike(line, each)]
    is_clear = len(found) == 1 == sum(are_alike(x, replacements[found[0]]) for x in replaced)
    return found[0] if is_clear else None
