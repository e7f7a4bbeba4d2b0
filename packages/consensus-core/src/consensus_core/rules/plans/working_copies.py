"""The repository, branch and worktree that a plan was submitted from."""

import re

import attrs

from consensus_core.rules import limits
from consensus_core.rules.wire import SPARSE

_LONGEST_PATH_SHOWN = 40


@attrs.frozen(kw_only=True)
class WorkingCopy:
    """Where a plan's author works. It describes one machine, so it is never exported."""

    repository: str | None = attrs.field(default=None, metadata=SPARSE)
    branch: str | None = attrs.field(default=None, metadata=SPARSE)
    worktree: str | None = attrs.field(default=None, metadata=SPARSE)

    @property
    def label(self) -> str:
        """One line that tells it from the repository's other working copies."""
        path = self.worktree or ""
        if len(path) > _LONGEST_PATH_SHOWN:
            # Some agents give every worktree the same name, inside a folder of its own.
            path = "/".join(["…", *re.split(r"[/\\]", path)[-2:]])
        return " · ".join(filter(None, (self.repository, self.branch, path)))


def checked(given: WorkingCopy) -> WorkingCopy | None:
    """Trim a working copy's names, or refuse one that is too long. Give None if it has none."""
    names = {
        name: limits.label(value, f"WorkingCopy.{name.capitalize()}")
        for name, value in attrs.asdict(given).items()
        if value and value.strip()
    }
    return WorkingCopy(**names) if names else None
