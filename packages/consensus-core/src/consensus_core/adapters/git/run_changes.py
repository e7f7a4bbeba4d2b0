"""Shows or takes back what runs changed in a folder, apart from anybody else's work there."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote, unquote_to_bytes

from consensus_core.adapters.files.writing import trying_to
from consensus_core.adapters.git import diffs, history, snapshots, staging
from consensus_core.adapters.git.repository import Repository
from consensus_core.rules.builds.snapshots import Snapshot
from consensus_core.rules.errors import Conflict
from consensus_core.rules.runs import commits
from consensus_core.rules.runs.commits import FileChange


def snapshot(repository: Repository, changes: Sequence[FileChange], *, pending: bool) -> Snapshot:
    """Take the diff of the changes that still stand; with `pending`, in uncommitted files only."""
    with snapshots.working_tree(repository) as (apart, tree):
        dirty = {each.path for each in staging.differences(apart, apart.head(), tree)}
        old, new = {}, {}
        for file, own in _by_file(apart, tree, changes):
            if file.path in dirty or not pending:
                entry = staging.replayed(apart, file, own)
                old[file.path] = file.before
                new[file.path] = own[-1].after if entry == staging.CONFLICT else entry
        sides = _tree(apart, old), _tree(apart, new)
        found = diffs.between(apart, *sides, prefix=repository.prefix)
        known = {*snapshots.paths_in(apart, tree)} - {file.path for file in found.files}
        return Snapshot(
            uncommitted=not repository.is_shadow and any(old[p] != new[p] for p in dirty & {*old}),
            author=history.author(repository),
            prefix=repository.prefix,
            files=found.files,
            known=tuple(sorted(known.union(snapshots.paths_in(apart, sides[0])))),
            cut_short=found.cut_short,
        )


def discard(repository: Repository, changes: Sequence[FileChange]) -> None:
    """Undo some uncommitted changes in the working files: all of them, or none."""
    with snapshots.working_tree(repository) as (apart, tree):
        dirty = {each.path for each in staging.differences(apart, apart.head(), tree)}
        wanted = {}
        for file, own in _by_file(apart, tree, changes):
            entry = file.after
            for change in reversed(own):
                if entry != staging.CONFLICT:
                    entry = staging.merged(apart, entry, change.after, change.before)
            if entry != file.after and (file.path in dirty or repository.is_shadow):
                wanted[file.path] = entry
        if tangled := [
            unquote(path) for path, entry in wanted.items() if entry == staging.CONFLICT
        ]:
            raise Conflict(
                f"{', '.join(tangled)} changed after the run, so nothing was discarded; "
                "undo the run's changes yourself, or keep them"
            )
        staging.set_entries(apart, wanted)
        for path in (unquote(p, errors="surrogateescape") for p in wanted if wanted[p] is None):
            with trying_to(f"remove {path}"):
                (repository.top / path).unlink(missing_ok=True)
        restored = b"".join(unquote_to_bytes(p) + b"\0" for p, entry in wanted.items() if entry)
        apart.ask("checkout-index", "--force", "-z", "--stdin", given=restored)


def _by_file(
    repository: Repository, tree: str, changes: Sequence[FileChange]
) -> Iterator[tuple[FileChange, list[FileChange]]]:
    """Give each file as it was before its first change and is now, with those changes."""
    everything = staging.differences(repository, repository.empty_tree(), tree)
    now = {each.path: each.after for each in everything}
    of_file = defaultdict(list)
    for change in changes:
        of_file[change.path].append(change)
    for path, own in of_file.items():
        yield FileChange(path=path, before=own[0].before, after=now.get(path)), commits.joined(own)


def _tree(repository: Repository, entries: Mapping[str, str | None]) -> str:
    with TemporaryDirectory() as scratch:
        index = repository.with_index(Path(scratch, "index"))
        staging.set_entries(index, entries)
        return index.ask("write-tree")
