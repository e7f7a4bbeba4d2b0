"""A run's transcript as it grows."""

import threading
import time
from collections.abc import Callable, Collection, Mapping
from datetime import datetime
from typing import Any

import attrs

from consensus_core.engines.gateway.waits import Wait, Waits
from consensus_core.kernel.cancellation import Stopped
from consensus_core.ports import Listener
from consensus_core.rules.runs import transcripts
from consensus_core.rules.runs.conversation import ToolCall, Usage
from consensus_core.rules.runs.runs import Run
from consensus_core.rules.runs.transcripts import RESULT_CHARACTERS, Entry


class Recorder(Listener):
    """Hears a model on one thread, and hands over what is new to another. It keeps no secret."""

    def __init__(
        self, secrets: Collection[str], clock: Callable[[], datetime], allowance: int | None = None
    ) -> None:
        self.round = 0
        self._waits = Waits(clock)
        self._secrets, self._allowance = secrets, allowance
        self._lock = threading.RLock()
        self._entries: list[Entry] = []
        self._stored: dict[int, Entry] = {}
        # The pieces of a text that may go on.
        self._words: list[str] = []
        # The place and the start of each call that is under way.
        self._calls: dict[str, tuple[int, float]] = {}
        self._usage: Usage | None = None
        self._exit: int | None = None

    @property
    def has_called(self) -> bool:
        """Whether the model has called any tool."""
        return any(entry.kind == "call" for entry in self._entries)

    @property
    def answer(self) -> str | None:
        """What the model said in the end."""
        return next((entry.text for entry in self._so_far() if entry.kind == "answer"), None)

    def next_round(self) -> None:
        """Count another request to the model, unless the run has spent all that it may."""
        spent = self._usage.prompt + self._usage.answer if self._usage else 0
        if self._allowance is not None and spent >= self._allowance:
            raise Stopped("the project's daily budget is spent")
        self.round += 1

    def hears(self, words: str) -> None:
        with self._lock:
            self._words.append(words)

    def notes(self, text: str) -> None:
        self._add(kind="note", text=text)

    def starts_again(self, reason: str) -> None:
        with self._lock:
            self._words = []
            self.notes(f"{reason[:1].upper()}{reason[1:]}.")

    def waits(self, reason: str, seconds: float) -> None:
        self._waits.add(reason, seconds)

    def calls(self, call: ToolCall) -> None:
        with self._lock:
            if call.id not in self._calls:
                given = self.scrub(call.readable_arguments())
                described = transcripts.describe(call.name, given)
                self._add(kind="call", name=call.name, arguments=given, described=described)
                self._calls[call.id] = (len(self._entries) - 1, time.monotonic())

    def gets(self, call_id: str, result: str, *, failed: bool) -> None:
        with self._lock:
            place, began = self._calls.pop(call_id)
            self._entries[place] = attrs.evolve(
                self._entries[place],
                result=transcripts.shortened(self.scrub(result), RESULT_CHARACTERS),
                failed=failed,
                duration=round(time.monotonic() - began, 2),
            )

    def spends(self, usage: Usage) -> None:
        self._usage = usage + (self._usage or Usage())

    def exits(self, code: int) -> None:
        self._exit = code

    def answers(self, text: str, *, nudged: bool) -> None:
        """Mark the last words heard as the answer; or if it was not heard, add it."""
        with self._lock:
            self._entries, self._words = self._so_far(), []
            heard = [place for place, each in enumerate(self._entries) if each.kind == "text"]
            if heard and (last := self._entries[heard[-1]]).text.endswith(self.scrub(text).strip()):
                self._entries[heard[-1]] = attrs.evolve(last, kind="answer", nudged=nudged)
            elif text.strip():
                self._add(kind="answer", text=text.strip(), nudged=nudged)

    def scrub(self, data: Any) -> Any:
        """Take the secrets out of a text, or of JSON data."""
        return transcripts.scrubbed(data, self._secrets)

    def unsaved(self) -> dict[int, Entry]:
        """Give the entries that are not stored as they now stand, by their place."""
        return {p: each for p, each in enumerate(self._so_far()) if self._stored.get(p) != each}

    def saved(self, entries: Mapping[int, Entry]) -> None:
        """Note that some entries are stored."""
        self._stored |= entries

    @property
    def wait(self) -> Wait:
        """What it now waits for, if anything."""
        return self._waits.longest()

    def counted(self, run: Run) -> Run:
        """Bring a run's figures up to date."""
        length = len(transcripts.output(self._so_far()))
        return attrs.evolve(
            run, rounds=self.round or None, usage=self._usage, exit=self._exit, output_length=length
        )

    def _so_far(self) -> list[Entry]:
        with self._lock:
            text = "".join(self._words).strip()
            return [*self._entries, *([self._entry(kind="text", text=text)] if text else [])]

    def _add(self, **fields: Any) -> None:
        with self._lock:
            self._entries, self._words = [*self._so_far(), self._entry(**fields)], []

    def _entry(self, **fields: Any) -> Entry:
        return Entry(round=max(self.round, 1), **self.scrub(fields))
