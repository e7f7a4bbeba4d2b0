"""The part of a tree that someone has opened.

A long list shows its first items and its last, where new ones arrive. The rest are gaps.
"""

from collections.abc import Iterable

import attrs

from consensus_core.rules.plans.tree import ItemKind
from consensus_core.rules.plans.views import Summary
from consensus_core.rules.wire import SPARSE


@attrs.frozen(kw_only=True)
class TreeGap:
    """Items that are left out, and the id of the first of them."""

    count: int
    first: str


@attrs.frozen(kw_only=True)
class TreeRow:
    """An item, the `gap` above it, and how many things on it are `waiting` on the caller."""

    kind: ItemKind
    id: str
    name: str
    has_items: bool
    waiting: int = 0
    plan: Summary | None = attrs.field(default=None, metadata=SPARSE)
    gap: TreeGap | None = attrs.field(default=None, metadata=SPARSE)


def archive_id(project_id: str) -> str:
    """Name a project's archive, which opens as a folder does."""
    return f"{project_id}/archive"


def shown_ranges(total: int, size: int, revealed: Iterable[int]) -> list[range]:
    """Choose about `size` of a list's indexes, and those that must be revealed, in order."""
    first = size // 3
    wanted = {*range(min(first, total)), *range(max(total - size + first, 0), total), *revealed}
    ranges: list[range] = []
    start = end = 0
    for index in sorted(wanted):
        # A gap of one item would take as much room as the item.
        if index - end > 1:
            ranges.append(range(start, end))
            start = index
        end = index + 1
    return [*ranges, range(start, end)]
