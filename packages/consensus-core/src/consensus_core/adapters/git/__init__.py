"""The `Git` port."""

import os
import shutil
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from consensus_core.adapters.git import blame, mends, run_changes, staging
from consensus_core.adapters.git.repository import Repository
from consensus_core.rules import limits
from consensus_core.rules.builds.origins import CodeOrigin
from consensus_core.rules.builds.snapshots import BuildRange, Snapshot
from consensus_core.rules.errors import ConsensusError, Unavailable
from consensus_core.rules.runs.commits import FileChange, FolderState, Patch
from consensus_core.rules.runs.scope import Scope

_LARGEST_PATCH = limits.MB
_UNFINISHED = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")
# A repository's settings must not make a diff run a program, or change its form.
_DIFF = ("diff", "--no-ext-diff", "--no-textconv", "--no-color", "--no-renames", "--relative")


class GitProgram:
    """The machine's own git, with the user's own settings and hooks.

    A folder that has no git is followed from a repository of ours, under `shadows`.
    """

    def __init__(self, shadows: Path | None = None) -> None:
        self._turn, self._shadows = threading.Lock(), shadows

    def pull(self, folder: str) -> str:
        """Merge in what the remote has. A pull that conflicts is undone."""
        with self._turn:
            repository = _settled(folder)
            try:
                return repository.ask("pull", "--no-rebase", "--no-edit", "--no-autostash")
            except Unavailable:
                with suppress(Unavailable):
                    repository.ask("merge", "--abort")
                raise

    def push(self, folder: str) -> None:
        """Push, as the repository is set up to."""
        Repository.around(folder).ask("push")

    def branch(self, folder: str) -> str | None:
        """Name the branch that is checked out."""
        return Repository.around(folder).ask("branch", "--show-current") or None

    @contextmanager
    def watching(self, folder: str, changes: list[FileChange]) -> Iterator[None]:
        """Add what a block changes in a folder to a list. If it cannot be followed, nothing."""
        try:
            repository = self._following(folder)
            if repository.is_shadow:  # one too large to follow is no reason to refuse a write
                staging.snapshot(repository)
        except Unavailable:
            yield
            return
        with TemporaryDirectory() as scratch:
            # A shadow's index is ours, and keeping it spares git from reading every file again.
            own = repository.with_index(Path(scratch, "index"), copied=True)
            index = repository if repository.is_shadow else own
            start = FolderState(staging.snapshot(index), staging.ignored(repository))
            try:
                yield
            finally:
                changes += staging.changes_since(index, start)

    def state(self, folder: str) -> FolderState:
        """Record a folder's files as they are now."""
        with TemporaryDirectory() as scratch:
            repository = self._following(folder)
            index = repository.with_index(Path(scratch, "index"), copied=True)
            return FolderState(staging.snapshot(index), staging.ignored(repository))

    def changes_since(self, folder: str, start: FolderState) -> tuple[FileChange, ...]:
        """List what has changed in a folder."""
        with TemporaryDirectory() as scratch:
            index = self._following(folder).with_index(Path(scratch, "index"), copied=True)
            return tuple(staging.changes_since(index, start))

    def snapshot(self, folder: str, wanted: BuildRange) -> Snapshot:
        """Take the diff of some work, or say in it why there is none."""
        try:
            repository = Repository.around(folder)
        except Unavailable:
            return Snapshot(trouble="no diff was sent, and git cannot read the project's folder")
        return _or_trouble(lambda: mends.take(repository, wanted))

    def snapshot_of(self, folder: str, changes: Sequence[FileChange]) -> Snapshot:
        """Take the diff of some runs' changes, but for what has been taken back."""
        return _or_trouble(
            lambda: run_changes.snapshot(self._following(folder), changes, pending=False)
        )

    def uncommitted(self, folder: str, changes: Sequence[FileChange]) -> Snapshot:
        """Do the same for the files that are not committed as they stand."""
        return _or_trouble(
            lambda: run_changes.snapshot(self._following(folder), changes, pending=True)
        )

    def discard(self, folder: str, changes: Sequence[FileChange]) -> None:
        """Undo some runs' changes in the working files, and leave other work as it is."""
        with self._turn:
            run_changes.discard(self._following(folder), changes)

    def trace(self, folder: str, target: str) -> CodeOrigin | None:
        """Trace FILE:LINE, or a commit's name, to the commit and what it changed."""
        return blame.trace(Repository.around(folder), target)

    def commit(self, folder: str, changes: Sequence[FileChange], message: str) -> str | None:
        """Commit some changes and no others. Give the short hash, or None if there were none."""
        with self._turn, TemporaryDirectory() as scratch:
            repository = _settled(folder)
            index = repository.with_index(Path(scratch, "index"))
            old_head, (differs, tangled) = repository.head(), staging.stage(index, changes)
            if tangled:
                raise Unavailable(
                    f"the run's change to {', '.join(tangled)} cannot be separated from other work "
                    "that is not committed; commit that file yourself, then commit the build again"
                )
            if not differs:
                return None
            index.ask("commit", "--cleanup=whitespace", "--file=-", given=message.encode())
            staging.catch_up(repository, old_head)
            return repository.ask("rev-parse", "--short", "HEAD")

    def preview(self, scope: Scope, changes: Sequence[FileChange]) -> Patch:
        """Show what `commit` would take."""
        with TemporaryDirectory() as scratch:
            index = Repository.around(scope.folder).with_index(Path(scratch, "index"))
            staging.stage(index, changes)
            return _patch(index, scope, "--cached")

    def diff(self, scope: Scope, commits: str) -> Patch:
        """Show what one commit changed, or a range."""
        repository = Repository.around(scope.folder)
        if ".." in commits:
            return _patch(repository, scope, "--end-of-options", commits)
        listed = repository.ask("rev-list", "--parents", "-1", "--end-of-options", commits, "--")
        commit, parent, *_ = *listed.split(), repository.empty_tree(), ""
        return _patch(repository, scope, parent, commit)

    def _following(self, folder: str) -> Repository:
        with suppress(Unavailable):
            return Repository.around(folder)
        if self._shadows is None:
            self._shadows = Path(mkdtemp())
            weakref.finalize(self, shutil.rmtree, self._shadows, ignore_errors=True)
        name = sha256(os.fsencode(folder)).hexdigest()[:20]
        return Repository.shadowing(folder, self._shadows / name)


def _or_trouble(take: Callable[[], Snapshot]) -> Snapshot:
    try:
        return take()
    except (ConsensusError, ModuleNotFoundError) as failure:
        return Snapshot(trouble=str(failure))


def _settled(folder: str) -> Repository:
    repository = Repository.around(folder)
    if any((repository.git_folder / name).exists() for name in _UNFINISHED):
        raise Unavailable("a merge, rebase or the like is under way in the folder; finish it first")
    return repository


def _patch(repository: Repository, scope: Scope, *sides: str) -> Patch:
    inside = ("-C", scope.folder, *_DIFF)
    changed = repository.names(*inside, "--name-only", "-z", *sides, "--")
    hidden = [path for path in changed if not scope.allows(path)]
    wanted = [".", *(f":(exclude,literal){path}" for path in hidden)]
    form = ("--src-prefix=a/", "--dst-prefix=b/")
    data = repository.output(*inside, *form, *sides, "--", *wanted, limit=_LARGEST_PATCH + 1)
    return Patch(
        text=limits.storable(data[:_LARGEST_PATCH].decode(errors="replace")),
        left_out=tuple(map(limits.storable, hidden)),
        cut_short=len(data) > _LARGEST_PATCH,
    )
