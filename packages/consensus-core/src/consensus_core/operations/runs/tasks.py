"""Tasks: what a run can be asked to do."""

from collections.abc import Sequence
from typing import Annotated, Any, get_args

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.common import Deleted
from consensus_core.rules.access.roles import Right
from consensus_core.rules.access.tokens import Writes
from consensus_core.rules.errors import NotFound
from consensus_core.rules.events import Event
from consensus_core.rules.runs import tasks
from consensus_core.rules.runs.tasks import SHIPPED, Switches, Task, TaskChanges
from consensus_core.rules.wire import to_wire


@attrs.frozen(kw_only=True)
class TaskList:
    """Tasks; and for an editor, the levels, the switches, those that start off, and the shipped."""

    tasks: tuple[Task, ...]
    writes: tuple[Writes, ...] = get_args(Writes)
    package: tuple[str, ...] = tuple(to_wire(Switches()))
    off: tuple[str, ...] = tuple(name for name, on in to_wire(Switches()).items() if not on)
    defaults: tuple[Task, ...] = SHIPPED


@attrs.frozen(kw_only=True)
class TaskAnswer:
    """A task as it now stands."""

    task: Task


@operation("GET /api/tasks", who=Right.READ)
def list_tasks(
    call: Call,
    *,
    project: Annotated[str | None, About("only the tasks that this project enables")] = None,
) -> TaskList:
    """List the tasks: Answer, Enhance, Critique, Work, Explain, Session, Verify and your own."""
    if project:
        return TaskList(tasks=tasks.enabled(call.tasks, call.project(project)))
    call.reads_no_project()
    return TaskList(tasks=call.tasks)


@operation("POST /api/tasks", who=Right.ADMINISTER)
def save_task(
    call: Call,
    *,
    id: Annotated[str | None, About("the task to change; without it, makes one")] = None,
    name: Annotated[str | None, About("the name on its button")] = None,
    prompt: Annotated[str | None, About("what the model is asked to do")] = None,
    writes: Annotated[Writes | None, About("what it may change: nothing, plans, or files")] = None,
    package: Annotated[Switches | None, About("what its prompt includes")] = None,
) -> TaskAnswer:
    """Create a task, or change the fields that you give of an existing one."""
    known = [each.id for each in call.tasks]
    blank = Task(id=id or "", name="")
    before = next((each for each in (*call.tasks, *SHIPPED) if each.id == id), blank)
    given: dict[str, Any] = {"name": name, "prompt": prompt, "writes": writes, "package": package}
    after = attrs.evolve(before, **{key: v for key, v in given.items() if v is not None})
    place = known.index(id) if id in known else len(known)
    replace_tasks(call, [*call.tasks[:place], after, *call.tasks[place + 1 :]])
    return TaskAnswer(task=call.tasks[place])


@operation("DELETE /api/tasks/{Id}", who=Right.ADMINISTER, destructive=True)
def delete_task(call: Call, *, id: Annotated[str, About("the task's id")]) -> Deleted:
    """Delete a task. To restore a built-in one, call save_task with its Id."""
    if not any(each.id == id for each in call.tasks):
        raise NotFound("no such task")
    replace_tasks(call, [each for each in call.tasks if each.id != id])
    return Deleted(deleted=id)


def replace_tasks(call: Call, wanted: Sequence[Task]) -> None:
    """Make the server's tasks those of a list."""
    changes = TaskChanges.giving(wanted)
    call.db.server.save_task_changes(changes)
    call.tasks = changes.tasks
    call.db.events.append(Event(kind="settings", settings=True))
