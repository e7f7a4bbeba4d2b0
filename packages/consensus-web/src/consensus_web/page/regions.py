"""Leaves out of a screen the regions that a page already has. See regions.js.

A region is an element with an id, and is sent with the digest of its HTML. A page that asks again
lists the digests that it has, and gets their places in that list instead of the regions. The
server remembers nothing, so any process can answer.
"""

import re
from base64 import urlsafe_b64encode
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from typing import NamedTuple

HEADER = "X-Have-Regions"

_DIGEST_LENGTH = 6
# A smaller element is cheaper to send again than to list each time.
_LEAST_CHARACTERS = 160
# Each of many like regions would add its parts to every request, for one of them to gain by it.
_CHARACTERS_PER_PEER = 100
# These have no end tag, or hold something that a placeholder could not stand in.
_VOID = "area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr"
_OPAQUE = ("svg", "math", "template", "select", "textarea")
# Text and attributes are escaped, so an angle bracket always belongs to a tag.
_START = re.compile(
    rf"<(?:({'|'.join(_OPAQUE)})(?=[\s>])"
    rf'|(?!(?:{_VOID})\s)([a-z][a-z0-9]*)(?=(?:\s[^>]*?)?\sid="([^"]*)))'
)


class _Region(NamedTuple):
    """An element's tag and id, and where it starts and ends."""

    tag: str
    id: str
    start: int
    end: int


class _Had(NamedTuple):
    """Regions in a row that the page has: their places in its list, and the space between them."""

    first: int
    last: int
    space: str = ""

    def __str__(self) -> str:
        return f'<template data-had="{self.first} {self.last}">{self.space}</template>'


def abridged(html: str, had: str = "") -> str:
    """Give each region its digest, and leave out those whose digests are in `had`.

    The first element with an id holds all that is refreshed, so it is always sent.
    """
    places = {
        had[start : start + _DIGEST_LENGTH]: place
        for place, start in enumerate(range(0, len(had), _DIGEST_LENGTH))
    }
    root = next(_regions(html, 0, len(html)), None)
    if root is None:
        return html
    inside = _abridged(html, root.start + 1, root.end, places, root.id)
    return html[: root.start + 1] + inside + html[root.end :]


def _abridged(html: str, start: int, end: int, places: dict[str, int], path: str) -> str:
    """Do so within one element. A region that has moved has another `path`, and is sent again."""
    found = [r for r in _regions(html, start, end) if r.end - r.start >= _LEAST_CHARACTERS]
    pieces: list[str | _Had] = []
    for region in found:
        before, source = html[start : region.start], html[region.start : region.end]
        digest, start = _digest(path + source), region.end
        if (place := places.pop(digest, None)) is None:
            rest, inner = region.start + len(region.tag) + 1, f"{path} {region.id}"
            is_split = len(source) >= _CHARACTERS_PER_PEER * len(found)
            inside = _abridged(html, rest, start, places, inner) if is_split else html[rest:start]
            pieces += [before, f'<{region.tag} data-digest="{digest}"{inside}']
        elif pieces and (longer := _extended(pieces[-1], before, place)):
            pieces[-1] = longer
        else:
            pieces += [before, _Had(place, place)]
    return "".join(map(str, pieces)) + html[start:end]


def _extended(piece: str | _Had, between: str, place: int) -> _Had | None:
    """Add a region to a row, if it follows that in the page's list and is spaced like the rest."""
    if isinstance(piece, str) or between.strip() or place != piece.last + 1:
        return None
    is_alike = piece.first == piece.last or between == piece.space
    return _Had(piece.first, place, between) if is_alike else None


def _regions(html: str, start: int, end: int) -> Iterator[_Region]:
    """Find the outermost elements that have an id."""
    while found := _START.search(html, start, end):
        opaque, tag, id = found.groups()
        closed = _end_of(html, opaque or tag, found.start(), end)
        if closed and tag:
            yield _Region(tag, id, found.start(), closed)
        start = closed or found.end()


def _end_of(html: str, tag: str, start: int, end: int) -> int | None:
    depth = 0
    for found in _tags(tag).finditer(html, start, end):
        depth += -1 if found[1] else 1
        if not depth:
            return found.end()
    return None


@cache
def _tags(tag: str) -> re.Pattern[str]:
    return re.compile(rf"<(?:(/){tag}>|{tag}[\s>])")


def _digest(source: str) -> str:
    digest = sha256(source.encode(errors="replace")).digest()
    return urlsafe_b64encode(digest).decode()[:_DIGEST_LENGTH]
