"""A project's copy in its own folder, for source control."""

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.registry import operation
from consensus_core.operations.common import ProjectName
from consensus_core.rules.access.roles import Right
from consensus_core.rules.errors import Conflict
from consensus_core.rules.exchange import folder
from consensus_core.services.plans import storage


@attrs.frozen(kw_only=True)
class ProjectSaved:
    """The project's folder, and how many files its `.consensus/` now has."""

    path: str
    files: int


@operation("POST /api/projects/{Project}/save", who=Right.MANAGE, heavy=True)
def save_project(call: Call, *, project: ProjectName) -> ProjectSaved:
    """Write a project to `.consensus/` in its folder. Refused if that has unmerged changes."""
    home, workspace = call.project(project), call.world.workspace
    if home.path is None:
        raise Conflict(
            "the project has no folder; give it a Path with update_project",
            plain="the project has no folder; give it one in its settings",
        )
    tree = call.tree(home)
    files = folder.to_files(tree, storage.load_bundle(call, tree.items.values()).histories)
    present, digest = workspace.read(home.path), folder.digest(files)
    # A save that was cut off may have written its files, and not lived to note that here.
    if folder.PROJECT_FILE in present and folder.digest(present) not in (home.saved, digest):
        raise Conflict(
            f"{folder.FOLDER}/ has changed since it was last saved or read; "
            "merge it in with create_project and this Path, then save again",
            plain="the project's folder has changes that are not here yet; "
            "open that folder with New project to merge them in, then save again",
            path=home.path,
        )
    # Inside the transaction, so that two saves never interleave their files.
    workspace.write(home.path, files)
    call.db.projects.save(attrs.evolve(home, saved=digest))
    return ProjectSaved(path=home.path, files=len(files))
