"""The caller and the server's settings."""

from collections.abc import Sequence
from typing import Annotated

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation, operations
from consensus_core.kernel.version import VERSION
from consensus_core.operations.runs import connections
from consensus_core.operations.runs.tasks import replace_tasks
from consensus_core.rules import settings as rules
from consensus_core.rules.access import accounts
from consensus_core.rules.access.accounts import Account
from consensus_core.rules.access.roles import Right, Role, Roles
from consensus_core.rules.events import Event
from consensus_core.rules.instructions import guide
from consensus_core.rules.plans import turns
from consensus_core.rules.plans.turns import Participant
from consensus_core.rules.plans.views import Me
from consensus_core.rules.runs.tasks import Task
from consensus_core.rules.settings import OwnerSettings, Scope, ServerSettings, Settings
from consensus_core.rules.values import recast
from consensus_core.rules.wire import SPARSE, UNSET, Json, Unset, to_wire
from consensus_core.services.projects.creation import default_states


@attrs.frozen(kw_only=True)
class Identity:
    """Who the caller is to this server. The server's owner needs no roles."""

    me: Me
    account: Account
    admin: bool
    roles: dict[str, Role]
    participants: tuple[Participant, ...]
    states: tuple[str, ...]
    version: str
    server: str
    # For a run: its project, and all that it may call.
    project: str | None = attrs.field(default=None, metadata=SPARSE)
    operations: tuple[str, ...] = attrs.field(default=(), metadata=SPARSE)


@attrs.frozen(kw_only=True)
class SettingsAnswer:
    """The settings with their secrets masked, and where their file is.

    `pending` names those that wait for the next start. `warnings` are about the file's other keys.
    """

    settings: Settings
    path: str | None
    pending: tuple[str, ...] = attrs.field(default=(), metadata=SPARSE)
    warnings: tuple[str, ...] = attrs.field(default=(), metadata=SPARSE)


@attrs.frozen(kw_only=True)
class SettingsWritten:
    """The settings, and whether the server must start again to take them up."""

    settings: Settings
    restart: bool


@operation("GET /api/me", who=Right.ACCOUNT, runs="open")
def me(call: Call) -> Identity:
    """Say who you are here: your account, byline and roles, and the server's name and version."""
    caller, grant = call.caller, call.caller.grant
    held = {} if caller.owns_server else {p.id: p.roles.of(caller) for p in call.projects()}
    return Identity(
        me=Me.of(caller),
        account=caller.account,
        admin=caller.is_administrator,
        roles={project: role for project, role in held.items() if role},
        participants=turns.participants(call.accounts, Roles(), (), caller, call.connections),
        states=default_states(call),
        version=VERSION,
        server=call.world.settings.read().name,
        project=grant.project if grant else None,
        operations=tuple(
            name for name, each in operations().items() if grant and each.is_granted(grant)
        ),
    )


@operation("GET /api/instructions", who=Right.ACCOUNT, media_type="text/plain", runs="open")
def instructions(call: Call) -> str:
    """Read how to work with Consensus: the turn, review rounds and the build. Read it first."""
    return guide(call.caller, call.credentials.address)


@operation("GET /api/settings", who=Right.ADMINISTER)
def read_settings(call: Call) -> SettingsAnswer:
    """Read the server's settings. Secrets are masked."""
    current = _current(call)
    return SettingsAnswer(
        settings=rules.masked(current),
        path=call.world.settings.path,
        pending=rules.not_in_effect(call.world.started_with, current),
        warnings=tuple(call.world.settings.ignored()),
    )


@operation("PUT /api/settings", who=Right.ADMINISTER)
def write_settings(
    call: Call,
    *,
    settings: Annotated[Json | None, About("the same fields, in one object", also=Settings)] = None,
    name: Annotated[str | None, About("the server's name")] = None,
    port: Annotated[int | None, About("the port, from the next start")] = None,
    scope: Annotated[Scope | None, About("who can reach it, from the next start")] = None,
    require_token: Annotated[bool | None, About("whether a Local server needs tokens too")] = None,
    clerk: Annotated[
        Json | Unset | None, About("PublishableKey, WebhookSecret and AdminEmail; null for none")
    ] = UNSET,
    url: Annotated[str | None, About("the address at which people reach it")] = None,
    allowed_hosts: Annotated[Sequence[str] | None, About("other host names for it")] = None,
    trusted_proxies: Annotated[
        Sequence[str] | None, About("the addresses whose X-Forwarded headers are believed")
    ] = None,
    searxng: Annotated[str | None, About("a SearXNG server, for a council's research")] = None,
    states: Annotated[Sequence[str] | None, About("the states of a new project")] = None,
    owner: Annotated[Json | None, About("the owner's Name (a login) and Display")] = None,
    tasks: Annotated[Sequence[Task] | None, About("all the tasks")] = None,
    llms: Annotated[
        Sequence[Json] | None, About("all the connections; only the owner may change them")
    ] = None,
) -> SettingsWritten:
    """Change the settings that you give, and keep the rest. A masked secret stays as it is."""
    fields = {
        "Name": name,
        "Port": port,
        "Scope": scope,
        "RequireToken": require_token,
        "Url": url,
        "AllowedHosts": to_wire(allowed_hosts),
        "TrustedProxies": to_wire(trusted_proxies),
        "Searxng": searxng,
        "States": to_wire(states),
        "Owner": owner,
        "Tasks": to_wire(tasks),
        "Llms": to_wire(llms),
    }
    given = {key: value for key, value in fields.items() if value is not None}
    given |= {} if clerk is UNSET else {"Clerk": clerk}
    old, session = _current(call), call.credentials.clerk
    new = rules.changed(old, given := {**given, **(settings or {})})
    rules.check_scope(old, new, session)
    renamed = attrs.evolve(_owner(call), login=new.owner.name, display=new.owner.display)
    call.db.accounts.save(accounts.checked(renamed, call.accounts))
    call.db.server.save_default_states(new.states)
    if new.tasks != old.tasks:
        replace_tasks(call, new.tasks)
    if given.get("Llms") is not None:
        connections.replace_all(call, given["Llms"])
    new = attrs.evolve(new, tasks=call.tasks, llms=connections.shown(call, call.connections))
    call.db.events.append(Event(kind="settings", settings=True))
    call.world.settings.write(recast(new, ServerSettings))
    restart = rules.needs_restart(call.world.started_with, new)
    return SettingsWritten(settings=rules.masked(new), restart=restart)


def _owner(call: Call) -> Account:
    return accounts.owner(call.accounts)


def _current(call: Call) -> Settings:
    owner = OwnerSettings(name=_owner(call).login, display=_owner(call).display)
    return recast(
        call.world.settings.read(),
        Settings,
        states=default_states(call),
        owner=owner,
        tasks=call.tasks,
        llms=connections.shown(call, call.connections),
    )
