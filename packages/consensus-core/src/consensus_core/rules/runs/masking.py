"""Keeps secrets out of what goes to a model, and out of what comes back."""

from collections.abc import Collection

import attrs

from consensus_core.rules.governance.payloads import Scanner
from consensus_core.rules.runs.conversation import Request, Turn
from consensus_core.rules.runs.transcripts import MASK, scrubbed

_IN_A_TOKEN = "".join(map(chr, range(ord("!"), ord("~") + 1)))
# No key is longer.
_MOST_HELD = 8192
# Enough for the label, such as `password: `, by which the next word is known for a secret.
_LABEL_CHARACTERS = 60


@attrs.frozen
class Masker:
    """Masks the secrets that this server holds, and any text that has the shape of one."""

    secrets: Collection[str] = attrs.field(repr=False)
    scanner: Scanner

    def __call__(self, text: str) -> str:
        """Mask a text."""
        text = scrubbed(text, self.secrets)
        pieces, done = [], 0
        for span in self.scanner.sensitive(text):
            if span.is_secret:
                pieces += [text[done : span.start], MASK]
                done = span.end
        return "".join([*pieces, text[done:]])

    def request(self, request: Request) -> Request:
        """Mask all that we say. A model's own turns go back as they came."""
        messages = [
            each if isinstance(each, Turn) else attrs.evolve(each, text=self(each.text))
            for each in request.messages
        ]
        return attrs.evolve(request, system=self(request.system), messages=messages)

    def turn(self, turn: Turn) -> Turn:
        """Mask a reply. Its calls lose only known secrets: code may hold a made-up password."""
        calls = (attrs.evolve(c, written=scrubbed(c.written, self.secrets)) for c in turn.calls)
        return attrs.evolve(turn, text=self(turn.text), calls=tuple(calls))


@attrs.frozen
class MaskedStream:
    """A text that comes in pieces, of which the end is held back while it may be half a secret."""

    mask: Masker
    shown: str = ""
    held: str = attrs.field(default="", repr=False)

    def add(self, piece: str, *, is_last: bool = False) -> tuple[str, "MaskedStream"]:
        """Give what can now be shown, and the stream to go on with."""
        text = self.held + piece
        cut = len(text) if is_last else _settled(text)
        masked = self.mask(self.shown + text[:cut]) if cut else self.shown
        new = masked[len(self.shown) :] if masked.startswith(self.shown) else self.mask(text[:cut])
        return new, MaskedStream(self.mask, (self.shown + new)[-_LABEL_CHARACTERS:], text[cut:])


def _settled(text: str) -> int:
    """Find the end of the last whole word, or the start of a private key that is still open."""
    cut = len(text.rstrip(_IN_A_TOKEN))
    start = text.rfind("-----BEGIN", 0, cut)
    if start >= 0 and "-----" not in text[start:cut].partition("-----END")[2]:
        cut = start
    return cut if len(text) - cut <= _MOST_HELD else len(text)
