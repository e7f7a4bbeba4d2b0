"""Keeps secrets and excluded files out of a stored diff."""

from collections.abc import Collection

import attrs

from consensus_core.rules.builds.diffs import Hunk
from consensus_core.rules.builds.snapshots import Snapshot
from consensus_core.rules.governance.payloads import Scanner
from consensus_core.rules.runs.scope import Scope
from consensus_core.rules.runs.transcripts import scrubbed


def in_view(snapshot: Snapshot, scope: Scope) -> Snapshot:
    """Drop the lines of the files that Include or Exclude keep from view, and list those."""
    if not (scope.include or scope.exclude):
        return snapshot
    hidden = {file.path for file in snapshot.files if not all(map(scope.allows, file.paths))}
    files = (attrs.evolve(f, hunks=()) if f.path in hidden else f for f in snapshot.files)
    left_out = tuple(sorted(hidden.union(snapshot.left_out)))
    return attrs.evolve(snapshot, files=tuple(files), left_out=left_out)


def masked(snapshot: Snapshot, scanner: Scanner, secrets: Collection[str]) -> Snapshot:
    """Mask what the guards would, and some known secrets. The repository's paths are not kept."""
    files = (
        attrs.evolve(file, hunks=tuple(_masked(hunk, scanner, secrets) for hunk in file.hunks))
        for file in snapshot.files
    )
    return attrs.evolve(snapshot, files=tuple(files), known=())


def _masked(hunk: Hunk, scanner: Scanner, secrets: Collection[str]) -> Hunk:
    """Scan a hunk as one text, since a key may span lines, and keep every line in its place."""
    text = "\n".join([hunk.heading.replace("\n", " "), *(line[1:] for line in hunk.lines)])
    pieces, end = [], 0
    for span in scanner.sensitive(text):
        breaks = text.count("\n", span.start, span.end)
        pieces += [text[end : span.start], "\n".join([f"[masked: {span.what}]"] * (breaks + 1))]
        end = span.end
    one_line = [secret for secret in secrets if "\n" not in secret]
    heading, *lines = scrubbed("".join([*pieces, text[end:]]), one_line).split("\n")
    marked = (old[0] + new for old, new in zip(hunk.lines, lines, strict=True))
    return attrs.evolve(hunk, heading=heading, lines=tuple(marked))
