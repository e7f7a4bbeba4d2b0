"""Stands between a provider and whoever listens to it."""

import attrs

from consensus_core.ports import Listener
from consensus_core.rules.runs.conversation import ToolCall, Usage
from consensus_core.rules.runs.masking import MaskedStream, Masker


class Relay(Listener):
    """Passes everything on with its secrets masked, and counts the tokens."""

    def __init__(self, listener: Listener, mask: Masker) -> None:
        self.tokens = 0
        self._listener, self._mask, self._stream = listener, mask, MaskedStream(mask)

    def hears(self, words: str, *, is_last: bool = False) -> None:
        shown, self._stream = self._stream.add(words, is_last=is_last)
        if shown:
            self._listener.hears(shown)

    def flush(self) -> None:
        """Pass on the words that were held back, since no more of them will come."""
        self.hears("", is_last=True)

    def notes(self, text: str) -> None:
        self.flush()
        self._listener.notes(self._mask(text))

    def starts_again(self, reason: str) -> None:
        self._stream = MaskedStream(self._mask)
        self._listener.starts_again(self._mask(reason))

    def waits(self, reason: str, seconds: float) -> None:
        self._listener.waits(self._mask(reason), seconds)

    def calls(self, call: ToolCall) -> None:
        self.flush()
        self._listener.calls(attrs.evolve(call, written=self._mask(call.written)))

    def gets(self, call_id: str, result: str, *, failed: bool) -> None:
        self._listener.gets(call_id, self._mask(result), failed=failed)

    def spends(self, usage: Usage) -> None:
        self.tokens += usage.prompt + usage.answer
        self._listener.spends(usage)

    def exits(self, code: int) -> None:
        self.flush()
        self._listener.exits(code)
