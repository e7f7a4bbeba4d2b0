"""What changed from one round of a build to a later one."""

from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Literal

import attrs

from consensus_core.rules.builds.diffs import FileDiff
from consensus_core.rules.builds.fingerprints import is_distinctive
from consensus_core.rules.builds.snapshots import Snapshot


@attrs.frozen(kw_only=True)
class ChangedLine:
    """A line that came or went. One that the later diff adds has its `line` there."""

    op: Literal["added", "removed"]
    text: str
    line: int | None = None


@attrs.frozen(kw_only=True)
class RoundChange:
    """A file that is `new` in the later round, `changed` since, or `dropped` from the build."""

    path: str
    status: Literal["new", "changed", "dropped"]
    lines: tuple[ChangedLine, ...]


def between(earlier: Snapshot, later: Snapshot) -> tuple[RoundChange, ...]:
    """Compare what two rounds changed, so that a rebase alone shows nothing."""
    if earlier.trouble or later.trouble:
        return ()
    old, new = ({file.path: file for file in side.files} for side in (earlier, later))
    for before, after in renamed(earlier, later).items():
        old[after] = old.pop(before)
    found = []
    for path in sorted({*old, *new}):
        a, b = old.get(path), new.get(path)
        is_readable = all(f.hunks for f in (a, b) if f)
        lines = tuple(_lines(a, b)) if is_readable else ()
        if not (a and b):
            found.append(RoundChange(path=path, status="new" if b else "dropped", lines=lines))
        elif (
            lines
            or (a.path, a.status, a.mode) != (b.path, b.status, b.mode)
            or (not is_readable and a.blob != b.blob)
        ):
            found.append(RoundChange(path=path, status="changed", lines=lines))
    return tuple(found)


def renamed(earlier: Snapshot, later: Snapshot) -> dict[str, str]:
    """Pair the new files that a later round has under another name, with most of their lines.

    Git sees no rename there, since each round is compared with the code before the build.
    """
    gone, come = _added_only_in(earlier, later), _added_only_in(later, earlier)
    pairs = [
        (before, after)
        for before, a in gone.items()
        for after, b in come.items()
        if 2 * len(a & b) > max(len(a), len(b))
    ]
    counts = Counter(path for pair in pairs for path in pair)
    return {before: after for before, after in pairs if counts[before] == counts[after] == 1}


def _added_only_in(diff: Snapshot, other: Snapshot) -> dict[str, set[str]]:
    shared = {file.path for file in other.files}
    return {
        file.path: {text.strip() for _, text in file.added_lines() if is_distinctive(text)}
        for file in diff.files
        if file.status == "added" and file.path not in shared
    }


def _lines(old: FileDiff | None, new: FileDiff | None) -> Iterator[ChangedLine]:
    a, b = (
        [(n, text) for _, n, text in file.numbered() if text[:1] != " "] if file else []
        for file in (old, new)
    )
    matcher = SequenceMatcher(None, [text for _, text in a], [text for _, text in b])
    for tag, i, i_end, j, j_end in matcher.get_opcodes():
        if tag == "equal":
            continue
        for _, text in a[i:i_end]:
            # What the earlier round removed and the later one does not has come back.
            yield ChangedLine(op="removed" if text[:1] == "+" else "added", text=text[1:])
        for number, text in b[j:j_end]:
            if text[:1] == "+":
                yield ChangedLine(op="added", text=text[1:], line=number)
            else:
                yield ChangedLine(op="removed", text=text[1:])
