"""Keeping a saved group true as the personas and connections that it names come and go."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

import attrs

from consensus_core.rules.councils import groups
from consensus_core.rules.councils.groups import Group, Member
from consensus_core.rules.councils.personas import Persona
from consensus_core.rules.errors import Invalid
from consensus_core.rules.runs import connections
from consensus_core.rules.runs.connections import Connection
from consensus_core.rules.runs.views import Llm

Known = TypeVar("Known", Connection, Llm)

_CONNECTION_ID = re.compile(r"llm(?:-[0-9a-z]{3}){3}")


def resolve(every: Sequence[Known], provider: str) -> Known | None:
    """Look for a connection by its id or its name in any case, or else by its kind."""
    named = (c for c in every if provider == c.id or provider.lower() == c.name.lower())
    return next(named, None) or next((each for each in every if each.kind == provider), None)


def providers(group: Group) -> list[str]:
    """List the connections that a group names, as it names them."""
    own = (each.provider for each in (*group.members, group.chairman) if each and each.provider)
    return [*dict.fromkeys((*own, *(group.settings.providers or ())))]


def needs(group: Group, every: Sequence[Connection]) -> Iterator[str]:
    """Give the id of each connection without which a group could not sit."""
    for each in every:
        others = [other for other in every if other is not each]
        if any(resolve(every, name) and not resolve(others, name) for name in providers(group)):
            yield each.id


def describe_missing(provider: str) -> str:
    """Name, for a person, a connection that the server does not have."""
    if _CONNECTION_ID.fullmatch(provider):
        return "a connection that was deleted"
    return f"the connection {provider}, which this server does not have"


def problem(group: Group, every: Sequence[Connection]) -> str | None:
    """Say in plain words why a saved group cannot sit, if it cannot."""
    if missing := [name for name in providers(group) if not resolve(every, name)]:
        return f"it uses {describe_missing(missing[0])}"
    try:
        groups.check(group)
    except Invalid as refusal:
        return refusal.plain
    return None


def deletion_warning(listed: Sequence[Group], connection_id: str) -> str | None:
    """Tell someone who is about to delete a connection which of the listed groups would stop."""
    if not (names := [each.name for each in listed if connection_id in each.needs]):
        return None
    if len(names) == 1:
        return f"The council group {names[0]} uses it, and cannot sit until it is given another."
    return f"The council groups {', '.join(names)} use it, and cannot sit until given another."


def after_connections(
    group: Group, before: Sequence[Connection], after: Sequence[Connection]
) -> Group:
    """Follow a connection that is renamed; and keep the name of one that is deleted, to show it."""

    def follow(provider: str) -> str:
        if not (was := connections.lookup(before, provider)):
            return provider
        if now := connections.lookup(after, was.id):
            return provider if provider == was.id or now.name == was.name else was.id
        # Its name may be a kind as well. No group moves to another provider unasked.
        return was.id if resolve(after, was.name) and provider == was.id else was.name

    def moved(member: Member) -> Member:
        return attrs.evolve(member, provider=member.provider and follow(member.provider))

    shared = group.settings.providers
    return attrs.evolve(
        group,
        members=tuple(map(moved, group.members)),
        chairman=group.chairman and moved(group.chairman),
        settings=attrs.evolve(group.settings, providers=shared and tuple(map(follow, shared))),
    )


def with_members(group: Group, members: Sequence[Member], known: Mapping[str, Persona]) -> Group:
    """Give a group other members. Its domain seat stays with its member, or else is given up."""
    seat = group.settings.seat
    if seat and (holder := _holder(seat, group.members, known)):
        same = (n for n, each in enumerate(members, start=1) if _is_same(each, holder))
        number = next(same, None)
        if number is None or _holder(seat, members, known) != members[number - 1]:
            seat = f"member-{number}" if number else None
    return attrs.evolve(
        group, members=tuple(members), settings=attrs.evolve(group.settings, seat=seat)
    )


def groups_with(saved: Sequence[Group], persona_id: str) -> list[Group]:
    """List the groups that have a persona as a member, or as their chairman."""
    return [g for g in saved if any(m and m.id == persona_id for m in (*g.members, g.chairman))]


def without_persona(group: Group, persona_id: str, known: Mapping[str, Persona]) -> Group:
    """Take a persona out of a group. As chairman, it leaves its connection to a plain one."""
    if (chairman := group.chairman) and chairman.id == persona_id:
        group = attrs.evolve(group, chairman=attrs.evolve(chairman, id=None, kind="inline"))
    return with_members(group, [each for each in group.members if each.id != persona_id], known)


def member_name(member: Member, known: Mapping[str, Persona]) -> str:
    """Name a group's member for a person."""
    persona = known.get(member.id or "")
    return member.name or (persona.name if persona else member.model) or "its own prompt"


def _holder(seat: str, members: Sequence[Member], known: Mapping[str, Persona]) -> Member | None:
    for number, each in enumerate(members, start=1):
        if seat.lower() in (f"member-{number}", each.id, member_name(each, known).lower()):
            return each
    return None


def _is_same(one: Member, other: Member) -> bool:
    return (one.id, one.name, one.system) == (other.id, other.name, other.system)
