"""Keeps a file and its plan in step, both ways, by three-way merge."""

from collections.abc import Callable
from pathlib import Path

import attrs

from consensus_core import Worktree, answers, write_file
from consensus_core.rules import limits
from consensus_core.rules.plans.identity import same_subject
from consensus_core.rules.text.merge import MergeConflict, merge
from consensus_tui.agents import feedback, tracking
from consensus_tui.agents.picture_files import Found, PictureReader
from consensus_tui.agents.rounds import Outcome, Rounds, read_plan_file
from consensus_tui.shared.session import Session


class FileSync:
    """One file. Its note holds the text that the file and the plan last had in common."""

    def __init__(self, session: Session, worktree: Worktree, file: Path) -> None:
        self._session, self._worktree, self.path = session, worktree, file
        self._pictures, self._first = PictureReader(worktree.top), read_plan_file(file)
        state, is_copy = tracking.state_of(session, worktree, file, self._first)
        if is_copy and (note := state.read()):
            common = tracking.nearest_text(session.client, note.plan, self._first)
            state.write(attrs.evolve(note, text=common))
        self.rounds = Rounds(session, state)

    def plan(self) -> answers.WholePlan | None:
        """Read the file's plan, if it has one that can still be written."""
        return tracking.live_plan(self._session.client, self.rounds.hook_state.read())

    def watched(self) -> list[Path]:
        """List the files whose changes call for a step."""
        return [self.path, *sorted(self._pictures.watched)]

    def step(
        self,
        *,
        ask: bool = False,
        moved: bool = False,
        may_go_on: Callable[[], bool] = lambda: True,
    ) -> dict[Path, tuple[MergeConflict, ...]]:
        """Carry each side's changes to the other, and with `ask`, ask for a review.

        With `moved`, tell the plan the file's new path.
        `may_go_on` is asked once the files are read, and a no changes nothing.
        If both changed the same words, change neither and give the conflicts.
        """
        text, note, plan = read_plan_file(self.path), self.rounds.hook_state.read(), self.plan()
        if not may_go_on():
            return {}
        # An editor may empty a file as it saves, so only the plan's side can empty both.
        if not (note and plan and note.text == text):
            limits.required(text, f"some text in {self.path}")
        if not (note and plan) or (plan.plan.was_approved and not same_subject(note.text, text)):
            self._submit(
                text, text, self._pictures.read(self.path, text), plan.id if plan else None
            )
            return {}
        merged = merge(note.text, plan.text, text)
        if merged.conflicts:
            return {self.path: merged.conflicts}
        agreed, is_agent = merged.text, bool(self._session.service)
        found = self._pictures.read(self.path, agreed)
        redrawn = found.digests != note.pictures and found.differ_from(plan.plan.pictures, agreed)
        asks = ask or (is_agent and (redrawn or agreed != plan.text))
        if asks or redrawn or moved:
            self._submit(text, agreed, found, plan.id, plan.revision, draft=not asks)
            return {}
        if agreed != plan.text:
            # A person saving their own file is editing, and not answering comments.
            self._session.client.write_text(id=plan.id, text=agreed, revision=plan.revision)
        self._settle(text, agreed, found)
        return {}

    def is_unchanged(self) -> bool:
        """Tell whether the file is as it was when it last agreed with its plan."""
        note = self.rounds.hook_state.read()
        return note is not None and note.text == read_plan_file(self.path)

    def holds(self, outcome: Outcome) -> bool:
        """Tell whether the file and its pictures are exactly what a verdict came with."""
        text, stored = outcome.plan.text, outcome.plan.plan.pictures
        found = self._pictures.read(self.path, text)
        return text == read_plan_file(self.path) and not found.differ_from(stored, text)

    def feedback(self, outcome: Outcome, *, missed: bool) -> str:
        """Write a verdict out. One that was `missed` is on what an earlier run sent."""
        if outcome.approved:
            return feedback.approve(outcome.plan, outcome.verdict)
        again = f"read {self.path} again, revise it, and run this command once more."
        sent = outcome.sent if missed else self._first
        return feedback.revise(outcome.plan, outcome.verdict, sent, again=again)

    def _submit(
        self,
        read: str,
        text: str,
        found: Found,
        plan: str | None,
        revision: int | None = None,
        *,
        draft: bool = False,
    ) -> None:
        sent = self._session.client.submit(
            project=self._session.project(anywhere=True) or "",
            key=self.rounds.hook_state.key,
            text=text,
            revision=revision,
            origin=self._worktree.origin(self.path),
            working_copy=self._worktree.working_copy(),
            pictures=found.files,
            plan=plan,
            draft=draft,
        )
        self.rounds.submitted(sent.id, read, draft=draft)
        self._settle(read, sent.text, found)

    def _settle(self, read: str, agreed: str, found: Found) -> None:
        common, note = put_in_file(self.path, read, agreed), self.rounds.hook_state.read()
        if note and (note.text, note.pictures) != (common, found.digests):
            self.rounds.hook_state.write(attrs.evolve(note, text=common, pictures=found.digests))


def put_in_file(file: Path, read: str, agreed: str) -> str:
    """Put the agreed text in a file, and give the text that both sides then have in common.

    A file that was saved since it was `read` is left alone, for the next step to merge.
    """
    if agreed == read or read_plan_file(file) != read:
        return read
    write_file(file, agreed.encode())
    return agreed
