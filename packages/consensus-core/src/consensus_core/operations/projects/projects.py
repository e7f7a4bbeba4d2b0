"""Projects and their settings."""

from collections.abc import Sequence
from typing import Annotated, Any, TypeAlias

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.common import (
    Deleted,
    ProjectAnswer,
    ProjectName,
    ProjectVersion,
    shown,
)
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right, Roles, check_server_right
from consensus_core.rules.errors import Conflict, Invalid, NotFound
from consensus_core.rules.events import Event
from consensus_core.rules.exchange.outcomes import MergeOutcome
from consensus_core.rules.plans import projects
from consensus_core.rules.plans.projects import Project
from consensus_core.rules.plans.tree import Tree
from consensus_core.rules.plans.views import ListedProject, ProjectRef, listed_project
from consensus_core.rules.runs import connections
from consensus_core.rules.values import recast
from consensus_core.rules.wire import SPARSE, UNSET, Unset
from consensus_core.services.plans.listing import summaries
from consensus_core.services.projects import imports
from consensus_core.services.projects.creation import free_name, start_project

Lines: TypeAlias = Sequence[str] | str | None
Remote: TypeAlias = Annotated[
    str | None, About("the URL of its git repository, by which teammates' checkouts find it")
]


@attrs.frozen(kw_only=True)
class ProjectList:
    """Projects in display order."""

    projects: tuple[ListedProject, ...]


@attrs.frozen(kw_only=True)
class ProjectCreated(ProjectAnswer):
    """A project. `opened` says that its folder held it, or that it was here already."""

    opened: bool = attrs.field(default=False, metadata=SPARSE)
    # What merging the folder in did.
    outcomes: tuple[MergeOutcome, ...] = attrs.field(default=(), metadata=SPARSE)


@attrs.frozen(kw_only=True)
class FoundProject:
    """A project, if there is one, and its git repository."""

    project: ProjectRef | None
    remote: str | None = attrs.field(default=None, metadata=SPARSE)


@operation("GET /api/projects", who=Right.READ, runs="open")
def list_projects(
    call: Call, *, trees: Annotated[bool, About("false leaves Items and Archive empty")] = True
) -> ProjectList:
    """List the projects that you may see, each with its tree, archive and thread counts."""
    homes = call.listed_projects()
    if not trees:
        return ProjectList(projects=tuple(_without_tree(call, home) for home in homes))
    found = call.db.plans.on(["tree", "archive"], [home.id for home in homes])
    by_id = {summary.id: summary for summary in summaries(call, homes, found)}
    return ProjectList(
        projects=tuple(
            listed_project(call.tree(home), by_id, call.text(by_id[home.context])) for home in homes
        )
    )


@operation("GET /api/projects/find", who=Right.READ, runs="open")
def find_project(
    call: Call,
    *,
    path: Annotated[str | None, About("the absolute path of its folder")] = None,
    remote: Annotated[str | None, About("or else the URL of its git repository")] = None,
    name: Annotated[str | None, About("or else its name, unless it has another Remote")] = None,
) -> FoundProject:
    """Find the project of a checkout, among those that you may see."""
    found = projects.of_checkout(call.listed_projects(), path, remote, name)
    return FoundProject(
        project=recast(found, ProjectRef) if found else None, remote=found.remote if found else None
    )


@operation("POST /api/projects", who=Right.ADMINISTER, creates=lambda answer: not answer.opened)
def create_project(
    call: Call,
    *,
    name: Annotated[str, About("its name; not needed if Path holds a saved project")] = "",
    path: Annotated[str | None, About("its folder, on the server's machine")] = None,
    remote: Remote = None,
) -> ProjectCreated:
    """Create a project. If Path holds a saved project, import it, or merge it if it exists.

    A Name that is taken is refused. With a Path or a Remote, it gets a number instead.
    """
    folder = call.world.workspace.resolve(path) if path else None
    if folder and (report := imports.open_folder(call, folder)):
        read = call.project(report.project.id)
        return ProjectCreated(project=shown(call, read), opened=True, outcomes=report.outcomes)
    if folder and (opened := _at(call, folder)):
        return ProjectCreated(project=shown(call, opened), opened=True)
    # A hook names a project after its checkout's folder, and has nobody to ask for another name.
    name = limits.label(name, "Name")
    name = free_name(call, name) if path or remote else name
    projects.check_name_is_free(call.db.projects.all(), name)
    # An Administrator acts by role inside a project, and would be shut out of their own.
    roles = Roles(owners=() if call.caller.owns_server else (call.caller.account.id,))
    project = start_project(call, name, folder)
    project = attrs.evolve(project, roles=roles, remote=_remote(remote or ""))
    call.db.projects.save(project)
    return ProjectCreated(project=shown(call, project))


@operation("PUT /api/projects/{Project}", who=Right.MANAGE)
def update_project(
    call: Call,
    *,
    project: ProjectName,
    name: Annotated[str | None, About("its name")] = None,
    states: Annotated[Lines, About("its plans' states; one in use cannot be dropped")] = None,
    include: Annotated[Lines, About("globs of the files that a run may use")] = None,
    exclude: Annotated[Lines, About("globs of the files that a run may not use")] = None,
    commands: Annotated[Lines, About("the commands that a run may start")] = None,
    tasks: Annotated[Lines | Unset, About("the ids of its tasks; null for all")] = UNSET,
    git_sync: Annotated[bool | None, About("pull before a build, push after a commit")] = None,
    auto_commit: Annotated[bool | None, About("commit when a build log is resolved")] = None,
    llm: Annotated[str | Unset | None, About("its connection's id or name; null for none")] = UNSET,
    path: Annotated[str | None, About("its folder; only the Administrator may set it")] = None,
    remote: Remote = None,
    version: ProjectVersion = None,
) -> ProjectAnswer:
    """Change the settings that you give. A list may also be sent as lines of text."""
    before = call.project(project)
    projects.check_version(before, version)
    lists = {"states": states, "include": include, "exclude": exclude, "commands": commands}
    given: dict[str, Any] = {k: projects.entries(v) for k, v in lists.items() if v is not None}
    flags = {"git_sync": git_sync, "auto_commit": auto_commit}
    given |= {key: value for key, value in flags.items() if value is not None}
    if name is not None:
        given["name"] = limits.label(name, "Name")
    if tasks is not UNSET:
        given["tasks"] = None if tasks is None else projects.entries(tasks)
    if llm is not UNSET:
        given["llm"] = _connection(call, llm) if llm else None
    if path is not None:
        given |= _relocated(call, before, path)
    if remote is not None:
        given["remote"] = _remote(remote)
    if not given:
        raise Invalid.listing(["no setting was given"])
    after = attrs.evolve(before, **given)
    if after.name != before.name:
        projects.check_name_is_free(call.db.projects.all(), after.name)
    in_use = (plan.state for plan in call.db.plans.on(["tree", "archive"], [before.id]))
    projects.check_update(before, after, in_use)
    return ProjectAnswer(project=shown(call, call.reshape(after)))


@operation("DELETE /api/projects/{Project}", who=Right.ADMINISTER, destructive=True)
def delete_project(call: Call, *, project: ProjectName) -> Deleted:
    """Delete an empty project, unless it is the last one. Its Readme goes to the trash."""
    home = call.project(project)
    tree = call.tree(home)
    tree.check_dispensable(len(call.db.projects.all()))
    call.db.projects.save_items(tree.put_away(tree.items[home.context], "trash"))
    call.db.projects.delete_items([home.context_folder])
    call.db.projects.delete(home.id)
    call.announce_project(home)
    call.db.events.append(Event(kind="trash"))
    return Deleted(deleted=home.id)


@operation("POST /api/projects/{Project}/move", who=Right.ADMINISTER)
def move_project(
    call: Call,
    *,
    project: ProjectName,
    before: Annotated[
        str | None, About("the project to put it before; by default it goes last")
    ] = None,
) -> ProjectList:
    """Move a project in the display order."""
    home = call.project(project)
    order = [each.id for each in call.db.projects.all()]
    try:
        index = order.index(call.project(before).id) if before else len(order)
    except NotFound:
        raise Invalid("Before names no project") from None
    ahead, behind = ([i for i in part if i != home.id] for part in (order[:index], order[index:]))
    call.db.projects.reorder([*ahead, home.id, *behind])
    call.announce_project(home)
    return list_projects(call)


def _without_tree(call: Call, home: Project) -> ListedProject:
    readme = call.db.plans.get(home.context)
    return listed_project(Tree(home, ()), {}, call.text(readme) if readme else "")


def _connection(call: Call, name: str) -> str:
    if found := connections.lookup(call.connections, name):
        return found.id
    problem = "Llm names no connection of this server"
    raise Invalid(problem, plain="that connection has been deleted", problems=[problem])


def _remote(url: str) -> str | None:
    if url.strip() and projects.repository(url) is None:
        raise Invalid("Remote must be the URL of a git repository on another machine")
    return projects.repository(url)


def _at(call: Call, folder: str) -> Project | None:
    return next((project for project in call.db.projects.all() if project.path == folder), None)


def _relocated(call: Call, project: Project, path: str) -> dict[str, str | None]:
    check_server_right(call.caller, Right.ADMINISTER)
    folder = call.world.workspace.resolve(limits.required(path, "Path"))
    if (other := _at(call, folder)) and other.id != project.id:
        raise Conflict(f"that is the folder of the project {other.name}")
    return {"path": folder, "saved": project.saved if folder == project.path else None}
