"""The choices of a group's form. What it has no field for, such as a member's model, is kept."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import attrs

from consensus_core import answers, to_wire
from consensus_core.rules.councils import upkeep
from consensus_core.rules.councils.groups import Group, Member


class Choice(NamedTuple):
    """A box or an option. Its `value` is JSON."""

    value: str
    text: str
    is_chosen: bool = False


class GroupForm(NamedTuple):
    """All that can be chosen. `loses` says that saving drops a connection that is gone."""

    members: list[Choice]
    chairmen: list[Choice]
    providers: list[Choice]
    loses: bool


def of(
    group: Group | None, personas: Mapping[str, answers.Persona], llms: Sequence[answers.Llm]
) -> GroupForm:
    """Offer a group's own members first, in their order, and then the other personas."""
    group = group or Group(id="", name="", members=())

    def kept(member: Member, name: str) -> Choice:
        llm = upkeep.resolve(llms, member.provider) if member.provider else None
        if member.provider and not llm:
            member = attrs.evolve(member, provider=None, model=None)
        text = f"{name}, through {llm.name}" if llm else name
        return Choice(json.dumps(to_wire(member)), text, is_chosen=True)

    seated = {each.id for each in group.members}
    members = [kept(each, upkeep.member_name(each, personas)) for each in group.members]
    members += [Choice(json.dumps(p.id), p.name) for p in personas.values() if p.id not in seated]

    own = group.chairman or Member()
    through = upkeep.resolve(llms, own.provider) if own.provider else None
    is_plain = not (own.id or own.name or own.system or own.model)
    chairmen = [] if is_plain else [kept(own, upkeep.member_name(own, personas))]
    chairmen += [Choice("null", "Chosen for it")]
    chairmen += [
        Choice(json.dumps(f"@{each.id}"), f"Through {each.name}", is_plain and each is through)
        for each in llms
    ]

    shared = [upkeep.resolve(llms, name) for name in group.settings.providers or ()]
    providers = [Choice(json.dumps(each.id), each.name, each in shared) for each in llms]
    loses = not all(upkeep.resolve(llms, name) for name in upkeep.providers(group))
    return GroupForm(members, chairmen, providers, loses)
