"""Keeps several files and their set in step. It edits files, and never makes or removes one."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import attrs

from consensus_core import Worktree, answers
from consensus_core.rules import limits
from consensus_core.rules.plans import identity, sets
from consensus_core.rules.plans.sets import SubmittedFile
from consensus_core.rules.text.merge import MergeConflict, merge
from consensus_tui.agents import feedback, tracking
from consensus_tui.agents.file_sync import put_in_file
from consensus_tui.agents.folder_files import Selection, check_count
from consensus_tui.agents.hook_state import FileNote, Note
from consensus_tui.agents.picture_files import Found, PictureReader
from consensus_tui.agents.rounds import Outcome, Rounds, read_plan_file
from consensus_tui.shared.session import Session


@attrs.frozen
class _File:
    """A file as it was `read`, and merged with its plan's `stored` revision if it has one."""

    path: str
    read: str
    agreed: str
    found: Found
    id: str | None
    stored: answers.RevisionText | None
    # Whether it has something that its plan lacks.
    is_ahead: bool


class SetSync:
    """A folder, or several files. Its note has each file's text in common with its plan."""

    def __init__(self, session: Session, worktree: Worktree, selection: Selection) -> None:
        self._session, self._worktree, self._selection = session, worktree, selection
        self.path, self._pictures = selection.folder, PictureReader(worktree.top)
        self._revision = lru_cache(2 * limits.SET_FILES)(self._read_revision)
        self._first = self._read()
        names = sorted(str(p.relative_to(self.path)) for p in selection.paths if p != self.path)
        whole = sets.together(self._first.values())
        state, is_copy = tracking.state_of(session, worktree, self.path, whole, names)
        if is_copy and (note := state.read()):
            files = (
                attrs.evolve(
                    was, text=tracking.nearest_text(session.client, was.id, self._first[path])
                )
                for path, was in _paired(note, self._first).items()
            )
            state.write(attrs.evolve(note, files=tuple(files)))
        self.rounds, self._title = Rounds(session, state), None if names else self.path.name or None
        # What an earlier run sent, which a verdict that it missed was given on.
        self._earlier = {was.id: was.text for was in note.files} if (note := state.read()) else {}

    def plan(self) -> answers.WholePlan | None:
        """Read the set's lead, if there is one that can still be written."""
        return tracking.live_plan(self._session.client, self.rounds.hook_state.read())

    def watched(self) -> list[Path]:
        """List the files whose changes call for a step."""
        return [*self._selection.files(self.path).values(), *sorted(self._pictures.watched)]

    def step(
        self,
        *,
        ask: bool = False,
        moved: bool = False,
        may_go_on: Callable[[], bool] = lambda: True,
    ) -> dict[Path, tuple[MergeConflict, ...]]:
        """Carry each side's changes to the other, and with `ask`, ask for a review.

        With `moved`, tell the set the folder's new path.
        `may_go_on` is asked once the files are read, and a no changes nothing.
        If both changed the same words in any file, change nothing and give the conflicts.
        """
        texts, lead, paths = self._read(), self.plan(), self._selection.files(self.path)
        if not may_go_on():
            return {}
        note = self.rounds.hook_state.read() if lead else None
        if note and lead and lead.plan.was_approved:
            note = note if identity.same_subject(note.text, sets.together(texts.values())) else None
        known = _paired(note, texts) if note else {}
        pins = {pin.id: pin.revision for pin in lead.plan.files} if lead else {}
        files, conflicts = [], dict[Path, tuple[MergeConflict, ...]]()
        for path, text in texts.items():
            was = known[path] if path in known and known[path].id in pins else None
            if not (text.strip() or (was and was.text == text)):
                continue
            stored = self._revision(was.id, pins[was.id]) if was else None
            merged = merge(was.text, stored.text, text) if was and stored else merge("", "", text)
            conflicts |= {paths[path]: merged.conflicts} if merged.conflicts else {}
            found = self._pictures.read(paths[path], merged.text)
            is_ahead = not (was and stored) or _is_ahead(was, stored, merged.text, found)
            files.append(
                _File(path, text, merged.text, found, was.id if was else None, stored, is_ahead)
            )
        if conflicts:
            return conflicts
        check_count(len(files), self.path)
        listed = note and {each.path for each in note.files} == {each.path for each in files}
        changed = not listed or any(each.is_ahead for each in files)
        asks = ask or (changed and bool(self._session.service))
        if asks or changed or moved:
            files = self._submit(files, lead.id if lead else None, draft=not asks)
        self._settle(files, paths)
        return {}

    def is_unchanged(self) -> bool:
        """Tell whether the files are as they were when they last agreed with their plans."""
        note = self.rounds.hook_state.read()
        return note is not None and _same_texts({f.path: f.text for f in note.files}, self._read())

    def holds(self, outcome: Outcome) -> bool:
        """Tell whether the files and their pictures are exactly what a verdict came with."""
        pins, paths = sets.present(outcome.plan.plan.files), self._selection.files(self.path)
        stored = {pin.path: self._revision(pin.id, pin.revision) for pin in pins}
        return _same_texts({p: r.text for p, r in stored.items()}, self._read()) and not any(
            self._pictures.read(paths[path], each.text).differ_from(each.pictures, each.text)
            for path, each in stored.items()
            if path in paths
        )

    def feedback(self, outcome: Outcome, *, missed: bool) -> str:
        """Write a verdict out. One that was `missed` is on what an earlier run sent."""
        if outcome.approved:
            return feedback.approve_set(outcome.plan, outcome.verdict)
        client, pins = self._session.client, outcome.plan.plan.files
        files = [
            client.read_plan(id=each.plan.id) for each in client.read_set(id=outcome.plan.id).files
        ]
        first = {pin.id: self._first[pin.path] for pin in pins if pin.path in self._first}
        again = f"read the files in {self.path} again, revise them, and run this command once more."
        sent = self._earlier if missed else first
        return feedback.revise_set(outcome.plan, outcome.verdict, files, sent, again=again)

    def _read(self) -> dict[str, str]:
        files = self._selection.files(self.path)
        check_count(len(files), self.path)
        return {path: read_plan_file(file) for path, file in files.items()}

    def _read_revision(self, plan_id: str, number: int) -> answers.RevisionText:
        return self._session.client.read_revision(id=plan_id, revision=number).revision

    def _submit(self, files: list[_File], lead: str | None, *, draft: bool) -> list[_File]:
        sent = self._session.client.submit_set(
            project=self._session.project(anywhere=True) or "",
            key=self.rounds.hook_state.key,
            files=[
                SubmittedFile(
                    path=each.path,
                    text=each.agreed,
                    id=each.id,
                    revision=each.stored.revision if each.stored else None,
                    pictures=each.found.files,
                )
                for each in files
            ],
            title=self._title,
            origin=self._worktree.origin(self.path),
            working_copy=self._worktree.working_copy(),
            plan=lead,
            draft=draft,
        )
        by_path = {each.path: each for each in sent.files}
        files = [
            attrs.evolve(
                each, id=saved.id, agreed=each.agreed if saved.text is None else saved.text
            )
            for each in files
            for saved in [by_path[each.path]]
        ]
        # Noted before any file is written, so that a crash loses no file's plan.
        noted = tuple(FileNote(each.path, each.id or "", each.read) for each in files)
        whole = sets.together(each.read for each in files)
        self.rounds.submitted(sent.id, whole, files=noted, draft=draft)
        return files

    def _settle(self, files: list[_File], paths: dict[str, Path]) -> None:
        noted = tuple(
            FileNote(
                f.path, f.id or "", put_in_file(paths[f.path], f.read, f.agreed), f.found.digests
            )
            for f in files
        )
        if (note := self.rounds.hook_state.read()) and note.files != noted:
            whole = sets.together(each.text for each in noted)
            self.rounds.hook_state.write(attrs.evolve(note, text=whole, files=noted))


def _paired(note: Note, texts: dict[str, str]) -> dict[str, FileNote]:
    """Find each file's note: by its path, or else as a file that was renamed."""
    known = {each.path: each for each in note.files}
    gone = {path: each.text for path, each in known.items() if path not in texts}
    renamed = identity.renames(gone, {p: text for p, text in texts.items() if p not in known})
    return {path: was for path in texts if (was := known.get(renamed.get(path, path)))}


def _is_ahead(was: FileNote, stored: answers.RevisionText, text: str, found: Found) -> bool:
    # Another working copy's picture is left as it is, or each copy would undo the other's.
    redrawn = found.digests != was.pictures and found.differ_from(stored.pictures, text)
    return text != stored.text or redrawn


def _same_texts(one: dict[str, str], other: dict[str, str]) -> bool:
    """Compare texts by path. An empty file counts as none."""
    return all(
        one.get(path) == other.get(path) or not (one.get(path, "") + other.get(path, "")).strip()
        for path in one | other
    )
