"""Reads commits, and finds where a build's work begins."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from consensus_core.adapters.git.diffs import DIFF_TREE, text_of
from consensus_core.adapters.git.repository import Repository
from consensus_core.rules.builds import fingerprints
from consensus_core.rules.builds.snapshots import BuildCommit
from consensus_core.rules.errors import NotFound, Unavailable

_DEFAULT_BRANCHES = ("main", "master", "trunk", "develop")
FORMAT = "--format=%H%x00%P%x00%ae%x00%at%x00%ct%x00%s"


class Logged(NamedTuple):
    """A commit as the log has it."""

    id: str
    parents: list[str]
    author: str
    at: datetime
    committed: int
    subject: str

    def with_patch(self, patch: bytes) -> BuildCommit:
        """Describe the commit for a build."""
        return BuildCommit(
            id=self.id,
            author=self.author,
            at=self.at,
            subject=fingerprints.of_subject(self.subject),
            patch=fingerprints.of_patch(patch),
        )


def log(repository: Repository, *arguments: str) -> list[Logged]:
    """List commits, the latest first."""
    return parse(repository.output("rev-list", FORMAT, *arguments, "--"))


def parse(listed: bytes) -> list[Logged]:
    """Read the commits in an answer that was asked for with FORMAT."""
    lines = listed.split(b"\n")
    return [_logged(*map(text_of, line.split(b"\0", 5))) for line in lines if b"\0" in line]


def described(repository: Repository, commits: Sequence[Logged]) -> tuple[BuildCommit, ...]:
    """Give some commits the fingerprints of their patches."""
    if not commits:
        return ()
    asked = "".join(f"{' '.join([each.id, *each.parents[:1]])}\n" for each in commits).encode()
    options = ("--stdin", "--root", "--always", "--patch")
    output = repository.output(*DIFF_TREE, *options, given=asked)
    patches = re.split(rb"(?m)^[0-9a-f]{40,64}\n", output)[1:]
    return tuple(each.with_patch(patch) for each, patch in zip(commits, patches, strict=True))


def resolve(repository: Repository, name: str) -> str | None:
    """Give the id of the commit that a name stands for."""
    with suppress(Unavailable):
        return repository.ask("rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")
    return None


def ends_of(repository: Repository, commits: str) -> tuple[str | None, str]:
    """Find where one commit or a range begins and ends. A first commit begins at None."""
    *first, last = (name or "HEAD" for name in re.split(r"\.{2,3}", commits, maxsplit=1))
    names = [*first, last]
    asked = "".join(f"{name}^{{commit}}\n" for name in names) + f"{last}^\n"
    lines = repository.ask("cat-file", "--batch-check=%(objectname)", given=asked.encode())
    *ids, parent = (None if " " in line else line for line in lines.split("\n"))
    if not (head := ids[-1]) or not ids[0]:
        unknown = (name for name, found in zip(names, ids, strict=True) if not found)
        raise NotFound(f"the commit {next(unknown)} does not exist in the repository")
    if not first or ids[0] == parent:
        return parent, head
    if (base := merge_base(repository, ids[0], head)) is None and shallow_ends(repository):
        raise too_shallow(f"where {last} left {first[0]}")
    return base or ids[0], head


def shallow_ends(repository: Repository) -> list[str]:
    """List the commits whose parents a shallow clone lacks. Git shows them as first commits."""
    listing = repository.top / repository.ask("rev-parse", "--git-path", "shallow")
    with suppress(FileNotFoundError):
        return listing.read_text().split()
    return []


def too_shallow(unknown: str) -> NotFound:
    """Say what a shallow clone cannot tell."""
    return NotFound(f"this clone is too shallow to tell {unknown}; run git fetch --unshallow")


def merge_base(repository: Repository, *commits: str) -> str | None:
    """Find the latest commit that the first has in common with any of the others."""
    with suppress(Unavailable):
        return repository.ask("merge-base", *commits)
    return None


def fork_point(repository: Repository, head: str) -> tuple[str | None, bool]:
    """Find where HEAD left the default branch, and tell whether it is on that branch."""
    form = "--format=%(refname) %(symref) %(HEAD)"
    listed = repository.ask("for-each-ref", form, "refs/heads", "refs/remotes/origin").split("\n")
    refs = {words[0]: words[1:] for words in map(str.split, listed) if words}
    pointed = [
        x.removeprefix("refs/remotes/origin/") for x in refs.get("refs/remotes/origin/HEAD", ())
    ]
    current = next((ref for ref, rest in refs.items() if "*" in rest), None)
    for name in (*pointed, *_DEFAULT_BRANCHES):
        if found := [r for r in (f"refs/remotes/origin/{name}", f"refs/heads/{name}") if r in refs]:
            others = [ref for ref in found if ref != current]
            return merge_base(repository, head, *others) if others else head, current in found
    return (head, True) if [*refs] == [current] else (None, False)


def start_since(repository: Repository, head: str, since: datetime) -> str | None:
    """Find the commit that the work since a time builds on."""
    second = int(since.timestamp())
    recent = log(repository, "--first-parent", f"--max-age={second}", head)
    later = [each for each in recent if _is_after(repository, each, since)]
    if not later:
        return head
    # A rebase or a merge brings in what the default branch has gained meanwhile.
    fork, is_default = fork_point(repository, head)
    base = next(iter(later[-1].parents), None)
    if is_default or not fork or (fork == head and _was_committed_here(repository)):
        return base
    return fork if base is None or merge_base(repository, base, fork) == base else base


def author(repository: Repository) -> str:
    """Give the address that a commit here would have as its author, if one is set."""
    with suppress(Unavailable):
        name = repository.ask("-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT")
        return name.partition("<")[2].partition(">")[0]
    return ""


def _is_after(repository: Repository, commit: Logged, moment: datetime) -> bool:
    if commit.committed != int(moment.timestamp()):
        return commit.committed > moment.timestamp()
    # Git counts whole seconds. Within one, the commit's file tells the order.
    with suppress(OSError):
        file = repository.object_folder() / commit.id[:2] / commit.id[2:]
        return file.stat().st_mtime > moment.timestamp()
    return False


def _was_committed_here(repository: Repository) -> bool:
    """Tell a branch that has been merged from one that has no commits of its own yet."""
    entry = repository.ask("rev-list", "--walk-reflogs", "-1", "--format=%gs", "HEAD", "--")
    return entry.partition("\n")[2].startswith("commit")


def _logged(commit: str, parents: str, by: str, at: str, committed: str, subject: str) -> Logged:
    written = datetime.fromtimestamp(int(at or 0), UTC)
    return Logged(commit, parents.split(), by, written, int(committed or 0), subject)
