"""The personas that a server has, and changes to a group."""

from collections.abc import Sequence
from typing import Annotated, Any, TypeAlias

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.rules.councils import groups, personas, upkeep
from consensus_core.rules.councils.groups import Group, GroupSettings, Member, Mode
from consensus_core.rules.councils.personas import Persona
from consensus_core.rules.runs.connections import Connection

A_MEMBER = 'a persona\'s id, "persona@connection", or an object'


Members: TypeAlias = Annotated[Sequence[Member | str] | None, About(f"each is {A_MEMBER}")]


Chairman: TypeAlias = Annotated[Member | str | None, About(f"who sums up; {A_MEMBER}")]


InMode: TypeAlias = Annotated[Mode | None, About("how they deliberate; by default council")]


Settings: TypeAlias = Annotated[
    GroupSettings | None, About("the members' connections, the domain seat, limits and research")
]


def every_persona(call: Call) -> dict[str, Persona]:
    """Give the personas by id."""
    return {each.id: each for each in (*personas.SHIPPED, *call.db.councils.personas())}


def follow_connections(call: Call, before: Sequence[Connection]) -> None:
    """Bring the saved groups up to date with connections that were renamed or deleted."""
    saved = call.db.councils.groups()
    if saved != (now := [upkeep.after_connections(g, before, call.connections) for g in saved]):
        call.db.councils.save_groups(now)


def changed(
    call: Call,
    group: Group,
    members: Sequence[Member | str] | None,
    chairman: Member | str | None,
    mode: Mode | None,
    settings: GroupSettings | None,
) -> Group:
    """Lay what is given over a group, and check it."""
    if members is not None:
        group = upkeep.with_members(group, [*map(groups.member, members)], every_persona(call))
    given: dict[str, Any] = {
        "chairman": groups.member(chairman) if chairman else None,
        "mode": mode,
        "settings": settings and settings.over(group.settings),
    }
    return groups.check(attrs.evolve(group, **{k: v for k, v in given.items() if v is not None}))
