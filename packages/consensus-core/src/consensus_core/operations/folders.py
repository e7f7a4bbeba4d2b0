"""A project's copy in its own folder, for source control."""

import attrs

from consensus_core.call import Call
from consensus_core.operations import saving
from consensus_core.operations.common import ProjectName
from consensus_core.registry import operation
from consensus_core.rules.access.roles import Right
from consensus_core.rules.errors import Conflict
from consensus_core.rules.exchange import folder


@attrs.frozen(kw_only=True)
class ProjectSaved:
    """The project's folder, and how many files its `.consensus/` now has."""

    path: str
    files: int


@operation("POST /api/projects/{Project}/save", who=Right.MANAGE, heavy=True)
def save_project(call: Call, *, project: ProjectName) -> ProjectSaved:
    """Write a project to `.consensus/` in its folder, unless that holds work not yet read in."""
    home, workspace = call.project(project), call.world.workspace
    if home.path is None:
        raise Conflict("the project has no folder; give it a Path with update_project")
    present = workspace.read(home.path)
    if folder.PROJECT_FILE in present and folder.digest(present) != home.saved:
        raise Conflict(
            f"{folder.FOLDER}/ has changed since it was last saved or read; "
            "merge it in with create_project and this Path, then save again",
            path=home.path,
        )
    tree = call.tree(home)
    files = folder.to_files(tree, saving.load_bundle(call, tree.items.values()).histories)
    # Inside the transaction, so that two saves never interleave their files.
    workspace.write(home.path, files)
    call.db.projects.save(attrs.evolve(home, saved=folder.digest(files)))
    return ProjectSaved(path=home.path, files=len(files))
