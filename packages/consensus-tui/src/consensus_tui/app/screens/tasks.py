"""Starting a task."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from textual.app import App

from consensus_core import Client, NotFound, answers
from consensus_core.rules.runs.tasks import may_press
from consensus_tui.app.connection import once
from consensus_tui.app.drafts import Draft
from consensus_tui.app.overview import Spot
from consensus_tui.app.screens.leftovers import settle_leftovers
from consensus_tui.app.screens.notes import NoteDialog
from consensus_tui.app.screens.picker import Choice, Picker
from consensus_tui.app.state import AppState
from consensus_tui.render.styled_text import label

_WRITES = {"none": "Changes nothing", "consensus": "Writes to plans", "files": "Writes files"}


class TaskBox(NoteDialog[str]):
    """Asks for a task's words, and answers with the id of its run."""

    def __init__(
        self, app_state: AppState, task: answers.Task, spot: Spot, press: Mapping[str, object]
    ) -> None:
        draft = app_state.drafts.resume("task", spot.id)
        super().__init__(f"{task.name}: {spot.names[-1]}", "Start", app_state, draft)
        self._press = press
        self.note.placeholder = "Your question" if task.converses else "Any directions, if you like"

    def send(self, client: Client, draft: Draft) -> str:
        started = once(client, "start_run", draft.nonce, text=draft.text, **self._press)
        return str(started["Run"]["Id"])


async def start_task(app: App[Any], app_state: AppState, spot: Spot) -> str | None:
    """Ask for a task, and for what else it needs. Give the id of its run."""
    project, plan = spot.project, spot.id if spot.kind == "plan" else None
    tasks, llms = await app_state.link.read(
        lambda client: (client.list_tasks(project=project.id).tasks, client.list_llms().llms)
    )
    if not llms:
        app.notify("There is no connection to a model yet. The server's owner can add one.")
        return None
    role = "Watchers" if spot.is_archived else app_state.overview.abilities.role(project.id)
    can_verify = await app_state.link.read(partial(_can_verify, plan)) if plan else False
    choices = [
        Choice([label(task.name)], task, _WRITES[task.writes])
        for task in tasks
        if (plan or not task.needs_plan)
        and may_press(task, role)
        and (project.path or task.writes != "files")
        and (can_verify or not task.verifies)
    ]
    task = await app.push_screen_wait(Picker(f"Run a task on {spot.names[-1]}", choices))
    if task is None:
        return None
    llm = project.llm if llms[1:] else llms[0].id
    if llm is None:
        through = [Choice([label(each.name)], each.id, each.model or each.kind) for each in llms]
        if not (llm := await app.push_screen_wait(Picker("Through which model?", through))):
            return None
    if task.builds and plan and not await settle_leftovers(app, app_state, project.id, plan):
        return None
    press: dict[str, Any] = {"task": task.id, "llm": llm, "project": project.id, "plan": plan}
    if task.package.box:
        return await app.push_screen_wait(TaskBox(app_state, task, spot, press))
    return await app_state.link.write(lambda client: client.start_run(**press).id)


def _can_verify(plan: str, client: Client) -> bool:
    """Tell whether a plan has a build with a step that only a model could read."""
    with suppress(NotFound):
        return any(step.evidence == "no evidence" for step in client.read_build(id=plan).steps)
    return False
