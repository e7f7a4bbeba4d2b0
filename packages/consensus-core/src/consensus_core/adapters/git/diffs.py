"""Reads the difference between two trees as files and hunks."""

import io
import os
from collections.abc import Iterator, Sequence
from itertools import groupby

import attrs

from consensus_core.adapters.git.repository import Repository
from consensus_core.kernel.extras import needing
from consensus_core.rules import limits
from consensus_core.rules.builds.diffs import FileDiff, FileStatus, Hunk
from consensus_core.rules.builds.snapshots import DIFF_BYTES
from consensus_core.rules.exchange.folder import FOLDER

# Plumbing reads few of a repository's settings, and these options override the rest.
DIFF_TREE = (
    "-c", "diff.suppressBlankEmpty=false", "diff-tree", "-r", "--no-ext-diff", "--no-textconv",
    "--no-color", "--find-renames", "-l2000", "--ignore-submodules=none",
)  # fmt: skip
_STATUS: dict[str, FileStatus] = {"A": "added", "D": "deleted", "R": "renamed"}
_HEADER = b"\ndiff --git "
_CUT = 64 * limits.MB


@attrs.frozen
class Difference:
    """The files that differ, and git's own patch. Past the size limit the files have no hunks."""

    files: tuple[FileDiff, ...]
    patch: bytes
    cut_short: bool


def between(
    repository: Repository, old: str, new: str, *, prefix: str = "", paths: Sequence[str] = ()
) -> Difference:
    """Compare two trees or commits: under a prefix, or at some paths, or whole."""
    inside = [f"--relative={prefix}"] if prefix else []
    wanted = [f":(top,literal){path}" for path in paths]
    asked = (*DIFF_TREE, "-z", *inside, old, new)
    output = repository.output(*asked, "--raw", "--patch", "--", *wanted, limit=_CUT)
    listing, _, patch = output.partition(b"\0\0")
    files = list(_listed(listing))
    if cut_short := len(patch) > DIFF_BYTES:
        counts = _counts(repository.output(*asked, "--numstat", "--", *wanted))
        files = [_counted(*each) for each in zip(files, counts, strict=True)]
    else:
        # Names come from the listing, since a patch's own headers are ambiguous for odd ones.
        sections = (b"\n" + patch).split(_HEADER)[1:]
        # A file that became a link, or the reverse, has two sections with the same header.
        grouped = (list(g) for _, g in groupby(sections, lambda each: each.partition(b"\n")[0]))
        files = [_parsed(*each) for each in zip(files, grouped, strict=True)]
    kept = tuple(file for file in files if not file.path.startswith(f"{FOLDER}/"))
    return Difference(kept, patch, cut_short)


def text_of(data: bytes | str) -> str:
    """Read a name or a line that need not be UTF-8."""
    return limits.storable(os.fsencode(data).decode(errors="replace"))


def _listed(listing: bytes) -> Iterator[FileDiff]:
    fields = filter(None, listing.split(b"\0"))
    for record in fields:
        old_mode, mode, _, blob, letter = record.decode().removeprefix(":").split()
        status = _STATUS.get(letter[0], "modified")
        old_path = text_of(next(fields)) if status == "renamed" else None
        yield FileDiff(
            text_of(next(fields)),
            status,
            old_path,
            blob="" if status == "deleted" else blob,
            mode=old_mode if status == "deleted" else mode,
            old_mode=None if status in ("added", "deleted") or old_mode == mode else old_mode,
        )


def _counts(numstat: bytes) -> Iterator[tuple[bytes, bytes]]:
    fields = filter(None, numstat.split(b"\0"))
    for record in fields:
        added, removed, path = record.split(b"\t", 2)
        if not path:  # a rename, whose two paths follow
            next(fields), next(fields)
        yield added, removed


def _counted(file: FileDiff, counts: tuple[bytes, bytes]) -> FileDiff:
    if counts[0] == b"-":
        return attrs.evolve(file, binary=True)
    return attrs.evolve(file, added=int(counts[0]), removed=int(counts[1]))


def _parsed(file: FileDiff, sections: Sequence[bytes]) -> FileDiff:
    hunks: list[Hunk] = []
    binary, added, removed = False, 0, 0
    for section in sections:
        header, start, body = section.partition(b"\n@@ ")
        binary |= b"\nBinary files " in header
        added, removed = added + body.count(b"\n+"), removed + body.count(b"\n-")
        hunks += _hunks(text_of(start + body.removesuffix(b"\n"))) if start else ()
    return attrs.evolve(file, binary=binary, added=added, removed=removed, hunks=tuple(hunks))


def _hunks(body: str) -> Iterator[Hunk]:
    with needing("reading a diff", "governance"):
        from unidiff.patch import PatchSet  # noqa: PLC0415

    (parsed,) = PatchSet(io.StringIO(f"--- a\n+++ b{body}\n"))
    for hunk in parsed:
        lines: list[str] = []
        unended = []
        for line in hunk:
            if line.line_type == "\\":
                unended.append(len(lines) - 1)
            else:
                lines.append(line.line_type + line.value[:-1])
        returns = 0
        if "\r" in body:
            returns = sum(each.endswith("\r") for each in lines)
            lines = [each.removesuffix("\r") for each in lines]
        yield Hunk(
            hunk.source_start,
            hunk.target_start,
            hunk.section_header.rstrip(),
            tuple(lines),
            crlf=0 < returns == len(lines) - len(unended),
            unended=tuple(unended),
        )
