"""Fitting the sections of a package into a number of tokens, and saying what did not fit."""

from collections.abc import Sequence
from typing import NamedTuple

import attrs

from consensus_core.rules.errors import Invalid
from consensus_core.rules.runs.conversation import clipped, estimate
from consensus_core.rules.runs.transcripts import fenced

# Kept back for the headings, and for the list of what was left out.
_MARGIN = 200


@attrs.frozen(kw_only=True)
class Section:
    """A heading, and a list of items or one quoted text. Rank 0 must fit; then 1 goes first."""

    heading: str
    rank: int = 0
    lead: str = ""
    items: Sequence[str] = ()
    quoted: str | None = None
    # The tool that gives what is left out.
    tool: str = ""
    # Whether the items run from the oldest, so that the first are the ones to leave out.
    keeps_last: bool = False


class Fitted(NamedTuple):
    """A package, and a line for each thing that it lacks."""

    text: str
    left_out: tuple[str, ...]


def fit(title: str, sections: Sequence[Section], tokens: int) -> Fitted:
    """Write the sections in their order, giving room to them by rank."""
    room = tokens - _MARGIN - sum(estimate(_written(s)) for s in sections if not s.rank)
    if room < 0:
        raise Invalid(
            "the task does not fit the connection's Context, even with no plan or threads; "
            "raise Context, or shorten the text",
            plain="this is too long for the model; shorten it, or give the model more context",
        )
    kept, left_out = list(sections), []
    for index, section in sorted(enumerate(sections), key=lambda pair: pair[1].rank):
        if section.rank:
            # One long text must leave something for all that comes after it.
            share = room if section.quoted is None else room * 3 // 4
            kept[index], lacking = _within(section, share - estimate(section.lead))
            room -= estimate(_written(kept[index]))
            tool = f"; `{section.tool}` gives it" if section.tool else ""
            left_out += [f"{section.heading}: {lacking}{tool}"] if lacking else []
    lacks = Section(heading="Left out, to fit the context", items=[f"- {x}" for x in left_out])
    parts = [f"# {title}", *map(_written, [*kept, lacks])]
    return Fitted("\n\n".join(filter(None, parts)) + "\n", tuple(left_out))


def _within(section: Section, room: int) -> tuple[Section, str]:
    if section.quoted is not None:
        if estimate(section.quoted) <= room:
            return section, ""
        start = clipped(section.quoted, room).rpartition("\n")[0]
        lines = start.count("\n") + 1 if start else 0
        return attrs.evolve(section, quoted=start), f"its text from line {lines + 1} on"
    step, items = -1 if section.keeps_last else 1, []
    for item in section.items[::step]:
        if (size := estimate(item) + 1) <= room:
            items.append(item)
            room -= size
    missing = len(section.items) - len(items)
    lacking = f"{missing} of {len(section.items)}" if missing else ""
    return attrs.evolve(section, items=items[::step]), lacking


def _written(section: Section) -> str:
    if section.quoted is not None:
        body = fenced(section.quoted, "markdown")
    else:
        is_list = all(item.startswith("- ") for item in section.items)
        body = ("\n" if is_list else "\n\n").join(section.items)
    parts = (f"## {section.heading}", section.lead, body)
    return "\n\n".join(filter(None, parts)) if body else ""
