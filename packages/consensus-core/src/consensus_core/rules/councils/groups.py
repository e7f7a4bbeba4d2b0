"""A group: who is to sit on a council, and how it is to work."""

from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

import attrs

from consensus_core.rules import limits
from consensus_core.rules.errors import Invalid
from consensus_core.rules.wire import HIDDEN, SPARSE, Camel

Mode: TypeAlias = Literal["panel", "council", "quick", "duo"]

MODES: dict[Mode, str] = {
    "council": "cross-examination and a vote",
    "quick": "two short rounds and a vote",
    "panel": "one answer each, summed up",
    "duo": "two argue it out",
}
MOST_MEMBERS = 18
_MOST_LOOPS = 5
_DUO = 2


@attrs.frozen(kw_only=True)
class Research(Camel):
    """Whether a member searches before it answers, how often, and where."""

    enabled: bool = False
    loops: int = 1
    search_api: Literal["project", "searxng"] = "project"


@attrs.frozen(kw_only=True)
class Member(Camel):
    """The persona with an `id`; or with none, a `system` prompt of its own.

    `provider` is a connection's id, name or kind, and `model` stands in for that connection's own.
    """

    kind: Literal["chatbot", "inline"] | None = None
    id: str | None = None
    name: str = ""
    provider: str | None = None
    model: str | None = None
    system: str = ""
    research: Research | None = None


@attrs.frozen(kw_only=True)
class GroupSettings(Camel):
    """How a council works. What is left out is the group's, or else the default."""

    # The connections for members who name none, shared out among them.
    providers: tuple[str, ...] | None = None
    # The member whose vote counts one and a half, or "" for nobody.
    seat: str | None = None
    token_budget: int | None = None
    # The most seconds for one answer.
    timeout: int | None = None
    # For members who say nothing of it.
    research: Research | None = None

    def over(self, others: "GroupSettings") -> "GroupSettings":
        """Fill in what is left out."""
        given = attrs.asdict(self, recurse=False, filter=lambda _, value: value is not None)
        return attrs.evolve(others, **given)


@attrs.frozen(kw_only=True)
class Group(Camel):
    """A saved panel."""

    id: str
    name: str
    members: tuple[Member, ...]
    chairman: Member | None = None
    mode: Mode = "council"
    settings: GroupSettings = GroupSettings()
    # In a list, whether the caller may change it.
    mine: bool = attrs.field(default=False, metadata=SPARSE)
    # In a list, the ids of the connections that it cannot do without, and why it cannot sit now.
    needs: tuple[str, ...] = attrs.field(default=(), metadata=SPARSE)
    problem: str | None = attrs.field(default=None, metadata=SPARSE)
    account: str = attrs.field(default="", metadata=HIDDEN, repr=False)


def member(given: Member | str) -> Member:
    """Spell a member out. A text names a persona, and after an @ its connection."""
    if isinstance(given, str):
        persona, _, provider = given.partition("@")
        given = Member(id=persona.strip() or None, provider=provider.strip() or None)
    if given.kind == "chatbot" and not given.id:
        raise Invalid("a member of the kind chatbot needs the id of a persona")
    limits.check_size(given.system, limits.REPLY_BYTES, "a member's system")
    name = limits.label(given.name, "a member's name") if given.name else ""
    return attrs.evolve(given, kind="chatbot" if given.id else "inline", name=name)


def check(group: Group) -> Group:
    """Pass through a group that could sit."""
    if problems := list(_problems(group)):
        refusal = Invalid.listing([exact for exact, _ in problems])
        refusal.plain = problems[0][1]
        raise refusal
    return group


def lookup(groups: Sequence[Group], name: str) -> Group | None:
    """Look for a group by its id, or its name in any case."""
    return next((g for g in groups if name == g.id or name.lower() == g.name.lower()), None)


def _problems(group: Group) -> Iterator[tuple[str, str]]:
    """Give each problem twice: by its argument's name, and in plain words."""
    settings, count = group.settings, len(group.members)
    if group.mode == "duo" and count != _DUO:
        yield (plain := f"a duo has two members, not {count}"), plain
    elif not _DUO <= count <= MOST_MEMBERS:
        span = f"from 2 to {MOST_MEMBERS}"
        yield f"members must be {span}, not {count}", f"a council has {span} members, not {count}"
    if group.chairman and group.chairman.id and group.chairman.id in (m.id for m in group.members):
        yield (plain := "the chairman cannot also be a member"), plain
    researching = (settings.research, *(each.research for each in group.members))
    if any(each and not 1 <= each.loops <= _MOST_LOOPS for each in researching):
        span = f"from 1 to {_MOST_LOOPS}"
        yield f"research.loops must be {span}", f"a member can search {span} times"
    for name, number, plain in (
        ("tokenBudget", settings.token_budget, "the budget must be at least one token"),
        ("timeout", settings.timeout, "the time for an answer must be at least one second"),
    ):
        if number is not None and number < 1:
            yield f"settings.{name} must be at least 1", plain
