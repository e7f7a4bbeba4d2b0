"""Takes the diff of a build's last round together with its mend, and of no other work."""

from collections.abc import Collection, Sequence
from contextlib import nullcontext

import attrs

from consensus_core.adapters.git import diffs, history, snapshots
from consensus_core.adapters.git.history import Logged
from consensus_core.adapters.git.repository import Repository
from consensus_core.rules.builds import fingerprints, mends
from consensus_core.rules.builds.snapshots import BuildCommit, BuildRange, LastRound, Snapshot
from consensus_core.rules.errors import NotFound

_DEPTH = "--max-count=500"


def take(repository: Repository, wanted: BuildRange) -> Snapshot:
    """Take the diff of some work: a mend if it has a last round, and else what it names."""
    if (last := wanted.last_round) is None:
        return snapshots.take(repository, wanted)
    tip = history.resolve(repository, "HEAD")
    inside = attrs.evolve(repository, folder=str(repository.top / last.prefix))
    if not (tip and inside.prefix == last.prefix and last.prefix.startswith(repository.prefix)):
        raise NotFound(mends.ELSEWHERE)
    base, reported = _find(inside, tip, last, wanted.earlier)
    span = (tip, *([f"^{base}"] if base else []))
    logged, author = history.log(inside, *span), history.author(inside)
    authors = {author, *(each.author for each in wanted.earlier)}
    own, paths = set(reported), set(last.changed)
    judged = {*last.others, *(each.id for each in wanted.earlier)}
    for commit in reversed(history.log(inside, "--first-parent", "--no-merges", *span)):
        if commit.id not in judged and (commit.id in own or commit.author in authors):
            touched = _changed(inside, next(iter(commit.parents), None), commit.id)
            if commit.id in own or mends.is_mend(touched, {*paths, *last.asked}):
                own.add(commit.id)
                paths |= touched
    start = base or inside.empty_tree()
    working = snapshots.working_tree if last.with_working_tree else None
    with working(inside) if working else nullcontext((inside, tip)) as (scratch, tree):
        pending = _changed(scratch, tip, tree)
        found = diffs.between(scratch, start, tree, prefix=last.prefix)
    paths |= mends.related(pending, {*paths, *last.asked})
    if _touching(inside, span, paths) - own - {*last.others}:
        raise NotFound(mends.MIXED)
    commits = history.described(inside, [x for x in logged if x.id in own or not x.parents[1:]])
    return Snapshot(
        base=base,
        head=tip,
        commits=tuple(each for each in commits if each.id in own),
        others=tuple(each for each in commits if each.id not in own),
        uncommitted=bool(pending & paths),
        author=author,
        prefix=last.prefix,
        worktree=snapshots.fingerprint(inside),
        files=tuple(file for file in found.files if not paths.isdisjoint(file.paths)),
        known=snapshots.paths_in(inside, start),
        cut_short=found.cut_short,
        passed_over=tuple(sorted(pending - paths)),
    )


def _find(
    repository: Repository, tip: str, last: LastRound, earlier: Sequence[BuildCommit]
) -> tuple[str | None, set[str]]:
    """Find where the last round begins in this history, and its commits."""
    head = last.head and history.resolve(repository, last.head)
    if head and history.merge_base(repository, head, tip) == head:
        return last.base and history.resolve(repository, last.base), {each.id for each in earlier}
    # After a rebase or an amend. In another worktree, a copy may be the older of the two.
    if earlier and last.worktree == snapshots.fingerprint(repository):
        line = history.log(repository, "--first-parent", _DEPTH, tip)
        wanted = {each.authorship for each in earlier}
        copies = [each for each in line if _authorship(each) in wanted]
        if wanted == set(map(_authorship, copies)):
            return next(iter(copies[-1].parents), None), {each.id for each in copies}
    raise NotFound(mends.ELSEWHERE)


def _authorship(commit: Logged) -> tuple[object, ...]:
    return commit.author, commit.at, fingerprints.of_subject(commit.subject)


def _changed(repository: Repository, old: str | None, new: str) -> set[str]:
    old = old or repository.empty_tree()
    files = diffs.between(repository, old, new, prefix=repository.prefix).files
    return {path for file in files for path in file.paths}


def _touching(repository: Repository, span: Sequence[str], paths: Collection[str]) -> set[str]:
    """List the commits of a range that change any of some paths."""
    # The paths go on standard input, a line each, since there may be too many for a command.
    wanted = [f":(top,literal){repository.prefix}{path}" for path in paths if "\n" not in path]
    if not wanted:
        return set()
    given = "\n".join(["--", *wanted, ""]).encode()
    options = ("--no-merges", "--full-history", *span, "--stdin")
    return set(repository.ask("rev-list", *options, given=given).split())
