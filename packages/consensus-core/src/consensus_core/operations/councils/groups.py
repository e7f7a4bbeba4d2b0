"""Groups and personas: who may sit on a council."""

import re
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Annotated, TypeAlias, TypeVar

import attrs

from consensus_core.kernel.call import Call
from consensus_core.kernel.operation import About
from consensus_core.kernel.registry import operation
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right, check_maker
from consensus_core.rules.councils import groups, personas, upkeep
from consensus_core.rules.councils.groups import Group, Member
from consensus_core.rules.councils.personas import Persona
from consensus_core.rules.errors import Conflict, Invalid, NotFound
from consensus_core.rules.events import Event
from consensus_core.rules.wire import UNSET, Camel, Unset
from consensus_core.services.councils.group_settings import (
    A_MEMBER,
    Chairman,
    InMode,
    Members,
    Settings,
    changed,
    every_persona,
)

Made = TypeVar("Made", Group, Persona)
GroupName: TypeAlias = Annotated[str, About("the group's id or name")]


@attrs.frozen(kw_only=True)
class GroupList(Camel):
    """The saved groups, and the shipped panels as persona ids by name."""

    groups: tuple[Group, ...]
    panels: dict[str, tuple[str, ...]] = attrs.Factory(personas.PANELS.copy)


@attrs.frozen(kw_only=True)
class GroupAnswer(Camel):
    """A group as it now stands."""

    group: Group

    @property
    def id(self) -> str:
        """The group's id."""
        return self.group.id


@attrs.frozen(kw_only=True)
class PersonaList(Camel):
    """The shipped personas, and then this server's own."""

    personas: tuple[Persona, ...]


@attrs.frozen(kw_only=True)
class PersonaAnswer(Camel):
    """A persona as it now stands."""

    persona: Persona


@attrs.frozen(kw_only=True)
class Removed(Camel):
    """The id of what is gone."""

    deleted: str


@operation("GET /api/consensus/groups", who=Right.CONVENE, area="councils")
def list_groups(call: Call) -> GroupList:
    """List the saved groups and the built-in panels."""
    return GroupList(groups=tuple(_listed(call, each) for each in call.db.councils.groups()))


@operation("POST /api/consensus/groups", who=Right.CONVENE, area="councils", creates=True)
def create_group(
    call: Call,
    *,
    name: Annotated[str, About("its name")],
    members: Annotated[Sequence[Member | str], About(f"each is {A_MEMBER}")],
    chairman: Chairman = None,
    mode: InMode = None,
    settings: Settings = None,
) -> GroupAnswer:
    """Save a group: members, a chairman, a mode and settings."""
    blank = Group(id=call.new_id("grp"), name=name, members=(), account=call.caller.account.id)
    return _saved(call, changed(call, blank, members, chairman, mode, settings))


@operation("GET /api/consensus/groups/{id}", who=Right.CONVENE, area="councils")
def read_group(call: Call, *, id: GroupName) -> GroupAnswer:
    """Read a group."""
    if group := groups.lookup(call.db.councils.groups(), id):
        return GroupAnswer(group=group)
    raise NotFound("no such group")


@operation("PUT /api/consensus/groups/{id}", who=Right.CONVENE, area="councils")
def update_group(
    call: Call,
    *,
    id: GroupName,
    name: Annotated[str | None, About("its name")] = None,
    members: Members = None,
    chairman: Annotated[
        Member | str | Unset | None, About("written like a member; null for none")
    ] = UNSET,
    mode: InMode = None,
    settings: Settings = None,
) -> GroupAnswer:
    """Change the fields that you give of your group. The Administrator may change any group."""
    group = _own(call, id)
    group = attrs.evolve(group, name=group.name if name is None else name)
    group = attrs.evolve(group, chairman=None) if chairman is None else group
    given = None if isinstance(chairman, Unset) else chairman
    return _saved(call, changed(call, group, members, given, mode, settings))


@operation(
    "DELETE /api/consensus/groups/{id}", who=Right.CONVENE, area="councils", destructive=True
)
def delete_group(call: Call, *, id: GroupName) -> Removed:
    """Delete your group. The Administrator may delete any. The records of its councils stay."""
    gone = _own(call, id)
    call.db.councils.save_groups([each for each in call.db.councils.groups() if each != gone])
    call.db.events.append(Event(kind="groups"))
    return Removed(deleted=gone.id)


@operation("GET /api/consensus/personas", who=Right.CONVENE, area="councils")
def list_personas(call: Call) -> PersonaList:
    """List the personas."""
    own = call.db.councils.personas()
    return PersonaList(personas=(*personas.SHIPPED, *(_marked(call, each) for each in own)))


@operation("POST /api/consensus/personas", who=Right.CONVENE, area="councils")
def save_persona(
    call: Call,
    *,
    name: Annotated[str, About("its name")],
    system: Annotated[str, About("how it thinks, as a prompt")],
    id: Annotated[str | None, About("the persona to replace; without it, makes one")] = None,
    domain: Annotated[str, About("its field, in a word or two")] = "",
    topics: Annotated[
        Sequence[str], About("words, phrases or prefixes that mark a question as in its field")
    ] = (),
) -> PersonaAnswer:
    """Make a persona, or replace one of yours."""
    name, known = limits.label(name, "name"), every_persona(call)
    old = _own_persona(call, id) if id else None
    taken = {each.name.lower() for each in known.values()} - {old.name.lower() if old else ""}
    if name.lower() in taken or not (old or re.search(r"\w", name)):
        raise Invalid("name must have a letter or a digit, and differ from other personas' names")
    if not system.strip():
        raise Invalid("system is required", plain="say how the persona thinks")
    new = Persona(
        id=old.id if old else _persona_id(name, known),
        name=name,
        system=limits.remark(system, "system"),
        domain=limits.label(domain, "domain") if domain.strip() else "",
        topics=tuple(limits.label(topic, "a topic").lower() for topic in topics),
        account=old.account if old else call.caller.account.id,
    )
    own = {each.id: each for each in call.db.councils.personas()}
    _save_personas(call, [*(own | {new.id: new}).values()])
    return PersonaAnswer(persona=new)


@operation(
    "DELETE /api/consensus/personas/{id}", who=Right.CONVENE, area="councils", destructive=True
)
def delete_persona(
    call: Call,
    *,
    id: Annotated[str, About("the persona's id")],
    from_groups: Annotated[bool, About("take it out of the groups that have it")] = False,
) -> Removed:
    """Delete a persona of yours. If a group uses it, you must pass `fromGroups`."""
    gone, saved, known = _own_persona(call, id), call.db.councils.groups(), every_persona(call)
    if holders := upkeep.groups_with(saved, gone.id):
        if not from_groups:
            raise Conflict(f"the group {holders[0].name} has that persona")
        call.db.councils.save_groups([upkeep.without_persona(g, gone.id, known) for g in saved])
    _save_personas(call, [each for each in call.db.councils.personas() if each != gone])
    return Removed(deleted=gone.id)


def _own(call: Call, name: str) -> Group:
    check_maker(call.caller, (group := read_group(call, id=name).group).account)
    return group


def _own_persona(call: Call, persona_id: str) -> Persona:
    if (persona := every_persona(call).get(persona_id)) is None:
        raise NotFound("no such persona")
    if persona.shipped:
        raise Conflict("a built-in persona cannot be changed; make one of your own")
    check_maker(call.caller, persona.account)
    return persona


def _persona_id(name: str, known: Mapping[str, Persona]) -> str:
    """Make an id of a name. Two names may give the same, as "C++" and "C#" do."""
    stem = "-".join(re.findall(r"\w+", name.lower()))
    ids = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(each for each in ids if each not in known)


def _listed(call: Call, group: Group) -> Group:
    needs, problem = upkeep.needs(group, call.connections), upkeep.problem(group, call.connections)
    return attrs.evolve(_marked(call, group), needs=tuple(needs), problem=problem)


def _marked(call: Call, made: Made) -> Made:
    return attrs.evolve(made, mine=call.caller.looks_after(made.account))


def _saved(call: Call, group: Group) -> GroupAnswer:
    group = attrs.evolve(group, name=limits.label(group.name, "name"))
    saved, known = {each.id: each for each in call.db.councils.groups()}, every_persona(call)
    if groups.lookup([each for each in saved.values() if each.id != group.id], group.name):
        raise Invalid(f"another group has the name {group.name}")
    for each in filter(None, (*group.members, group.chairman)):
        if each.id and each.id not in known:
            raise Invalid(f"no persona has the id {each.id}", plain="there is no such persona")
    call.db.councils.save_groups([*(saved | {group.id: group}).values()])
    call.db.events.append(Event(kind="groups"))
    return GroupAnswer(group=group)


def _save_personas(call: Call, own: Sequence[Persona]) -> None:
    call.db.councils.save_personas(own)
    call.db.events.append(Event(kind="groups"))
