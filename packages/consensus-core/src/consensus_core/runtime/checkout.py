"""A folder of code, and the project that it belongs to.

The guard finds its project on every tool call. So that is done in wire JSON, which needs none of
the answers' classes, and what reads diffs is imported only when it is used.
"""

import os
import subprocess
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import attrs

from consensus_core.client.client import Client
from consensus_core.rules.errors import Forbidden, Invalid
from consensus_core.rules.plans.remotes import repository
from consensus_core.rules.wire import Json
from consensus_core.runtime.locations import Location

if TYPE_CHECKING:
    from consensus_core.answers import CodeReasons
    from consensus_core.rules.builds.descriptions import WorkCheck
    from consensus_core.rules.builds.snapshots import Snapshot
    from consensus_core.runtime.evidence import EvidenceSource


@attrs.frozen
class Checkout:
    """The top of the git repository around a folder, which all its worktrees share; else itself."""

    root: Path
    in_git: bool
    # The top of the folder's own worktree, which may not be `root`; its git folder; the folder.
    _paths: tuple[Path, Path, Path] | None = attrs.field(
        default=None, kw_only=True, eq=False, repr=False
    )

    @classmethod
    def around(cls, folder: Location) -> "Checkout":
        """Ask git."""
        asks = ["--path-format=absolute", "--git-common-dir", "--git-dir", "--show-toplevel"]
        try:
            common, own, top = map(Path, git_lines(folder, "rev-parse", *asks))
        except ValueError:
            return cls(Path(folder).resolve(), in_git=False)
        # Only a linked worktree has a git folder of its own.
        root = top if common == own else common.parent if common.name == ".git" else common
        return cls(root.resolve(), in_git=True, paths=(top.resolve(), own, Path(folder).resolve()))

    @property
    def worktree(self) -> "EvidenceSource | None":
        """The worktree that the folder is in."""
        from consensus_core.runtime.evidence import EvidenceSource

        return EvidenceSource(*self._paths) if self._paths else None

    @cached_property
    def remotes(self) -> list[str]:
        """The repositories that it fetches from, origin first, with no passwords in them."""
        lines = git_lines(self.root, "remote", "--verbose") if self.in_git else []
        listed = sorted(map(str.split, lines), key=lambda words: words[0] != "origin")
        urls = (words[1] for words in listed if "(fetch)" in words and ":" in words[1])
        return list(dict.fromkeys(filter(None, map(repository, urls))))

    def find_project(self, client: Client, *, remote: bool = False) -> str | None:
        """Give the id of this folder's project. A `remote` server may also know it by its name."""
        found = self._find(client, by_name=remote)["Project"]
        return found["Id"] if found else None

    def project(self, client: Client, *, remote: bool = False) -> str:
        """Give the id of this folder's project, made if it is missing."""
        found, origin = self._find(client, by_name=remote), next(iter(self.remotes), None)
        if found["Project"] is None:
            return self._make(client, None if remote else str(self.root), origin)
        project: str = found["Project"]["Id"]
        if origin and found.get("Remote") is None:
            with suppress(Forbidden):  # it is left for an Owner's checkout to do
                client.update_project(project=project, remote=origin)
        return project

    def snapshot(self, commits: str | None = None, *, since: datetime | None = None) -> "Snapshot":
        """Take the diff of some commits, or of the work since a time with the uncommitted files.

        With neither, it is the branch and the working tree against the default branch.
        """
        from consensus_core.rules.builds.snapshots import BuildRange

        return self._here.snapshot(BuildRange(commits=commits, since=since))

    def check(
        self,
        plan: str | Mapping[str, str],
        commits: str | None = None,
        *,
        files: Sequence[Location] = (),
    ) -> "WorkCheck":
        """Check this worktree against a plan's markdown, which may be kept in some `files`.

        Give a plan of several files as their texts, by the names that flags should quote.
        """
        return self._here.check(plan, commits, [Path(each) for each in files])

    def why(self, client: Client, target: str) -> "CodeReasons":
        """Find the plans behind FILE:LINE or a commit of this worktree."""
        return self.worktree.why(client, target) if self.worktree else client.why(target=target)

    def with_evidence(self, client: Client, operation: str, arguments: Json) -> Json:
        """Add this worktree's evidence to `report_build`, `reply`, `check_build` or `why`."""
        if self.worktree is None:
            return arguments
        return self.worktree.with_evidence(client, operation, arguments)

    @property
    def _here(self) -> "EvidenceSource":
        if self.worktree is None:
            raise Invalid(f"{self.root} is not in a git repository")
        return self.worktree

    def _find(self, client: Client, *, by_name: bool) -> Json:
        find: Callable[[Json], Json] = partial(client.call, "find_project")
        origin = next(iter(self.remotes), None)
        found = find({"Path": str(self.root), "Remote": origin})
        for url in self.remotes[1:]:  # as in a fork, whose project is its upstream's
            found = found if found["Project"] else find({"Remote": url})
        if by_name and not found["Project"]:
            return find({"Remote": origin, "Name": self._name})
        return found

    def _make(self, client: Client, path: str | None, origin: str | None) -> str:
        try:
            return client.create_project(name=self._name, path=path, remote=origin).id
        except Forbidden:
            raise Forbidden(
                f"you have no role in a project for {origin or self._name}; "
                "ask its Owner or the Administrator for one, or name another with --project"
            ) from None

    @property
    def _name(self) -> str:
        return self.root.name or "Root"


def git_lines(folder: Location, *arguments: str) -> list[str]:
    """Give git's answer as lines; none if it fails, or is not installed."""
    from consensus_core.adapters.processes.starting import start

    nothing = subprocess.DEVNULL
    try:
        git = start(
            ["git", *arguments], folder, stdin=nothing, stdout=subprocess.PIPE, stderr=nothing
        )
    except OSError:
        return []
    answer, _ = git.communicate()
    return [] if git.returncode else [os.fsdecode(line) for line in answer.splitlines()]
