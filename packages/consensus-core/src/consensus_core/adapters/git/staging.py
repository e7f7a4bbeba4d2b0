"""Tells a run's changes from the user's, in an index of our own. No working file is touched."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import quote_from_bytes, unquote_to_bytes

from consensus_core.adapters.git.repository import Repository
from consensus_core.rules.errors import Unavailable
from consensus_core.rules.runs import commits
from consensus_core.rules.runs.commits import FileChange, FolderState

_ABSENT = "000000"
CONFLICT = "conflict"


class Staged(NamedTuple):
    """Whether an index differs from the last commit; and which files hold the user's work too."""

    differs: bool
    tangled: list[str]


def snapshot(repository: Repository) -> str:
    """Store the folder's files as they are now, but for the ignored. Give their tree's id."""
    try:
        # A file with the wrong line endings is no reason to record none.
        add = ("-c", "core.safecrlf=false", "add", "--all", "--ignore-errors")
        repository.ask(*add, "--", f":(literal){repository.folder}")
    except Unavailable as failure:
        if "fatal:" in failure.message:  # else it has added all that it could read
            raise
    return repository.ask("write-tree")


def ignored(repository: Repository) -> tuple[str, ...]:
    """List what git ignores now. A folder ends with a slash."""
    listed = repository.names("status", "--porcelain", "-z", "--ignored=matching", "--no-renames")
    return tuple(_escaped(each[3:]) for each in listed if each.startswith("!! "))


def changes_since(repository: Repository, start: FolderState) -> list[FileChange]:
    """List what has changed in the folder."""
    # A file that only an edit of .gitignore brought to light is not the run's.
    folders = tuple(each for each in start.ignored if each.endswith("/"))
    return [
        each
        for each in differences(repository, start.tree, snapshot(repository))
        if each.before or not (each.path in start.ignored or each.path.startswith(folders))
    ]


def differences(repository: Repository, before: str, after: str) -> list[FileChange]:
    """List the files that differ between two trees. Paths are escaped, as they need not be text."""
    fields = repository.names("diff-tree", "-r", "-z", "--no-renames", before, after)
    found = []
    for line, path in zip(fields[::2], fields[1::2], strict=True):
        old_mode, new_mode, old, new, _ = line.removeprefix(":").split()
        found.append(
            FileChange(
                path=_escaped(path),
                before=None if old_mode == _ABSENT else f"{old_mode} {old}",
                after=None if new_mode == _ABSENT else f"{new_mode} {new}",
            )
        )
    return found


def stage(repository: Repository, changes: Sequence[FileChange]) -> Staged:
    """Fill the index with the last commit and some changes."""
    head = repository.head()
    with TemporaryDirectory() as scratch:
        working = snapshot(repository.with_index(Path(scratch, "index"), copied=True))
    entries, tangled = {}, []
    # Any other file has since been committed, or put back as it was.
    for file in differences(repository, head, working):
        own = commits.joined(change for change in changes if change.path == file.path)
        if (entry := replayed(repository, file, own)) == CONFLICT:
            tangled.append(unquote_to_bytes(file.path).decode(errors="replace"))
        if entry != file.before:
            entries[file.path] = file.after if entry == CONFLICT else entry
    repository.ask("read-tree", head)
    set_entries(repository, entries)
    return Staged(bool(entries), tangled)


def catch_up(repository: Repository, old_head: str) -> None:
    """Bring the user's own index up to a new commit, keeping whatever they had staged."""
    with TemporaryDirectory() as scratch:
        theirs = repository.with_index(Path(scratch, "index"), copied=True).ask("write-tree")
    staged = {each.path: each.after for each in differences(repository, old_head, theirs)}
    entries = {
        each.path: merged(repository, staged.get(each.path, each.before), each.before, each.after)
        for each in differences(repository, old_head, repository.head())
    }
    set_entries(repository, {path: entry for path, entry in entries.items() if entry != CONFLICT})


def set_entries(repository: Repository, entries: Mapping[str, str | None]) -> None:
    """Put files in the index by their modes and ids, or take them out."""
    gone = f"0 {'0' * len(repository.empty_tree())}"
    lines = (
        f"{entry or gone}\t".encode() + unquote_to_bytes(p) + b"\0" for p, entry in entries.items()
    )
    repository.ask("update-index", "-z", "--index-info", given=b"".join(lines))


def _escaped(path: str) -> str:
    return quote_from_bytes(os.fsencode(path))


def replayed(repository: Repository, file: FileChange, own: Sequence[FileChange]) -> str | None:
    """Make some changes to a file as it is committed, but for what the user has taken back."""
    staged = file.before
    for change, later in zip(own, [*(each.before for each in own[1:]), file.after], strict=False):
        # What the file would be without this change, and so how much of it is still there.
        without = merged(repository, later, change.after, change.before)
        old, new = (change.before, change.after) if without == CONFLICT else (without, later)
        if old != new:
            is_whole = new is None or old == file.before
            staged = new if is_whole else merged(repository, staged, old, new)
        if staged == CONFLICT:
            break
    return staged


def merged(
    repository: Repository, ours: str | None, old: str | None, new: str | None
) -> str | None:
    """Carry the change from `old` to `new` into `ours`."""
    if ours in (old, new):
        return new
    if not (ours and old and new):
        return CONFLICT
    with TemporaryDirectory() as scratch:
        sides = [Path(scratch, name) for name in ("ours", "old", "new")]
        try:
            for side, entry in zip(sides, (ours, old, new), strict=True):
                side.write_bytes(repository.output("cat-file", "blob", entry.split()[1]))
            text = repository.output("merge-file", "--stdout", *map(str, sides))
        except Unavailable:
            return CONFLICT
    stored = repository.ask("hash-object", "-w", "--stdin", "--no-filters", given=text)
    mode = (ours if old.split()[0] == new.split()[0] else new).split()[0]
    return f"{mode} {stored}"
