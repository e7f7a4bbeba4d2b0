"""Choosing who sits, on which connection, and whose domain the question is."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from hashlib import sha256
from string import ascii_uppercase

import attrs

from consensus_core.rules.councils import personas, upkeep
from consensus_core.rules.councils.councils import CHAIRMAN, Calls, Seat
from consensus_core.rules.councils.groups import Group, Member, Mode
from consensus_core.rules.councils.personas import Persona
from consensus_core.rules.errors import Invalid
from consensus_core.rules.runs import connections
from consensus_core.rules.runs.connections import Connection
from consensus_core.rules.text.words import splits_word

DOMAIN_WEIGHT = 1.5

# For each member: the calls that are always made, and those that may be.
_CALLS: dict[Mode, tuple[int, int]] = {
    "panel": (1, 0),
    "council": (4, 3),
    "quick": (2, 2),
    "duo": (3, 0),
}


def best_panel(question: str, mode: Mode) -> tuple[str, ...]:
    """Choose the triad, or the opposed pair, whose topics the question has most of."""
    fits = {persona.id: _fit(persona, question) for persona in personas.SHIPPED}
    panels = personas.DUOS if mode == "duo" else personas.TRIADS.values()
    return max(panels, key=lambda panel: sum(fits[each] for each in panel))


def seat(
    group: Group,
    question: str,
    known: Mapping[str, Persona],
    every: Sequence[Connection],
    usual: Connection,
    secret: str,
) -> tuple[tuple[Seat, ...], Seat]:
    """Seat a group's members and its chairman. `secret` shuffles their letters."""
    pool = [_connection(every, name) for name in group.settings.providers or ()] or [usual]
    seats: list[Seat] = []
    for number, member in enumerate(group.members, start=1):
        given = _connection(every, member.provider) if member.provider else None
        new = _seat(member, f"member-{number}", known, given or _apart(member, seats, pool))
        research = member.research or group.settings.research
        new = attrs.evolve(new, research=research if research and research.enabled else None)
        if any(each.name == new.name for each in seats):
            new = attrs.evolve(new, name=f"{new.name} {number}")
        seats.append(new)
    expert = _expert(group, question, seats, known)
    order = sorted(seats, key=lambda each: sha256(f"{secret} {each.id}".encode()).digest())
    members = tuple(
        attrs.evolve(
            each,
            letter=ascii_uppercase[order.index(each)],
            weight=DOMAIN_WEIGHT if each is expert else 1,
        )
        for each in seats
    )
    chairman = group.chairman or Member()
    through = _connection(every, chairman.provider) if chairman.provider else None
    chairman = attrs.evolve(chairman, name=chairman.name or ("" if chairman.id else "Chairman"))
    return members, _seat(chairman, CHAIRMAN, known, through or _apart(chairman, seats, pool))


def count_calls(mode: Mode, members: Sequence[Seat]) -> Calls:
    """Count the calls that a council will take."""
    always, perhaps = _CALLS[mode]
    least = always * len(members) + sum(m.research.loops for m in members if m.research) + 1
    return Calls(least=least, most=least + perhaps * len(members))


def _connection(every: Sequence[Connection], name: str) -> Connection:
    if found := upkeep.resolve(every, name):
        return found
    choices = ", ".join(each.name for each in every)
    raise Invalid(
        f"the provider {name} is not a connection of this server; choose from {choices}",
        plain=f"the council was given {upkeep.describe_missing(name)}; choose from {choices}",
    )


def _apart(member: Member, seats: Sequence[Seat], pool: Sequence[Connection]) -> Connection:
    """Choose a connection that no opposite has, and else the one that is used least."""
    opposed = (each for each in seats if personas.are_opposed(member.id, each.persona))
    taken, used = {each.connection for each in opposed}, Counter(each.connection for each in seats)
    return min(pool, key=lambda each: (each.id in taken, used[each.id]))


def _seat(member: Member, seat_id: str, known: Mapping[str, Persona], through: Connection) -> Seat:
    if member.id and member.id not in known:
        raise Invalid(f"no persona has the id {member.id}", plain="there is no such persona")
    persona = known.get(member.id or "")
    model = connections.changed(through, {"model": member.model or None}).model
    return Seat(
        id=seat_id,
        name=member.name or (persona.name if persona else model or through.name),
        persona=member.id,
        provider=through.name,
        connection=through.id,
        model=model,
        system="\n\n".join(filter(None, (persona.system if persona else "", member.system))),
    )


def _expert(
    group: Group, question: str, seats: Sequence[Seat], known: Mapping[str, Persona]
) -> Seat | None:
    """Find the domain seat, before anyone has spoken. If two fit equally, there is none."""
    if group.mode not in ("council", "quick") or (named := group.settings.seat) == "":
        return None
    if named is None:
        fits = [_fit(known[each.persona], question) if each.persona else 0 for each in seats]
        return seats[fits.index(max(fits))] if fits.count(max(fits)) == 1 else None
    for each in seats:
        if named.lower() in (each.id, each.persona, each.name.lower()):
            return each
    raise Invalid(
        f"settings.seat must name a member, and {named} is not one",
        plain="the domain seat is given to someone who is not a member",
    )


def _fit(persona: Persona, question: str) -> int:
    """Count the topics that start at a word of the question. Spaces and hyphens may differ."""
    text = question.casefold()
    parts = (re.findall(r"[^\s_-]+", topic.casefold()) for topic in persona.topics)
    patterns = (r"[\s_\u2010-\u2015-]*".join(map(re.escape, each)) for each in parts if each)
    return sum(
        any(not splits_word(text, found.start()) for found in re.finditer(pattern, text))
        for pattern in patterns
    )
