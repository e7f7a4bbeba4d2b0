"""Making a new project."""

from consensus_core.kernel.call import Call
from consensus_core.rules.plans import naming
from consensus_core.rules.plans.projects import DEFAULT_STATES, Project
from consensus_core.rules.plans.tree import Item, context_items
from consensus_core.rules.text.visible import Visible
from consensus_core.services.plans.storage import start_plan


def default_states(call: Call) -> tuple[str, ...]:
    """Give the states that a new project starts with."""
    return call.db.server.default_states() or DEFAULT_STATES


def free_name(call: Call, name: str) -> str:
    """Number a name that came from a folder or a file, if a project has it already."""
    return naming.numbered(name, {project.name for project in call.db.projects.all()})


def blank_project(call: Call, name: str, path: str | None) -> Project:
    """Make a project that is not saved yet. With no path it gets a folder in the home."""
    taken = [project.path for project in call.db.projects.all()]
    return Project(
        id=call.new_id("prj"),
        name=name,
        context=call.new_id("doc"),
        context_folder=call.new_id("fld"),
        created=call.now,
        updated=call.now,
        states=default_states(call),
        path=path or call.world.workspace.default_path(name, taken),
    )


def start_readme(call: Call, item: Item) -> None:
    """Save a project's empty Readme."""
    start_plan(call, item, "Readme", None, "", Visible("", ()))


def start_project(call: Call, name: str, path: str | None) -> Project:
    """Save a new project, with its Context folder and an empty Readme."""
    project = blank_project(call, name, path)
    folder, readme = context_items(project)
    call.db.projects.save(project)
    call.db.projects.save_items([folder, readme])
    start_readme(call, readme)
    call.announce_project(project)
    return project
