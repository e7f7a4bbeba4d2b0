"""Words that miss their field must press no key: the second letter of "bad" would accept."""

import time

from textual import events
from textual.widget import Widget

# Longer than the pause between two words.
_TYPING_SECONDS = 1.0


class TypingGuard:
    """A letter that does nothing starts a run of typing, and a pause or another key ends it."""

    def __init__(self) -> None:
        self._until = 0.0
        # How many keys of this run were stray.
        self.dropped = 0

    def is_stray(self, event: events.Key, focused: Widget) -> bool:
        """Tell whether a key goes on with words that no field is taking."""
        if not event.is_printable or focused.check_consume_key(event.key, event.character):
            self._until = 0.0
            return False
        goes_on = time.monotonic() < self._until
        self.dropped = self.dropped + 1 if goes_on else 0
        if goes_on or event.key not in focused.screen.active_bindings:
            self._until = time.monotonic() + _TYPING_SECONDS
        return goes_on
