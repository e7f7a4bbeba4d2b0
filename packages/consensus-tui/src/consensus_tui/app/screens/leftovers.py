"""What to do with the files that a stopped run left, before more work starts."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from textual.app import App

from consensus_core import Client, Conflict, answers
from consensus_tui.app.screens.dialogs import Question
from consensus_tui.app.state import AppState, complain
from consensus_tui.render.code_rows import whole_diff
from consensus_tui.render.phrases import counted
from consensus_tui.render.styled_text import Line, StyledText, label, wrap


async def settle_leftovers(app: App[Any], app_state: AppState, project: str, plan: str) -> bool:
    """Show a plan's leftovers, to keep or discard. Tell whether the work may start."""
    try:
        left = await app_state.link.read(partial(Client.list_leftovers, id=plan))
    except Conflict as refusal:  # the build's own warning will still name them
        complain(app, refusal)
        return True
    if not left.files:
        return True
    choices = {"Keep them": "keep_leftovers", "Discard them": "discard_leftovers"}
    if not app_state.overview.can("keep_leftovers", project):
        choices = {"Start with them": ""}
    title = f"A run that did not finish changed {counted(len(left.files), 'file')}"
    asked = Question(title, choices, partial(_shown, left))
    asked.add_class("tall")
    asked.hint = "↑ ↓ scroll · ← → choose · Esc starts nothing"
    if operation := await app.push_screen_wait(asked):
        await app_state.link.write(lambda client: client.call(operation, {"Id": plan}))
    return operation is not None


def _shown(left: answers.Leftovers, width: int) -> Iterator[Line]:
    said = "If they are kept, these changes join the next build. Discarding undoes them: "
    paths = label(", ".join(file.path for file in left.files), "strong")
    yield from wrap([StyledText(said, "muted"), paths], width)
    yield []
    yield from whole_diff(left.files, width)
