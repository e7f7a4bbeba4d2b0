"""What runs changed in a folder, and the commit that takes it."""

from collections.abc import Iterable, Sequence
from datetime import datetime

import attrs

from consensus_core.rules.plans.plans import Plan
from consensus_core.rules.plans.threads import Thread
from consensus_core.rules.runs.runs import Run


@attrs.frozen(kw_only=True)
class FileChange:
    """One file before and after, each as git's mode and object id; or None where it was not."""

    path: str
    before: str | None
    after: str | None


@attrs.frozen
class FolderState:
    """A folder at one moment: git's id for the tree of its files, and the paths that it ignores."""

    tree: str
    ignored: tuple[str, ...]


@attrs.frozen(kw_only=True)
class RunChanges:
    """What one run changed, in order. It is kept with the plan, and outlives the run's record."""

    folder: str
    started: datetime
    changes: tuple[FileChange, ...]
    # While an agent program is at work, its changes are all that differs from this.
    start: FolderState | None = None
    # Whether the run ended with no build log, and nobody has chosen to keep what it left.
    leftover: bool = False


@attrs.frozen(kw_only=True)
class Patch:
    """A git diff. `left_out` lists the changed files that Include or Exclude keep from view."""

    text: str
    left_out: tuple[str, ...] = ()
    cut_short: bool = False


def covered(log: Thread, footprints: Sequence[RunChanges], folder: str) -> list[RunChanges]:
    """List what a build log answers for: the runs up to the last one that posted in it."""
    worked = log.build.worked if log.build else None
    return [
        each for each in footprints if worked and each.started <= worked and each.folder == folder
    ]


def is_due(log: Thread, live: Sequence[Run]) -> bool:
    """Tell whether a log waits for its commit, and no run that posted in it is still at work."""
    worked = log.build.worked if log.build else None
    at_work = any(run.started and worked and run.started <= worked for run in live)
    return bool(log.resolved and log.git and log.git.pending) and not at_work


def changes(footprints: Sequence[RunChanges]) -> tuple[FileChange, ...]:
    """Put the changes of some runs in one list."""
    return tuple(change for footprint in footprints for change in footprint.changes)


def joined(of_one_file: Iterable[FileChange]) -> list[FileChange]:
    """Make one change of any that follow each other with nobody else's between."""
    found: list[FileChange] = []
    for change in of_one_file:
        goes_on = found and found[-1].after == change.before
        found.append(attrs.evolve(found.pop(), after=change.after) if goes_on else change)
    return found


def message(plan: Plan, log: Thread) -> str:
    """Write a commit's message: the plan's title, the log, and the builder's later replies."""
    posts = [reply.text for reply in log.replies if reply.service and reply.token]
    return "\n\n".join([" ".join(plan.title.split()), *posts]) + "\n"


Footprint = RunChanges  # its name in 0.1.0
