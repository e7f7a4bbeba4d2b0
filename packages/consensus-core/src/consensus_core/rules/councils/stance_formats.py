"""Finding the stances in a text, in each format that models use: named fields, JSON, or a table.

This gives the three values as they were written. `stances` decides whether they are a vote.
"""

import json
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

_NAME = r"stance|confidence(?:[ _]level)?|deal.?breaker"
_FIELD = re.compile(
    rf"""(?<![^\W_])(?P<opening>[*_`]{{0,3}})(?P<lead>(?:(?:my|final)[ ]){{0,2}})(?P<name>{_NAME})
    (?P<closing>[*_`"']{{0,3}})(?:[ \t]{{0,9}}(?P<sign>[:=\uff1a])(?P<after>[*_`]{{1,3}})?
                                 |[ \t]{{0,9}}(?P<cell>\|)|\r?$)""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_LINE_START = re.compile(r"[ \t>#*_`+|\d.)-]*")
_OBJECT = re.compile(r'\{(?:[^{}"]|"(?:[^"\\]|\\.)*")*\}')
_TABLE = re.compile(r"^(.*)\n[ \t|:-]+\r?\n(.+)$(?!\n.*\|)", re.MULTILINE)
_ORDER = ("stan", "conf", "deal")
_LONGEST_FIELD = 400


class Written(NamedTuple):
    """A stance as a model wrote it, and where. A value that it left out is None."""

    start: int
    end: int
    label: str
    confidence: str | None
    dealbreaker: str | None
    # Whether it begins a line or an object. If not, it may be prose that happens to use the word.
    stands_apart: bool = True


class _Field(NamedTuple):
    kind: str
    start: int
    end: int
    value: str
    stands_apart: bool


def find(text: str) -> list[Written]:
    """List a text's stances, in order."""
    whole = [*_objects(text), *_tables(text)]
    loose = (w for w in _named(text) if not any(o.start <= w.start < o.end for o in whole))
    return sorted([*whole, *loose], key=lambda each: each.start)


def _objects(text: str) -> Iterator[Written]:
    for found in _OBJECT.finditer(text):
        try:
            fields = json.loads(found[0])
        except (ValueError, RecursionError):
            continue  # its fields may still be found by their names
        values = {name: str(v) if isinstance(v, str | int) else "" for name, v in fields.items()}
        yield from _from_names(found, values)


def _tables(text: str) -> Iterator[Written]:
    """Find tables of one row. One of several rows sets out other members' stances."""
    for found in _TABLE.finditer(text):
        names, cells = (row.strip().strip("|").split("|") for row in found.groups())
        yield from _from_names(found, dict(zip(names, cells, strict=False)))


def _from_names(found: re.Match[str], values: Mapping[str, str]) -> Iterator[Written]:
    names = {name: re.fullmatch(_NAME, name.strip(" *_`\r").lower()) for name in values}
    own = {known[0][:4]: values[name].strip() for name, known in names.items() if known}
    if "stan" in own and len(own) > 1:
        yield Written(*found.span(), own["stan"], own.get("conf"), own.get("deal"))


def _named(text: str) -> Iterator[Written]:
    """Gather each stance field with the other two: those after it, or else those right before."""
    fields, taken = list(_fields(text)), 0
    for index, stance in enumerate(fields):
        if stance.kind != "stan":
            continue
        own = {"stan": stance}
        for each in fields[index + 1 : index + 3]:
            if each.kind in own or each.start - stance.start > 2 * _LONGEST_FIELD:
                break
            own[each.kind] = each
        after = index + len(own)
        for each in reversed(fields[max(index - 2, taken) : index]):
            first = min(field.start for field in own.values())
            if each.kind in own or re.search(r"[^\W\d_]", text[each.end : first]):
                break
            own[each.kind] = each
        taken = after
        yield _gathered(own)


def _gathered(own: Mapping[str, _Field]) -> Written:
    label, *unnamed = own["stan"].value.split("|")
    rest = [own[kind].value if kind in own else None for kind in _ORDER[1:]]
    if len(own) == 1 and len(values := [*filter(str.strip, unnamed)]) == len(rest):
        rest = [*values]  # STANCE: Redis | high | no
    elif any(re.search(r"[^\W_]", each) and ":" not in each for each in unnamed):
        label = own["stan"].value  # STANCE: Redis | SQL, which names no one option
    start, end = min(f.start for f in own.values()), max(f.end for f in own.values())
    label = label.strip().removesuffix("(").rstrip()
    return Written(start, end, label, rest[0], rest[1], own["stan"].stands_apart)


def _fields(text: str) -> Iterator[_Field]:
    names = [each for each in _FIELD.finditer(text) if each["sign"] or _begins_line(each)]
    for name, following in zip(names, [*names[1:], None], strict=False):
        limit = min(following.start() if following else len(text), name.end() + _LONGEST_FIELD)
        # Marks after the colon close the name's emphasis, or else they are the value's own.
        closes = name["after"] and name["opening"] and not name["closing"]
        closes = closes and text[name.end() : name.end() + 1].isspace()
        start = name.start("after") if name["after"] and not closes else name.end()
        start = limit - len(text[start:limit].lstrip())
        line = text[start:limit].partition("\n")[0]
        first, bar, others = line.partition("|")
        if not (closes or name["closing"]):
            first = first.rstrip().removesuffix(name["opening"][::-1])
        kind = name["name"][:4].casefold()
        yield _Field(
            kind, name.start(), start + len(line), first + bar + others, _begins_line(name)
        )


def _begins_line(name: re.Match[str]) -> bool:
    before = name.string[max(name.start() - _LONGEST_FIELD, 0) : name.start()]
    return bool(_LINE_START.fullmatch(before.rpartition("\n")[2]))
