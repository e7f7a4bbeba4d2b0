"""Connections and tasks."""

from typing import get_args

from flask import Blueprint

from consensus_core import Forbidden, NotFound
from consensus_core.rules.councils import upkeep
from consensus_core.rules.runs import connections, tasks
from consensus_core.rules.runs.connections import Kind
from consensus_core.rules.runs.tasks import Task
from consensus_web.page.frame import Frame

routes = Blueprint("models", __name__)


@routes.get("/models")
def models() -> str:
    """List the connections and the tasks."""
    frame = Frame()
    return frame.render("models.html", listed=frame.client.list_tasks())


@routes.get("/models/<name>")
def connection(name: str) -> str:
    """Show a connection's fields; or for the name of a kind, those of a new one."""
    frame = Frame()
    if not frame.can("update_llm"):
        raise Forbidden("this is for the server's owner only")
    blanks = {kind: connections.blank("", kind) for kind in get_args(Kind)}
    llm = next((each for each in frame.llms if each.id == name), blanks.get(name))
    if llm is None:
        raise NotFound("no such connection")
    warning = upkeep.deletion_warning(frame.client.list_groups().groups, llm.id)
    is_program = llm.kind in connections.PROGRAMS
    return frame.render("connection.html", llm=llm, is_program=is_program, warning=warning)


@routes.get("/tasks")
@routes.get("/tasks/<task_id>")
def task(task_id: str | None = None) -> str:
    """Show a task's fields, or those of a new one."""
    frame = Frame()
    if not frame.can("save_task"):
        raise Forbidden("this is for the Administrator only")
    listed = frame.client.list_tasks()
    if (found := tasks.lookup(listed.tasks, task_id) if task_id else Task(name="")) is None:
        raise NotFound("no such task")
    return frame.render("task.html", task=found, shipped=tasks.lookup(listed.defaults, found.id))
