"""A project and its settings."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

import attrs

from consensus_core.rules import limits
from consensus_core.rules.access.roles import Roles
from consensus_core.rules.errors import Conflict, Invalid, NotFound
from consensus_core.rules.plans.remotes import repository as repository  # noqa: PLC0414 (released)
from consensus_core.rules.wire import HIDDEN, SPARSE

# Where a project is saved, inside its own folder.
SAVED_FOLDER = ".consensus"
DEFAULT_STATES = ("Draft", "Plan", "Working", "Finished")


@attrs.frozen(kw_only=True)
class ProjectSettings:
    """All of a project but its Readme and its tree."""

    id: str
    name: str
    context_folder: str
    created: datetime
    updated: datetime
    version: int = 1
    states: tuple[str, ...] = DEFAULT_STATES
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ("~*/**", "node_modules/**", ".git/**")
    commands: tuple[str, ...] = ()
    roles: Roles = attrs.field(default=Roles(), metadata=SPARSE)
    tasks: tuple[str, ...] | None = attrs.field(default=None, metadata=SPARSE)
    llm: str | None = attrs.field(default=None, metadata=SPARSE)
    git_sync: bool = attrs.field(default=False, metadata=SPARSE)
    auto_commit: bool = attrs.field(default=False, metadata=SPARSE)
    path: str | None = None
    remote: str | None = attrs.field(default=None, metadata=SPARSE)


@attrs.frozen(kw_only=True)
class Project(ProjectSettings):
    """A project. `context` is the id of its Readme."""

    context: str
    # A digest of `.consensus/` as we last saw it, so that a save overwrites nobody's work.
    saved: str | None = attrs.field(default=None, metadata=HIDDEN, repr=False)


def named(projects: Sequence[Project], name: str) -> Project:
    """Find the one project with a name."""
    found = [project for project in projects if project.name == name]
    if not found:
        raise NotFound("no such project")
    if len(found) > 1:
        ids = [project.id for project in found]
        raise Invalid(
            "several projects have that name; give an id instead",
            plain=f"several projects are named “{name}”; rename one in its settings",
            candidates=ids,
        )
    return found[0]


def check_name_is_free(projects: Iterable[Project], name: str) -> None:
    """Refuse a name that a project has, since agents and commands find a project by it."""
    if any(project.name == name for project in projects):
        raise Conflict(f"a project is named “{name}” already; choose another name")


def of_checkout(
    projects: Sequence[Project], path: str | None, remote: str | None, name: str | None
) -> Project | None:
    """Find a checkout's project: by its folder, else by its repository, else by its name."""
    repo = repository(remote or "")
    matches = (
        [each for each in projects if path and each.path == path]
        or [each for each in projects if repo and each.remote == repo]
        or [each for each in projects if each.name == name and not (repo and each.remote)]
    )
    return matches[0] if matches else None


def check_version(project: Project, version: int | None) -> None:
    """Refuse a change made from an older version of the project."""
    if version not in (None, project.version):
        raise Conflict(
            f"the project changed since version {version}; reload and try again",
            version=project.version,
        )


def advanced(project: Project, now: datetime) -> Project:
    """Count a change to the project's tree or settings."""
    return attrs.evolve(project, version=project.version + 1, updated=now)


def check_state(project: Project, state: str) -> str:
    """Pass through one of the project's states."""
    if state not in project.states:
        raise Invalid(f"State must be one of {', '.join(project.states)}")
    return state


def entries(given: Sequence[str] | str) -> tuple[str, ...]:
    """Read a list that may also come as lines of text."""
    lines = given.splitlines() if isinstance(given, str) else given
    return tuple(filter(None, (line.strip() for line in lines)))


def state_problems(states: Sequence[str]) -> Iterator[str]:
    """Say what is wrong with a list of states."""
    if not states or not all(state.strip() for state in states):
        yield "States must name at least one state, and no blank one"
    if len(set(states)) < len(states):
        yield "States must not name a state twice"
    if any(len(state) > limits.NAME_CHARACTERS for state in states):
        yield f"a state's name is too long; the limit is {limits.NAME_CHARACTERS} characters"


def check_update(before: Project, after: Project, states_in_use: Iterable[str | None]) -> None:
    """Refuse settings that are not valid, or that drop a state in use."""
    dropped = (set(before.states) - set(after.states)).intersection(states_in_use)
    problems = [
        *state_problems(after.states),
        *(f"the state {state} is still used by a plan" for state in sorted(dropped)),
    ]
    if problems:
        raise Invalid.listing(problems)
