"""The line that says whether a plan's agent is listening, and where it works."""

from consensus_core import answers
from consensus_tui.render.styled_text import Line, joined, label, wrap
from consensus_tui.shared import presence


def presence_lines(
    working_copy: answers.WorkingCopy | None, status: answers.Listening | None, width: int
) -> list[Line]:
    """Lay it out; or give no lines, if neither is known."""
    if not (working_copy or status):
        return []
    state = label(presence.listening(status), "good" if status and status.active else "warning")
    return list(wrap(joined([state, label(presence.place(working_copy), "muted")]), width))
