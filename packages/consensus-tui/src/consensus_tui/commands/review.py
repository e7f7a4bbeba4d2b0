"""Reviewing a markdown file, a folder of them, or several."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from textwrap import indent
from typing import NoReturn

import click

from consensus_core import Conflict, Invalid, NotFound, TooLarge, Worktree
from consensus_core.rules.plans.rounds import verdict_on
from consensus_core.rules.text.merge import MergeConflict
from consensus_tui.agents import tracking, watching
from consensus_tui.agents.file_sync import FileSync
from consensus_tui.agents.folder_files import Selection
from consensus_tui.agents.listening import keep_listening
from consensus_tui.agents.rounds import OUTDATED, Outcome, read_plan_file, show_page
from consensus_tui.agents.set_sync import SetSync
from consensus_tui.shared import output
from consensus_tui.shared.session import Session, with_session

_PATH = click.Path(exists=True, resolve_path=True, path_type=Path)


@click.command()
@click.argument("file", type=_PATH, metavar="PATH")
@click.argument("more", type=_PATH, nargs=-1, metavar="[PATH]...")
@click.option(
    "--wait", is_flag=True, help="Exit at the verdict: with 0 if approved, or 1 if sent back."
)
@click.option("--open/--no-open", "browse", default=True, help="Open the plan in a browser.")
@with_session
def review(session: Session, *, file: Path, more: Sequence[Path], wait: bool, browse: bool) -> None:
    """Open a markdown file, a folder or several files for one review.

    Until you press Ctrl-C, saving a file updates its plan, and editing the plan updates the file.
    """
    # Whoever waits for the verdict is not the one who gives it.
    session.service = session.service or ("script" if wait else None)
    opened = _Review(session, [*dict.fromkeys([file, *more])], browse=browse)
    mirror = opened.mirror
    if wait and (missed := mirror.rounds.missed()) and not missed.approved:
        if mirror.is_unchanged():
            mirror.step()
        _deliver(mirror, missed, missed=True)
    if conflicts := mirror.step(ask=True):
        raise Conflict(_described(conflicts))
    opened.show(only_if_asked=wait)
    if wait:
        keep_listening(session.client, opened.followed)
    try:
        for _ in opened.follow():
            if wait:
                _end_at_verdict(opened.mirror)
    except KeyboardInterrupt:
        sys.exit(output.INTERRUPTED if wait else 0)


class _Review:
    """Some paths under review, on the branch that was checked out when it began."""

    def __init__(self, session: Session, paths: Sequence[Path], *, browse: bool) -> None:
        self._session, self._paths, self._browse = session, paths, browse
        self._is_set = len(paths) > 1 or paths[0].is_dir()
        self._worktree = Worktree.around(Selection(paths).folder)
        session.folder = self._worktree.top
        if any(
            Worktree.around(Selection([p]).folder).git_folder != self._worktree.git_folder
            for p in paths
        ):
            raise Invalid("the files of one review must be in one repository")
        if not self._is_set:
            read_plan_file(paths[0])  # so that a file that cannot be read starts no server
        self._branch, self._address = self._worktree.branch(), session.serve()
        self._former = [tracking.former_names(self._worktree, path) for path in paths]
        self._shown: str | None = None
        self.mirror = self._mirror(paths)

    def show(self, *, only_if_asked: bool = False) -> None:
        """Show the plan's page, unless that has been done."""
        plan = self.mirror.plan()
        if plan and plan.id != self._shown:
            self._shown = plan.id
            if plan.plan.review or not only_if_asked:
                show_page(f"{self._address}/plans/{plan.id}", browse=self._browse)

    def followed(self) -> str | None:
        """Give the plan's id, unless the review is paused on another branch."""
        return self._shown if self._worktree.branch() == self._branch else None

    def follow(self) -> Iterator[None]:
        """Take a step whenever either side changes, and yield each time that they agree."""
        reported, paused = "", False
        for _ in watching.changes(self._session.client, self._worktree, self._watched):
            if self.mirror.plan() is None:
                raise NotFound(f"the plan was archived or deleted; {self.mirror.path} is as it was")
            if self._worktree.branch() != self._branch:
                if not paused:
                    output.mention(self._why_paused())
                paused = True
                continue
            if paused:
                output.mention(f"Back on {_named(self._branch)}, so the review goes on.")
            trouble, paused = self._step(), False
            if trouble != reported:
                files = "files and their plans" if self._is_set else "file and the plan"
                output.mention(trouble or f"The {files} are in step again.")
            reported = trouble
            if not trouble:
                self.show()
                yield

    def _step(self) -> str:
        """Take a step, and say what stood in its way, if anything."""
        try:
            moved = self._follow_renames()
            return _described(self.mirror.step(moved=moved, may_go_on=self._is_on_branch))
        except (Invalid, TooLarge, Conflict, FileNotFoundError) as error:
            return str(error)

    def _is_on_branch(self) -> bool:
        """Tell whether what was just read is of this branch. A switch may have begun meanwhile."""
        watching.wait_for_git(self._worktree)
        return self._worktree.branch() == self._branch

    def _follow_renames(self) -> bool:
        """Go on under the names that git has given the paths, and tell whether there were any."""
        tree, before = self._worktree, self._paths
        paths = [tracking.moved_to(tree, *each) for each in zip(before, self._former, strict=True)]
        if paths == before:
            return False
        mirror = self._mirror(paths)
        if not ((plan := mirror.plan()) and plan.id == self._shown):
            return False
        self.mirror, self._paths = mirror, paths
        for old, new, former in zip(before, paths, self._former, strict=True):
            if old != new:
                former.append(tree.relative(old))
                output.mention(f"Following {tree.relative(old)} to {tree.relative(new)}.")
        return True

    def _mirror(self, paths: Sequence[Path]) -> FileSync | SetSync:
        if self._is_set:
            return SetSync(self._session, self._worktree, Selection(paths))
        return FileSync(self._session, self._worktree, paths[0])

    def _watched(self) -> list[Path]:
        return self.mirror.watched()

    def _why_paused(self) -> str:
        return (
            f"Paused: this review is of {_named(self._branch)}, and you are on "
            f"{_named(self._worktree.branch())}. Switch back, or run this command again here."
        )


def _end_at_verdict(mirror: FileSync | SetSync) -> None:
    """End with a verdict on the files as they are. Ask again if an approval is of anything else."""
    outcome = mirror.rounds.missed()
    if outcome and mirror.holds(outcome):
        _deliver(mirror, outcome, missed=False)
    if outcome and not outcome.approved:
        # Another working copy may have other files or pictures, which a step never brings here.
        if not mirror.step() and mirror.is_unchanged():
            _deliver(mirror, outcome, missed=False)
    elif outcome or ((plan := mirror.plan()) and not (plan.plan.review or verdict_on(plan.plan))):
        output.mention(OUTDATED)
        mirror.step(ask=True)


def _deliver(mirror: FileSync | SetSync, outcome: Outcome, *, missed: bool) -> NoReturn:
    output.say(mirror.feedback(outcome, missed=missed))
    mirror.rounds.delivered(outcome)
    sys.exit(0 if outcome.approved else 1)


def _named(branch: str | None) -> str:
    return f"the branch {branch}" if branch else "a detached HEAD"


def _described(conflicts: Mapping[Path, Sequence[MergeConflict]]) -> str:
    lines = []
    for file, found in conflicts.items():
        lines.append(f"{file} and its plan changed the same words, so neither was overwritten.")
        lines += [
            f"Near line {each.line}, the plan says:\n{indent(each.current, '    ')}"
            f"and the file says:\n{indent(each.yours, '    ')}"
            for each in found
        ]
    return "\n".join([*lines, "Make them agree there, on either side."]) if lines else ""
