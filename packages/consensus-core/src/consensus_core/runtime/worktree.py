"""One working copy of a repository: its branch, its remote's web address, and what was renamed."""

import time
from contextlib import suppress
from pathlib import Path

import attrs

from consensus_core.rules import limits
from consensus_core.rules.plans.addresses import Origin, normalized, web_address
from consensus_core.rules.plans.working_copies import WorkingCopy
from consensus_core.runtime.checkout import Checkout, git_lines
from consensus_core.runtime.locations import Location

_COMMITS_SEARCHED = 200
# An older lock was left by a crash, or is held while someone writes a commit message.
_LOCK_SECONDS = 30


@attrs.frozen
class Worktree:
    """The top of the working copy around a folder. Outside git, it is the folder itself."""

    top: Path
    git_folder: Path | None

    @classmethod
    def around(cls, folder: Location) -> "Worktree":
        """Ask git."""
        match git_lines(folder, "rev-parse", "--show-toplevel", "--absolute-git-dir"):
            case [top, git_folder]:
                return cls(Path(top).resolve(), Path(git_folder))
            case _:
                return cls(Path(folder).resolve(), None)

    def branch(self) -> str | None:
        """Give the branch that is checked out, if any is."""
        names = self._git("symbolic-ref", "--quiet", "HEAD")
        return names[0].removeprefix("refs/heads/") if names else None

    def relative(self, path: Path) -> str:
        """Give the path of a file or a folder from the top, with slashes."""
        return "/".join(path.relative_to(self.top).parts)

    def origin(self, path: Path) -> Origin:
        """Say where a file or a folder is, here and on the web."""
        remotes = sorted(map(str.split, self._git("remote", "-v")), key=lambda w: w[0] != "origin")
        addresses = (web_address(words[1]) for words in remotes if "(fetch)" in words)
        web = next(filter(None, addresses), None)
        return Origin(path=normalized(self.relative(path)), web=web, branch=self.branch())

    def working_copy(self) -> WorkingCopy:
        """Say where a submission comes from. No name, however odd, gets a submission refused."""
        repository = Checkout.around(self.top).root.name if self.git_folder else None
        names = {"repository": repository, "branch": self.branch(), "worktree": str(self.top)}
        return WorkingCopy(
            **{k: limits.storable(v)[-limits.NAME_CHARACTERS :] for k, v in names.items() if v}
        )

    def others(self) -> list[Path]:
        """List the tops of all of the repository's worktrees."""
        listed = (line.partition(" ") for line in self._git("worktree", "list", "--porcelain"))
        return [Path(top).resolve() for kind, _, top in listed if kind == "worktree"]

    def renames(self) -> list[tuple[str, str]]:
        """List the old and new paths of files that are staged or were lately committed as renamed.

        The latest rename comes first.
        """
        only = ("--find-renames", "--diff-filter=R", "--name-status")
        oldest = self._git("rev-list", "--max-count=1", f"--skip={_COMMITS_SEARCHED}", "HEAD")
        lines = [
            *self._git("diff", "--cached", *only),
            *self._git("log", "--format=", *only, "HEAD", *(f"^{each}" for each in oldest), "--"),
        ]
        return [(f[1], f[2]) for line in lines if (f := line.split("\t"))[2:]]

    def state_files(self) -> list[Path]:
        """List the files that git changes when it switches branch or stages a rename."""
        names = ("HEAD", "index", "reftable/tables.list")
        return [self.git_folder / name for name in names] if self.git_folder else []

    def is_busy(self) -> bool:
        """Tell whether git may be halfway through changing the files."""
        with suppress(FileNotFoundError):
            if self.git_folder:
                return (
                    time.time() - (self.git_folder / "index.lock").stat().st_mtime < _LOCK_SECONDS
                )
        return False

    def _git(self, *arguments: str) -> list[str]:
        asked = ("-c", "core.quotePath=false", *arguments)
        return git_lines(self.top, *asked) if self.git_folder else []
