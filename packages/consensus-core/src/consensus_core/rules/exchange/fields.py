"""Merging one field of two copies: a title, a state or a folder's name.

A change on one side is taken. If both changed it, the later value stays, and that is a clash.
"""

from datetime import datetime
from typing import Literal, NamedTuple, TypeAlias

import attrs

from consensus_core.rules.plans.field_changes import FieldChange, FieldChanges, in_order, recorded

Field: TypeAlias = Literal["title", "state", "name", "picture", "file"]


@attrs.frozen(kw_only=True)
class Clash:
    """Both sides changed a field. For a picture or a set's file, both values are its path."""

    field: Field
    kept: str
    dropped: str


class Side(NamedTuple):
    """One copy's value, the record of its changes, and when anything in that copy last changed."""

    value: str
    changes: FieldChanges
    updated: datetime


class MergedField(NamedTuple):
    """A field's value and record after a merge, and its clash if it had one."""

    value: str
    changes: FieldChanges
    clashes: tuple[Clash, ...] = ()


def merged(field: Field, ours: Side, theirs: Side) -> MergedField:
    """Merge a field, with the same result whichever side is ours."""
    if ours.changes or theirs.changes:
        mine, other = _record(ours, theirs), _record(theirs, ours)
        changes = in_order([*mine, *other])
        value = changes[-1].new
        clashes = bool(mine and other and mine[-1] not in other and other[-1] not in mine)
    else:
        # Nothing says who changed it. With equal times, someone has edited the file.
        value = (ours if ours.updated > theirs.updated else theirs).value
        changes, clashes = (), True
    if not clashes or ours.value == theirs.value:
        return MergedField(value, changes)
    dropped = theirs.value if value == ours.value else ours.value
    return MergedField(value, changes, (Clash(field=field, kept=value, dropped=dropped),))


def _record(side: Side, other: Side) -> FieldChanges:
    """Complete a record with any change that an editor made, or a program that keeps none."""
    if changes := in_order(side.changes):
        return recorded(changes, changes[-1].new, side.value, changes[-1].at)
    if side.value == other.value or any(side.value in (c.old, c.new) for c in other.changes):
        return ()
    return (FieldChange(at=side.updated, old=other.changes[0].old, new=side.value),)
