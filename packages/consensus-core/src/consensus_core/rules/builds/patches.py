"""A stored diff, written out as git writes one."""

import json
from collections.abc import Iterable, Iterator

from consensus_core.rules.builds.diffs import FileDiff, Hunk


def as_patch(files: Iterable[FileDiff]) -> str:
    """Write a unified diff."""
    return "".join(f"{line}\n" for file in files for line in _file(file))


def _file(file: FileDiff) -> Iterator[str]:
    old, new = _quoted(f"a/{file.old_path or file.path}"), _quoted(f"b/{file.path}")
    yield f"diff --git {old} {new}"
    if file.status == "added":
        old = "/dev/null"
        yield f"new file mode {file.mode}"
    elif file.status == "deleted":
        new = "/dev/null"
        yield f"deleted file mode {file.mode}"
    elif file.old_mode:
        yield from (f"old mode {file.old_mode}", f"new mode {file.mode}")
    if file.old_path:
        yield from (f"rename from {_quoted(file.old_path)}", f"rename to {_quoted(file.path)}")
    if file.binary:
        yield f"Binary files {old} and {new} differ"
    elif file.hunks:
        yield from (f"--- {old}", f"+++ {new}")
    for hunk in file.hunks:
        yield from _hunk(hunk)


def _hunk(hunk: Hunk) -> Iterator[str]:
    old, new = (sum(not line.startswith(mark) for line in hunk.lines) for mark in "+-")
    yield f"@@ -{hunk.old_start},{old} +{hunk.new_start},{new} @@ {hunk.heading}".rstrip()
    for place, line in enumerate(hunk.lines):
        if place in hunk.unended:
            yield from (line, "\\ No newline at end of file")
        else:
            yield line + "\r" * hunk.crlf


def _quoted(path: str) -> str:
    quoted = json.dumps(path, ensure_ascii=False)
    return path if quoted[1:-1] == path else quoted
