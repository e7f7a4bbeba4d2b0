"""A build's diff as it was taken from a folder."""

from datetime import datetime

import attrs

from consensus_core.rules import limits
from consensus_core.rules.builds.diffs import FileDiff
from consensus_core.rules.errors import Invalid
from consensus_core.rules.wire import SPARSE

DIFF_BYTES = 5 * limits.MB
# As JSON, and with the repository's paths, a diff of that size takes several times as much.
REQUEST_BYTES = 32 * limits.MB


@attrs.frozen(kw_only=True)
class BuildCommit:
    """A commit. A rebase keeps all of this but the id. `subject` and `patch` are fingerprints."""

    id: str
    author: str
    at: datetime
    subject: str
    patch: str

    @property
    def authorship(self) -> tuple[str, datetime, str]:
        """What even a rebase with conflicts keeps."""
        return self.author, self.at, self.subject


@attrs.frozen(kw_only=True)
class Snapshot:
    """What changed in a folder from the commit `base` to `head`, or on to the working tree.

    Paths are relative to the folder, whose own path in the repository is `prefix`. `known` lists
    the paths before the change. `others` are commits in the range that are somebody else's work,
    and `others_lines` has the fingerprints of their lines. `trouble` says why there is no diff.
    """

    base: str | None = None
    head: str | None = None
    commits: tuple[BuildCommit, ...] = ()
    uncommitted: bool = False
    # The address that a commit in this folder would have as its author.
    author: str = attrs.field(default="", metadata=SPARSE)
    prefix: str = attrs.field(default="", metadata=SPARSE)
    # A fingerprint of the worktree that it was taken in.
    worktree: str = attrs.field(default="", metadata=SPARSE)
    files: tuple[FileDiff, ...] = ()
    known: tuple[str, ...] = attrs.field(default=(), metadata=SPARSE)
    others: tuple[BuildCommit, ...] = attrs.field(default=(), metadata=SPARSE)
    others_lines: tuple[str, ...] = attrs.field(default=(), metadata=SPARSE)
    cut_short: bool = attrs.field(default=False, metadata=SPARSE)
    left_out: tuple[str, ...] = attrs.field(default=(), metadata=SPARSE)
    # Uncommitted files that the diff of a mend leaves out, as they may be other work.
    passed_over: tuple[str, ...] = attrs.field(default=(), metadata=SPARSE)
    trouble: str | None = attrs.field(default=None, metadata=SPARSE)


@attrs.frozen(kw_only=True)
class LastRound:
    """Where a round stood, the paths that it `changed`, and those that its plan `asked` for."""

    base: str | None
    head: str | None
    prefix: str
    worktree: str
    others: tuple[str, ...]
    changed: tuple[str, ...]
    asked: tuple[str, ...]
    with_working_tree: bool


@attrs.frozen(kw_only=True)
class BuildRange:
    """Which work is a build: the named `commits`, or else all that was done `since` a time.

    With neither, it is the branch and the working tree against the default branch. `earlier` has
    the commits of the build's last round. With `last_round`, the work is that round and its mend.
    """

    commits: str | None = None
    since: datetime | None = None
    earlier: tuple[BuildCommit, ...] = ()
    # In place of `earlier`, the Commits of a log that has no diff, such as one from 0.1.0.
    earlier_range: str | None = attrs.field(default=None, metadata=SPARSE)
    last_round: LastRound | None = attrs.field(default=None, metadata=SPARSE)


def within_limit(snapshot: Snapshot) -> Snapshot:
    """Refuse lines that are no diff's. Past the size limit, keep only the list of files."""
    size = 0
    for file in snapshot.files:
        limits.required(file.path, "a file's Path")
        lines = [line for hunk in file.hunks for line in hunk.lines]
        if any(not line.startswith(("+", "-", " ")) or "\n" in line for line in lines):
            raise Invalid(f"each line in the hunks of {file.path} must start with +, - or a space")
        size += len("\n".join([*lines, *(hunk.heading for hunk in file.hunks)]).encode())
    if size <= DIFF_BYTES:
        return snapshot
    files = tuple(attrs.evolve(file, hunks=()) for file in snapshot.files)
    return attrs.evolve(snapshot, files=files, cut_short=True)
