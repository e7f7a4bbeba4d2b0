"""The sequences that ring a terminal, title it, and have it show a desktop notification."""

import os
from collections.abc import Sequence

from consensus_core import answers
from consensus_tui.shared import output

SAVE_TITLE, RESTORE_TITLE = "\x1b[22;0t", "\x1b[23;0t"

_BELL = "\a"
_LONGEST = 200


def title(count: int) -> str:
    """Put the number of things that wait in the window's title."""
    return f"\x1b]2;{f'({count}) ' if count else ''}Consensus{_BELL}"


def alert(new: Sequence[answers.Notice]) -> str:
    """Ring once, and show one notification, for all that has just started to wait."""
    if not new or os.environ.get("CONSENSUS_ALERTS") == "off":
        return ""
    more = f" (and {len(new) - 1} more)" if new[1:] else ""
    # A control character would end the sequence, and a semicolon would start another field.
    text = output.brief(output.plain(f"{new[0].title}: {new[0].why}"), _LONGEST).replace(";", ",")
    # Some terminals know both sequences, and would show two notifications.
    knows_777 = os.environ.get("TERM", "").startswith(("foot", "rxvt"))
    start = "777;notify;Consensus;" if knows_777 else "9;Consensus: "
    sequence = f"\x1b]{start}{text}{more}{_BELL}"
    return _BELL + (f"\x1bPtmux;\x1b{sequence}\x1b\\" if os.environ.get("TMUX") else sequence)
