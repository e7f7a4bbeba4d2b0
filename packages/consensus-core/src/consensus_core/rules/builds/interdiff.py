"""What changed from one round of a build to a later one."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Literal

import attrs

from consensus_core.rules.builds.diffs import FileDiff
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
    found = []
    for path in sorted({*old, *new}):
        a, b = old.get(path), new.get(path)
        is_readable = all(f.hunks for f in (a, b) if f)
        lines = tuple(_lines(a, b)) if is_readable else ()
        if not (a and b):
            found.append(RoundChange(path=path, status="new" if b else "dropped", lines=lines))
        elif (
            lines
            or (a.status, a.mode) != (b.status, b.mode)
            or (not is_readable and a.blob != b.blob)
        ):
            found.append(RoundChange(path=path, status="changed", lines=lines))
    return tuple(found)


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
