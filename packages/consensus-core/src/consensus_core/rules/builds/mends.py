"""Decides which further work belongs to a build when its agent only replies.

A reply names no commits, so work that is in doubt is left for a report to name.
"""

from collections.abc import Collection, Iterable

from consensus_core.rules.builds import fingerprints
from consensus_core.rules.builds.incidental import Subjects
from consensus_core.rules.builds.rounds import BuildRound, BuildWarning
from consensus_core.rules.builds.snapshots import LastRound, Snapshot

ELSEWHERE = "the worktree does not hold the build's last round"
MIXED = "the build's files have also changed in work that may not be the build's"
OUTDATED = BuildWarning(
    "outdated", f"The agent has replied since this round, and {MIXED}. Ask it to report again."
)


def last_round(built: BuildRound, *, with_working_tree: bool) -> LastRound:
    """Describe a round to whoever takes the diff of its mend."""
    diff = built.diff
    asked = (file.path for step in built.check.steps for file in step.files)
    return LastRound(
        base=diff.base,
        head=diff.head,
        prefix=diff.prefix,
        worktree=diff.worktree,
        others=tuple(each.id for each in diff.others),
        changed=tuple(sorted(paths_of(diff))),
        asked=tuple(sorted({*asked, *(flag.path for flag in built.check.missing if flag.path)})),
        with_working_tree=with_working_tree,
    )


def paths_of(diff: Snapshot) -> set[str]:
    """List the paths that a diff changes."""
    return {path for file in diff.files for path in file.paths}


def related(paths: Iterable[str], own: Collection[str]) -> set[str]:
    """Pick the paths that are a build's own, or the tests of those."""
    subjects = Subjects(own)
    return {path for path in paths if path in own or subjects.tested_by(path)}


def is_mend(paths: Collection[str], own: Collection[str]) -> bool:
    """Tell whether at least half of a commit's files are related to a build."""
    return 2 * len(related(paths, own)) >= len(paths) > 0


def continues(old: Snapshot, new: Snapshot) -> bool:
    """Tell whether a diff still holds a round that had no commit to be known by."""
    if old.commits:
        return True
    if old.worktree and old.worktree == new.worktree:
        return not old.files or bool(paths_of(old) & paths_of(new))
    before, after = (fingerprints.of_lines(each.files) for each in (old, new))
    return any(fingerprints.is_distinctive(before[mark]) for mark in before.keys() & after.keys())


def differs(old: Snapshot, new: Snapshot) -> bool:
    """Tell whether any file came, went or has other content."""
    a, b = ({(f.path, f.status, f.blob, f.mode) for f in each.files} for each in (old, new))
    return a != b
