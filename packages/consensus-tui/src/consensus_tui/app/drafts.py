"""What has been typed and not yet sent. It goes to disk as it is typed, a file for each draft.

Several windows may share the folder. So a draft is read from it when it is resumed, and a window
replaces or deletes a file only if that still holds what the window last read or wrote.
"""

import json
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Literal, TypeAlias

import attrs

from consensus_core import ConsensusError, Unavailable, answers, from_wire, to_wire, write_file
from consensus_core.rules.wire import WireError

Slot: TypeAlias = Literal["thread", "reply", "edit", "note", "task", "council", "line"]
Key: TypeAlias = tuple[Slot, str, str | None]


@attrs.frozen(kw_only=True)
class Passage:
    """Some words, and their offsets in the visible text of a revision."""

    revision: int
    start: int
    end: int
    words: str


@attrs.frozen(kw_only=True)
class Rewording:
    """Markdown as it was in a revision, and as it is typed, with what stands around both."""

    revision: int
    old: str
    new: str
    before: str = ""
    after: str = ""


@attrs.frozen(kw_only=True)
class Draft:
    """A plan has one draft in each slot: of replies, one for each thread."""

    slot: Slot
    plan: str
    thread: str | None = None
    text: str = ""
    question: bool = False
    passage: Passage | None = None
    rewording: Rewording | None = None
    line: answers.LineAnchor | None = None
    # Tells sending this draft again from sending another with the same words.
    nonce: str = attrs.Factory(secrets.token_hex)

    @property
    def key(self) -> Key:
        """What it is a draft of."""
        return (self.slot, self.plan, self.thread)

    @property
    def is_reworded(self) -> bool:
        """Whether it changes any markdown."""
        return self.rewording is not None and self.rewording.new != self.rewording.old

    @property
    def is_blank(self) -> bool:
        """Whether nothing would be lost with it."""
        return not (self.text.strip() or self.is_reworded)

    def reworded(self, new: str) -> "Draft":
        """Set the new markdown, if it has any."""
        rewording = self.rewording and attrs.evolve(self.rewording, new=new)
        return attrs.evolve(self, rewording=rewording)


class Drafts:
    """One person's drafts. `report` hears, once, that they cannot be written."""

    def __init__(self, home: Path, owner: str, report: Callable[[ConsensusError], None]) -> None:
        self._folder, self._report = home / "drafts" / _file_name(owner), report
        self._drafts: dict[Key, Draft] = {}
        # Where each draft was last read or written, and what that file then held.
        self._stored: dict[Key, tuple[Path, Draft]] = {}
        self._unwritten: set[Key] = set()
        self._writing: Key | None = None
        self._writer = ThreadPoolExecutor(1, "consensus-drafts")
        self._has_failed = False

    def has(self, slot: Slot, plan: str, thread: str | None = None) -> bool:
        """Tell whether there is a draft, from this window or another."""
        key = (slot, plan, thread)
        return key in self._drafts if self._is_ahead(key) else any(map(_read, self._files(key)))

    def find(self, slot: Slot, plan: str, thread: str | None = None) -> Draft | None:
        """Give a draft, if there is one. This window's own comes before another's."""
        key = (slot, plan, thread)
        if self._is_ahead(key):
            return self._drafts.get(key)
        own = [self._stored[key][0]] if key in self._stored else []
        return self._take(key, [*own, *self._files(key)])

    def follow(self, draft: Draft) -> Draft | None:
        """Give a draft as another window has left it: None if it was sent or discarded there."""
        if self._is_ahead(draft.key) or draft.key not in self._stored:
            return draft
        return self._take(draft.key, [self._stored[draft.key][0]])

    def resume(self, slot: Slot, plan: str, thread: str | None = None) -> Draft:
        """Give a draft, or a blank one."""
        return self.find(slot, plan, thread) or Draft(slot=slot, plan=plan, thread=thread)

    def keep(self, draft: Draft) -> None:
        """Keep a draft in place of the last. A blank one is no draft."""
        if draft.is_blank:
            self.drop(draft)
        elif self._drafts.get(draft.key) != draft:
            self._drafts[draft.key] = draft
            self._changed(draft.key)

    def drop(self, draft: Draft) -> None:
        """Forget a draft."""
        if self._drafts.pop(draft.key, None):
            self._changed(draft.key)

    def sent(self, draft: Draft) -> None:
        """Forget a draft that the server has, unless more has been typed in it since."""
        if self._drafts.get(draft.key) == draft:
            self.drop(draft)

    def close(self) -> None:
        """Wait until all are on disk."""
        self._writer.shutdown()

    def _is_ahead(self, key: Key) -> bool:
        """Tell whether this window knows more of a draft than the disk does."""
        return key in self._unwritten or key == self._writing or self._has_failed

    def _files(self, key: Key) -> list[Path]:
        with suppress(OSError):
            return sorted(self._folder.glob(f"{_file_name(repr(key))}*.json"))
        return []

    def _take(self, key: Key, files: list[Path]) -> Draft | None:
        for file in files:
            if draft := _read(file):
                self._drafts[key], self._stored[key] = draft, (file, draft)
                return draft
        self._drafts.pop(key, None)
        self._stored.pop(key, None)
        return None

    def _changed(self, key: Key) -> None:
        if key not in self._unwritten:
            self._unwritten.add(key)
            try:
                self._writer.submit(self._write, key)
            except RuntimeError:  # closed
                self._write(key)

    def _write(self, key: Key) -> None:
        self._writing = key
        self._unwritten.discard(key)
        file, held = self._stored.pop(key, (None, None))
        if file is None or _read(file) != held:
            file = self._folder / f"{_file_name(repr(key))}-{secrets.token_hex(4)}.json"
        try:
            if draft := self._drafts.get(key):
                write_file(file, json.dumps(to_wire(draft)).encode(), private=True)
                self._stored[key] = (file, draft)
            else:
                file.unlink(missing_ok=True)
        except (ConsensusError, OSError) as error:
            if not self._has_failed:
                self._has_failed = True
                self._report(
                    Unavailable(f"drafts cannot be saved, and will be lost when you quit: {error}")
                )
        finally:
            self._writing = None


def _read(file: Path) -> Draft | None:
    with suppress(OSError, ValueError, WireError):
        return from_wire(json.loads(file.read_bytes()), Draft)
    return None


def _file_name(name: str) -> str:
    return sha256(name.encode()).hexdigest()[:32]
