"""Whether two texts are about the same thing, and so are revisions of one plan."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import TypeAlias

from consensus_core.rules.text.lines import BOM
from consensus_core.rules.text.words import WORD

_Phrases: TypeAlias = frozenset[tuple[str, str]]

_LEAST_SHARED = 1 / 3
_HEADING = re.compile(r" {0,3}#{1,6}\s")
_MARKERS = re.compile(r"^[\s>*+-]*(?:[0-9]+[.)]\s+)?(?:\[.\])?")


def same_subject(old: str, new: str) -> bool:
    """Tell whether more than a third of the shorter text's phrases are also in the other text.

    A phrase is two neighbouring words. Headings do not count, because unrelated plans share them.
    """
    return old == new or _shared(_phrases(old), _phrases(new)) > _LEAST_SHARED


def renames(gone: Mapping[str, str], arrived: Mapping[str, str]) -> dict[str, str]:
    """Find which files were renamed, given the texts by path. Give each new path's old one."""
    if not (gone and arrived):
        return {}
    old, new = ({path: _phrases(text) for path, text in each.items()} for each in (gone, arrived))
    scores = sorted(
        (-len(old[was] & new[now]) / len(old[was] | new[now]), now, was)
        for was in old
        for now in new
        if _shared(old[was], new[now]) > _LEAST_SHARED
    )
    found: dict[str, str] = {}
    for _, now, was in scores:
        if now not in found and was not in found.values():
            found[now] = was
    return found


def _shared(old: _Phrases, new: _Phrases) -> float:
    return len(old & new) / (min(len(old), len(new)) or 1)


def _phrases(text: str) -> _Phrases:
    lines = text.replace(BOM, "").casefold().splitlines()
    body = [line for line in lines if line.strip() and not _HEADING.match(line)] or lines
    words = [word for line in body for word in WORD.findall(_MARKERS.sub("", line))]
    return frozenset(pairwise(["", *words]))
