"""Takes a build's diff from a folder. It changes no working file, index, ref or object."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from hashlib import blake2b
from pathlib import Path
from tempfile import TemporaryDirectory

import attrs

from consensus_core.adapters.git import diffs, history, staging
from consensus_core.adapters.git.history import Logged
from consensus_core.adapters.git.repository import Repository
from consensus_core.rules.builds import fingerprints
from consensus_core.rules.builds.diffs import FileDiff
from consensus_core.rules.builds.snapshots import BuildCommit, BuildRange, Snapshot
from consensus_core.rules.errors import NotFound

# How far back the commits of an earlier round are looked for.
_DEPTH = "--max-count=500"


def take(repository: Repository, wanted: BuildRange, *, listed: bool = True) -> Snapshot:
    """Take the diff of some work. Its commits are read only with `listed`."""
    if wanted.earlier_range:
        wanted = attrs.evolve(wanted, earlier=_named(repository, wanted.earlier_range))
    if wanted.commits:
        base, head = history.ends_of(repository, wanted.commits)
        return _snapshot(repository, wanted, base, head, head, listed=listed)
    tip = history.resolve(repository, "HEAD")
    if tip and wanted.since:
        base = history.start_since(repository, tip, wanted.since)
    elif (base := tip and history.fork_point(repository, tip)[0]) is None and tip:
        if history.shallow_ends(repository):
            raise history.too_shallow("where the branch began")
        raise NotFound("no default branch was found to compare with; name the commits")
    with working_tree(repository) as (scratch, tree):
        return _snapshot(scratch, wanted, base, tip, tree, listed=listed)


@contextmanager
def working_tree(repository: Repository) -> Iterator[tuple[Repository, str]]:
    """Store the files as they are now, but for the ignored, in objects that last for a block."""
    with TemporaryDirectory() as scratch:
        apart = repository.with_index(Path(scratch, "index"), copied=True)
        apart = apart.with_objects(Path(scratch, "objects"))
        yield apart, staging.snapshot(apart)


def fingerprint(repository: Repository) -> str:
    """Tell a worktree from the others, without giving away its path."""
    return blake2b(os.fsencode(repository.git_folder.resolve()), digest_size=10).hexdigest()


def paths_in(repository: Repository, tree: str) -> tuple[str, ...]:
    """List the paths of a tree that are in the folder."""
    listed = repository.output("ls-tree", "-r", "-z", "--name-only", tree).split(b"\0")
    names, prefix = diffs.text_of(b"\1".join(listed[:-1])).split("\1"), repository.prefix
    return tuple(name.removeprefix(prefix) for name in names if name and name.startswith(prefix))


def _named(repository: Repository, commits: str) -> tuple[BuildCommit, ...]:
    """Describe the commits of a range, if the repository still has them."""
    try:
        base, head = history.ends_of(repository, commits)
    except NotFound:
        return ()
    return history.described(
        repository, history.log(repository, head, *([f"^{base}"] if base else []))
    )


def _snapshot(
    repository: Repository,
    wanted: BuildRange,
    base: str | None,
    head: str | None,
    tree: str,
    *,
    listed: bool,
) -> Snapshot:
    if head and not base and history.shallow_ends(repository):
        raise history.too_shallow("what came before the build")
    uncommitted = tree != head and tree != repository.head()
    author = history.author(repository) if listed else ""
    logged = (
        history.log(repository, head, *([f"^{base}"] if base else [])) if head and listed else []
    )
    others = _others(logged, wanted, author, uncommitted=uncommitted)
    commits = history.described(repository, logged)
    reported = {fingerprints.of_authored(each) for each in wanted.earlier}
    if base and reported and reported.isdisjoint(map(fingerprints.of_authored, commits)):
        # This is a mend on top of the last round, and the build is the two together.
        before, strangers = _back_to(repository, base, wanted.earlier)
        base = next(iter(before[-1].parents), None) if before else base
        logged, others = [*logged, *before], others | strangers
        commits += history.described(repository, before)
    start = base or repository.empty_tree()
    found = diffs.between(repository, start, tree, prefix=repository.prefix)
    snapshot = Snapshot(
        base=base,
        head=head,
        commits=tuple(each for each in commits if each.id not in others),
        others=tuple(each for each in commits if each.id in others),
        uncommitted=uncommitted,
        author=author,
        prefix=repository.prefix,
        worktree=fingerprint(repository),
        files=found.files,
        known=paths_in(repository, start),
        cut_short=found.cut_short,
    )
    return _without_others(repository, snapshot, logged, tree) if others else snapshot


def _others(
    logged: Sequence[Logged], wanted: BuildRange, author: str, *, uncommitted: bool
) -> set[str]:
    """Find the commits of other authors that a pull or a merge has brought into a range."""
    if not logged:
        return set()
    own = {each.author for each in wanted.earlier}
    if wanted.commits:
        # The reporter named the range, so all of its own line counts.
        by_id, line = {each.id: each for each in logged}, [logged[0]]
        for commit in line:
            line += [by_id[parent] for parent in commit.parents[:1] if parent in by_id]
        own |= {each.author for each in line if not each.parents[1:]} or {c.author for c in logged}
        return {each.id for each in logged if each.author not in own and not each.parents[1:]}
    own.add(author)
    # An agent may commit under a name of its own.
    if own.isdisjoint(each.author for each in logged) and not (uncommitted and author):
        own.add(logged[0].author)
    return {each.id for each in logged if each.author not in own}


def _back_to(
    repository: Repository, base: str, earlier: Sequence[BuildCommit]
) -> tuple[list[Logged], set[str]]:
    """List the commits from a base back to an earlier round's first, and those that are not its."""
    line = history.log(repository, "--first-parent", _DEPTH, base)
    authored = {(each.author, each.at) for each in earlier}
    reported = set(map(fingerprints.of_authored, earlier))
    alike = history.described(repository, [x for x in line if (x.author, x.at) in authored])
    own = {each.id for each in alike if fingerprints.of_authored(each) in reported}
    line = line[: max((place + 1 for place, each in enumerate(line) if each.id in own), default=0)]
    return line, {each.id for each in line} - own


def _without_others(
    repository: Repository, snapshot: Snapshot, logged: Sequence[Logged], tree: str
) -> Snapshot:
    """Leave out the files that only others changed, and mark their lines in the rest."""
    others, prefix = {each.id for each in snapshot.others}, snapshot.prefix
    spans = [(x.id, x.parents[0] if x.parents else None) for x in logged if not x.parents[1:]]
    ours: set[str] = set()
    theirs: list[FileDiff] = []
    for new, old in [*spans, (tree, snapshot.head)]:
        files = diffs.between(repository, old or repository.empty_tree(), new, prefix=prefix).files
        if new in others and old != new:
            theirs += files
        else:
            ours.update(path for file in files for path in file.paths)
    only_theirs = {path for file in theirs for path in file.paths} - ours
    return attrs.evolve(
        snapshot,
        files=tuple(file for file in snapshot.files if file.path not in only_theirs),
        others_lines=tuple(fingerprints.of_lines((f for f in theirs if f.path in ours), prefix)),
    )
