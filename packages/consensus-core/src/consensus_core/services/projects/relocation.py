"""Keeps a copied or moved home out of the folders of the home that it came from."""

import attrs

from consensus_core.kernel.call import attempt
from consensus_core.ports import World


def follow_home(world: World, root: str) -> None:
    """Note the home's folder of projects. Those that were in its last one come along."""
    with attempt(world) as call:
        if call.db.server.projects_root() == root:
            return
    with attempt(world, writes=True) as call:
        former = call.db.server.projects_root()
        for project in call.db.projects.all():
            if former and project.path and project.path.startswith((f"{former}/", f"{former}\\")):
                path = root + project.path.removeprefix(former)
                call.db.projects.save(attrs.evolve(project, path=path))
        call.db.server.save_projects_root(root)
