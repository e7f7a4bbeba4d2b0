"""Taking a plan out of the trash."""

from typing import Any

from textual.app import App

from consensus_core import answers
from consensus_tui.app.screens.picker import Choice, Picker
from consensus_tui.app.state import AppState
from consensus_tui.render.styled_text import label


async def restore_from_trash(app: App[Any], app_state: AppState) -> str | None:
    """Ask what to restore, and where if its project was deleted. Give its id."""
    listed = await app_state.link.read(lambda client: client.list_trash())
    choices = [_choice(each) for each in listed.entries if each.may_restore]
    if not choices:
        app.notify("The trash is empty.", timeout=3)
        return None
    entry = await app.push_screen_wait(Picker("Restore from the trash", choices))
    if entry is None:
        return None
    project = entry.project.id if entry.project else await _ask_where(app, app_state, entry)
    if not project:
        return None
    await app_state.link.write(lambda client: client.restore_trashed(id=entry.id, project=project))
    return entry.id


def _choice(entry: answers.TrashEntry) -> Choice[answers.TrashEntry]:
    origin = entry.project.name if entry.project else "Its project was deleted"
    return Choice([label(entry.title)], entry, origin)


async def _ask_where(app: App[Any], app_state: AppState, entry: answers.TrashEntry) -> str | None:
    """Start on no project, so that a second Enter cannot show a plan to the wrong team."""
    choices = [Choice([label("Leave it in the trash")], "")]
    choices += [
        Choice([label(each.name)], each.id, "Its people can then read it")
        for each in app_state.overview.projects
    ]
    title = f"The project of “{entry.title}” was deleted. Restore it into"
    return await app.push_screen_wait(Picker(title, choices))
