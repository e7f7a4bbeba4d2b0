"""The record of changes to a title, a state or a folder's name, by which two copies are merged."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import TypeAlias

import attrs

TICK = timedelta(milliseconds=1)
# Beside the first, which has the value that a copy with no changes still has.
_LATEST_KEPT = 19


@attrs.frozen(kw_only=True, order=True)
class FieldChange:
    """When a field took a new value."""

    at: datetime
    new: str
    old: str


FieldChanges: TypeAlias = tuple[FieldChange, ...]


def recorded(changes: FieldChanges, old: str, new: str, now: datetime) -> FieldChanges:
    """Add a change, as later than all before it whatever the clock says."""
    if old == new:
        return changes
    at = max(now, changes[-1].at + TICK) if changes else now
    return in_order([*changes, FieldChange(at=at, old=old, new=new)])


def in_order(changes: Iterable[FieldChange]) -> FieldChanges:
    """Sort changes, and drop repeats and those that are long past."""
    ordered = sorted(set(changes))
    return (*ordered[:1], *ordered[1:][-_LATEST_KEPT:])
