"""What a run can be asked to do."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import attrs

from consensus_core.rules import limits
from consensus_core.rules.access.callers import Caller
from consensus_core.rules.access.roles import Role
from consensus_core.rules.access.tokens import Writes
from consensus_core.rules.errors import Forbidden, Invalid
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.runs import prompts

_ID = re.compile(r"[A-Za-z0-9._-]{1,40}")


@attrs.frozen(kw_only=True)
class Switches:
    """What goes into a task's package. `box` is what the person types when they press it."""

    instructions: bool = True
    readme: bool = True
    documents: bool = True
    plan: bool = True
    threads: bool = True
    files: bool = True
    project: bool = False
    box: bool = False


@attrs.frozen(kw_only=True)
class Task:
    """A prompt, what goes with it, and what the model may change."""

    id: str = ""
    name: str
    package: Switches = Switches()
    writes: Writes = "consensus"
    prompt: str = ""

    @property
    def needs_plan(self) -> bool:
        """Whether it can only be pressed on a plan."""
        return self.package.plan or self.package.threads

    @property
    def builds(self) -> bool:
        """Whether it builds a plan, which must therefore be agreed."""
        return self.id == "work"

    @property
    def verifies(self) -> bool:
        """Whether its answer is kept with a build, as a model's opinion."""
        return self.id == "verify"

    @property
    def only_comments(self) -> bool:
        """Whether all that it may write is new threads on passages."""
        return self.id == "critique"

    @property
    def converses(self) -> bool:
        """Whether it answers questions, and so is reminded of the earlier ones."""
        return self.package.box and self.writes == "none"


SHIPPED = (
    Task(id="answer", name="Answer", prompt=prompts.ANSWER),
    Task(
        id="enhance",
        name="Enhance",
        package=Switches(threads=False, files=False, box=True),
        prompt=prompts.ENHANCE,
    ),
    Task(id="critique", name="Critique", package=Switches(threads=False), prompt=prompts.CRITIQUE),
    Task(
        id="work", name="Work", package=Switches(threads=False), writes="files", prompt=prompts.WORK
    ),
    Task(
        id="explain",
        name="Explain",
        package=Switches(plan=False, threads=False, project=True, box=True),
        writes="none",
        prompt=prompts.EXPLAIN,
    ),
    Task(id="session", name="Session", package=Switches(plan=False, threads=False), writes="files"),
    Task(
        id="verify",
        name="Verify",
        package=Switches(threads=False),
        writes="none",
        prompt=prompts.VERIFY,
    ),
)


@attrs.frozen(kw_only=True)
class TaskChanges:
    """How a server's tasks differ from the shipped ones, so that a release can improve the rest."""

    own: tuple[Task, ...] = ()
    removed: tuple[str, ...] = ()
    order: tuple[str, ...] = ()

    @classmethod
    def giving(cls, tasks: Sequence[Task]) -> "TaskChanges":
        """Check a list of tasks, and find the changes that give it."""
        tasks = [_with_id(task) for task in tasks]
        if problems := list(_problems(tasks)):
            raise Invalid.listing(problems, "the tasks are not valid")
        order = tuple(task.id for task in tasks)
        return cls(
            own=tuple(task for task in tasks if task not in SHIPPED),
            removed=tuple(task.id for task in SHIPPED if task.id not in order),
            order=order,
        )

    @property
    def tasks(self) -> tuple[Task, ...]:
        """The server's tasks. A newly shipped one goes last, unless its name is taken."""
        names = {task.name.lower() for task in self.own}
        kept = [t for t in SHIPPED if t.id not in self.removed and t.name.lower() not in names]
        by_id = {task.id: task for task in (*kept, *self.own)}
        return tuple(by_id[each] for each in dict.fromkeys([*self.order, *by_id]) if each in by_id)


def enabled(tasks: Sequence[Task], project: Project) -> tuple[Task, ...]:
    """List the tasks that can be pressed in a project."""
    return tuple(task for task in tasks if project.tasks is None or task.id in project.tasks)


def lookup(tasks: Sequence[Task], name: str) -> Task | None:
    """Look for a task by its id, or else by its name in any case."""
    by_name = (task for task in tasks if task.name.lower() == name.lower())
    return next((task for task in tasks if task.id == name), next(by_name, None))


def may_press(task: Task, role: Role | None) -> bool:
    """Tell whether a role allows a task."""
    return role in ("Owners", "Members") or (role == "Watchers" and task.writes == "none")


def check_press(task: Task, caller: Caller, project: Project) -> None:
    """Refuse a task that a caller may not press in a project."""
    if not may_press(task, role := project.roles.of(caller)):
        raise Forbidden(
            "a Service account cannot start a task" if role == "Service" else "a Watcher reads only"
        )
    if not enabled([task], project):
        raise Invalid(f"the task {task.name} is not enabled in this project")


def _with_id(task: Task) -> Task:
    name = limits.label(task.name, "a task's Name")
    made = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:40] or name.encode().hex()[:40]
    return attrs.evolve(
        task, id=task.id or made, name=name, prompt=limits.remark(task.prompt, "a task's Prompt")
    )


def _problems(tasks: Sequence[Task]) -> Iterator[str]:
    if not all(_ID.fullmatch(task.id) for task in tasks):
        yield "a task's Id must be 1 to 40 letters, digits, dots, hyphens or underscores"
    for field, values in (("Name", [t.name.lower() for t in tasks]), ("Id", [t.id for t in tasks])):
        for value, count in Counter(values).items():
            if count > 1:
                yield f"two tasks have the {field} {value}"
