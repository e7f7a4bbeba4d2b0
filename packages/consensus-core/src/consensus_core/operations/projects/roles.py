"""Who has which role in a project."""

from collections.abc import Mapping, Sequence
from typing import Annotated, TypeAlias

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.operations.common import (
    AccountName,
    ProjectAnswer,
    ProjectName,
    ProjectVersion,
    shown,
)
from consensus_core.rules.access import accounts
from consensus_core.rules.access.roles import Right, Role, Roles, check_fits
from consensus_core.rules.errors import Invalid
from consensus_core.rules.plans import projects
from consensus_core.rules.plans.projects import Project

Folder: TypeAlias = Annotated[Sequence[str], About("account ids or logins")]


@operation("PUT /api/projects/{Project}/roles", who=Right.APPOINT)
def set_roles(
    call: Call,
    *,
    project: ProjectName,
    owners: Folder = (),
    members: Folder = (),
    service: Folder = (),
    watchers: Folder = (),
    version: ProjectVersion = None,
) -> ProjectAnswer:
    """Set all of a project's roles.

    A list that you leave out is emptied. An account in two lists gets the first role.
    """
    home = call.project(project)
    projects.check_version(home, version)
    folders: dict[Role, Sequence[str]] = {
        "Owners": owners,
        "Members": members,
        "Service": service,
        "Watchers": watchers,
    }
    held: dict[str, Role] = {}
    for role, names in folders.items():
        for name in names:
            if (account := accounts.lookup(call.accounts, name)) is None:
                raise Invalid(f"{role} names no account: {name[:100]}")
            held.setdefault(account.id, role)
    return _appoint(call, home, held)


@operation("PUT /api/projects/{Project}/roles/{Id}", who=Right.APPOINT)
def set_role(
    call: Call,
    *,
    project: ProjectName,
    id: AccountName,
    role: Annotated[Role | None, About("its role; null for none")],
) -> ProjectAnswer:
    """Set one account's role in a project, and leave the others."""
    home = call.project(project)
    account = accounts.find(call.accounts, id)
    others = home.roles.without(account.id).held
    return _appoint(call, home, others | {account.id: role} if role else others)


def _appoint(call: Call, home: Project, held: Mapping[str, Role]) -> ProjectAnswer:
    licensed = call.world.settings.read().clerk_api is not None
    for account_id, role in held.items() - home.roles.held.items():
        check_fits(accounts.find(call.accounts, account_id), role, licensed=licensed)
    changed = call.reshape(attrs.evolve(home, roles=Roles.holding(held)))
    return ProjectAnswer(project=shown(call, changed))
