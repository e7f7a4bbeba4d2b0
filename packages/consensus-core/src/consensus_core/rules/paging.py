"""Cuts JSON data to a size, and finds the rest again from a token.

A page is the data with some of its lists and texts cut short. Each cut has a token, which names a
place in the data. So nothing is stored between pages, and the pages together hold everything.
"""

import json
import re
from collections.abc import Iterator
from hashlib import sha256
from typing import Any, NamedTuple, TypeAlias

import attrs

from consensus_core.rules.errors import Conflict, Invalid

_Path: TypeAlias = tuple[str, ...]

_TOKEN = re.compile(r"([\w.]{0,2000})@([0-9]{1,9})-([0-9a-f]{8})", re.ASCII)
_NAME = re.compile(r"[A-Za-z]{1,30}")
# About the size of one cut's description. A value with less room than this is left for later.
_CUT_BYTES = 200
# A text gets this many times the room of a list beside it.
_TEXT_WEIGHT = 3
_UNITS: dict[type, str] = {str: "characters", list: "items", dict: "keys"}


@attrs.frozen
class Cut:
    """What a page leaves out of one value, and the token that gives it."""

    of: str
    left: str
    more: str


class Page(NamedTuple):
    """Some data, and where it was cut."""

    data: Any
    cuts: list[Cut]


def size(data: object) -> int:
    """Count the bytes of some data as compact JSON."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return len(text.encode(errors="backslashreplace"))


def first(data: Any, limit: int) -> Page:
    """Give as much of some data as fits in `limit` bytes, with its cuts."""
    return _page(data, (), 0, limit)


def following(data: Any, token: str, limit: int) -> Page:
    """Give the page that a token names. Its data is the rest of the one value that was cut."""
    if not (found := _TOKEN.fullmatch(token)):
        raise Invalid("More must be copied from Left, in an earlier answer")
    path = tuple(filter(None, found[1].split(".")))
    for step in path:
        data = dict(_children(data)).get(step)
    if type(data) not in _UNITS or _digest(data) != found[3]:
        raise Conflict(f"{found[1] or 'the answer'} has changed; call again without More")
    return _page(data, path, int(found[2]), limit)


def _page(data: Any, path: _Path, start: int, limit: int) -> Page:
    room = limit - 5 * _CUT_BYTES
    while True:
        cuts: list[Cut] = []
        kept = _fit(data, path, start, room, cuts)
        if size([kept, [attrs.asdict(each) for each in cuts]]) <= limit or not room:
            return Page(kept, cuts)
        room = room * 3 // 4


def _fit(data: Any, path: _Path, start: int, room: int, cuts: list[Cut]) -> Any:
    if type(data) not in _UNITS or (not start and size(data) <= max(room, _CUT_BYTES)):
        return data
    kept: Any
    if room < _CUT_BYTES:
        kept = type(data)()
    elif isinstance(data, str):
        kept = _start_of_text(data[start : start + room], room, is_all=start + room >= len(data))
    elif isinstance(data, dict) and not start and size([*data]) + _CUT_BYTES * len(data) < room:
        return _shared(data, path, room, cuts)
    else:
        kept = _first_entries(data, path, start, room, cuts)
    if (end := start + len(kept)) < len(data):
        name, left = ".".join(path), f"{len(data) - end} of {len(data)} {_UNITS[type(data)]}"
        cuts.append(Cut(name, left, f"{name}@{end}-{_digest(data)}"))
    return kept


def _start_of_text(text: str, room: int, *, is_all: bool) -> str:
    """Take what fits, up to the end of a line if one is near."""
    while (taken := size(text)) > room:
        text, is_all = text[: len(text) * room // (taken + 1)], False
    whole_lines = text[: text.rfind("\n") + 1]
    return text if is_all or len(whole_lines) <= len(text) // 2 else whole_lines


def _shared(data: dict[str, Any], path: _Path, room: int, cuts: list[Cut]) -> dict[str, Any]:
    """Keep every key of an object. Its small values stay whole, and the others share the rest."""
    steps = {key: step for key, (step, _) in zip(data, _children(data), strict=True)}
    weights = {key: _TEXT_WEIGHT if isinstance(each, str) else 1 for key, each in data.items()}
    room, kept = room - size([*data]) - len(data), {}
    for key in sorted(data, key=lambda key: size(data[key]) / weights[key]):
        share = room * weights[key] // sum(weights.values())
        kept[key] = _fit(data[key], (*path, steps[key]), 0, share, cuts)
        room -= size(kept[key])
        del weights[key]
    return {key: kept[key] for key in data}


def _first_entries(data: Any, path: _Path, start: int, room: int, cuts: list[Cut]) -> Any:
    """Take whole entries while they fit. Only an entry that is too large on its own is cut."""
    keys = [*data][start:] if isinstance(data, dict) else [""] * (len(data) - start)
    kept: list[tuple[str, Any]] = []
    for key, (step, value) in zip(keys, [*_children(data)][start:], strict=True):
        if (needed := size(value) + size(key)) > room:
            short = key[:_CUT_BYTES]
            share = room - _CUT_BYTES - size(short)
            kept = kept or [(short, _fit(value, (*path, step), 0, share, cuts))]
            break
        kept.append((key, value))
        room -= needed
    return dict(kept) if isinstance(data, dict) else [value for _, value in kept]


def _children(data: Any) -> Iterator[tuple[str, Any]]:
    """Name each value inside another: by its key if that is a plain word, else by its position."""
    if isinstance(data, dict):
        for index, (key, value) in enumerate(data.items()):
            yield key if _NAME.fullmatch(key) else str(index), value
    elif isinstance(data, list):
        yield from ((str(index), value) for index, value in enumerate(data))


def _digest(data: object) -> str:
    return sha256(json.dumps(data).encode()).hexdigest()[:8]
