"""Files: the settings, the projects' folders, and git."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Protocol

from consensus_core.ports.work import Stop
from consensus_core.rules.builds.origins import CodeOrigin
from consensus_core.rules.builds.snapshots import BuildRange, Snapshot
from consensus_core.rules.exchange.folder import Files
from consensus_core.rules.runs.commits import FileChange, FolderState, Patch
from consensus_core.rules.runs.scope import Scope
from consensus_core.rules.settings import ServerSettings


class SettingsFile(Protocol):
    """Where the settings that come before the database are kept."""

    @property
    def path(self) -> str | None:
        """The file's path, if there is a file."""

    def read(self) -> ServerSettings:
        """Read the settings, or their defaults."""

    def write(self, settings: ServerSettings) -> None:
        """Replace the settings."""

    def ignored(self) -> list[str]:
        """Say of each key that is no setting that it is ignored."""


class Folder(Protocol):
    """A project's folder, held to its scope. Paths are relative to it."""

    def paths(self, pattern: str) -> Iterator[str]:
        """List the files that a glob matches."""

    def search(
        self, pattern: str, glob: str, *, ignore_case: bool
    ) -> Iterator[tuple[str, int, str]]:
        """List the lines that a regular expression matches, by path and number."""

    def read(self, path: str) -> bytes:
        """Read a file."""

    def write(self, path: str, data: bytes) -> None:
        """Make or replace a file."""

    def run(self, command: str) -> tuple[int, str]:
        """Run a listed command, and give its exit code and what it printed."""


class Workspace(Protocol):
    """The projects' folders."""

    def resolve(self, path: str) -> str:
        """Give the absolute form of a folder's path."""

    def default_path(self, name: str, taken: Collection[str | None]) -> str | None:
        """Choose a folder for a project that was given none. Without a home there is none."""

    def read(self, path: str) -> Files:
        """Read the project files that a folder holds, if any."""

    def write(self, path: str, wanted: Files) -> None:
        """Make a folder hold these project files and no others."""

    def prepare(self, path: str) -> None:
        """See that a folder is there. One that we chose ourselves is made."""

    def files(self, scope: Scope, stop: Stop, run_id: str, withheld: Sequence[str]) -> Folder:
        """Open a folder for a run, whose commands get none of some environment variables."""

    def end_leftovers(self, run_id: str) -> None:
        """End any process of this machine that a run started."""


class Git(Protocol):
    """The repository that a folder is in. A failure is an `Unavailable` in git's own words."""

    def pull(self, folder: str) -> str:
        """Merge in what the remote has, and give what git said."""

    def push(self, folder: str) -> None:
        """Push."""

    def branch(self, folder: str) -> str | None:
        """Name the branch that is checked out."""

    def watching(self, folder: str, changes: list[FileChange]) -> AbstractContextManager[None]:
        """Add what a block changes to a list."""

    def commit(self, folder: str, changes: Sequence[FileChange], message: str) -> str | None:
        """Commit some changes and no others. Give the short hash, or None if there were none."""

    def preview(self, scope: Scope, changes: Sequence[FileChange]) -> Patch:
        """Show what `commit` would take."""

    def diff(self, scope: Scope, commits: str) -> Patch:
        """Show what one commit changed, or a range."""

    def state(self, folder: str) -> FolderState:
        """Record a folder's files as they are now."""

    def changes_since(self, folder: str, start: FolderState) -> tuple[FileChange, ...]:
        """List what has changed in a folder."""

    def snapshot(self, folder: str, wanted: BuildRange) -> Snapshot:
        """Take the diff of some work, or say in it why there is none."""

    def snapshot_of(self, folder: str, changes: Sequence[FileChange]) -> Snapshot:
        """Take the diff of some runs' changes, but for what has been taken back."""

    def uncommitted(self, folder: str, changes: Sequence[FileChange]) -> Snapshot:
        """Do the same for the files that are not committed as they stand."""

    def discard(self, folder: str, changes: Sequence[FileChange]) -> None:
        """Undo some runs' changes in the working files, and leave other work as it is."""

    def trace(self, folder: str, target: str) -> CodeOrigin | None:
        """Trace FILE:LINE, or a commit's name, to the commit and what it changed."""
