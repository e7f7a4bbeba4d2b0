"""Linking a change to a thread, or unlinking one."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from textual.app import App

from consensus_core import Change, Client, Thread
from consensus_tui.app.screens.picker import Choice, Picker
from consensus_tui.app.state import AppState
from consensus_tui.render.styled_text import label
from consensus_tui.shared import changes
from consensus_tui.shared.output import DIFF_MARKS


def linkable(found: changes.Unreviewed, thread: Thread, *, linked: bool) -> Iterator[Change]:
    """Give the changes that could be linked to a thread; or if not `linked`, unlinked from it."""
    for change in found.linkable:
        is_for_it = thread.id in change.threads and change.standing in ("asked", "claimed")
        if (not is_for_it or change.standing == "claimed") if linked else is_for_it:
            yield change


async def choose_and_link(
    app: App[Any], app_state: AppState, found: changes.Unreviewed, thread: Thread, *, linked: bool
) -> None:
    """Ask which change is meant, and tell the server."""
    listed = sorted(
        linkable(found, thread, linked=linked),
        key=lambda change: (thread.id not in change.beside, not change.unasked),
    )
    choices = [
        Choice(
            [label(_changed_words(change))],
            change.id,
            changes.place(change),
            changes.cause(change, found.whole),
        )
        for change in listed
    ]
    title = f"Which change {'is' if linked else 'is not'} for this thread?"
    if change := await app.push_screen_wait(Picker(title, choices)):
        link = partial(Client.link_change, id=found.whole.id, thread=thread.id)
        await app_state.link.write(partial(link, change=change, linked=linked))


def _changed_words(change: Change) -> str:
    words = change.words if change.in_markup else change.shown
    marked = (each.text.join(DIFF_MARKS[each.op][:2]) for each in words if each.op != "same")
    return " ".join(marked) or "".join(each.text for each in words)
