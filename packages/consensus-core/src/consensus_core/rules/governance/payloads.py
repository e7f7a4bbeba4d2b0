"""Reads an action's payload, and says where in it something stands."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from hashlib import sha256
from typing import Any, NamedTuple, Protocol

import attrs

from consensus_core.rules import limits
from consensus_core.rules.errors import Invalid
from consensus_core.rules.wire import Camel, Json

# Each entry of a list is tried on all of a payload.
MOST_LISTED = 200
SECRET_LABEL = (
    r"(?:pass(?:word|wd|phrase)|_pass|secret|token|(?:api|access|private|secret)[ _-]?key)"  # noqa: S105
)
PERSONAL_DATA = (
    r"(?:date of birth|birth ?date|dob|ssn|(?:social security|account|passport|routing) "
    r"(?:number|no))\W{1,3}(?:is\W{1,3})?((?:[a-z]{1,9}\.? ?)?\d[\d ,./-]{2,20}\d)"
)

_TRUTH = {"true": True, "false": False}
_WORD = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+"
_PLACEHOLDER = (
    r"^[<{%\[(*]|^\$[{(]|^\$\w+$|^[A-Z]+(_[A-Z]+)+$"
    r"|(?i:^(x+|secret|token|required|optional|string|hidden)$|^your|redacted|^[a-z_-]*pass[a-z_-]*$)"
)
_SHORTEST_SECRET = 6
_A_KEY = "a key of "
_PLACE_KEPT = 200


@attrs.frozen(kw_only=True)
class Action(Camel):
    """What an agent means to do."""

    type: str = ""
    payload: Json


class SensitiveSpan(NamedTuple):
    """A secret or a personal number, by its place in a text."""

    start: int
    end: int
    what: str
    is_secret: bool = True


class Diff(NamedTuple):
    """A diff's paths; and by line number, an added line's place, or None for an old line."""

    paths: Sequence[str]
    places: Mapping[int, str | None]


class Scanner(Protocol):
    """Recognises formats, in time linear in the text."""

    def sensitive(self, text: str) -> list[SensitiveSpan]:
        """Find secrets, and card and identity numbers, in order and with no overlap."""

    def diff(self, text: str) -> Diff:
        """Read a unified diff. Any other text has no paths and no places."""


class Passage(NamedTuple):
    """A string of the payload, and its path."""

    where: str
    text: str
    # For a diff.
    places: Mapping[int, str | None] = {}

    def located(self, hits: Iterable[tuple[int, int, str]]) -> Iterator[tuple[str, str]]:
        """Say where each of some spans is, given in order. A diff's old lines do not count."""
        line, counted, has_lines = 1, 0, "\n" in self.text
        for start, end, what in hits:
            line, counted = line + self.text.count("\n", counted, start), start
            usual = f"{self.where}, line {line}" if has_lines else self.where
            lines = range(line, line + self.text.count("\n", start, end) + 1)
            if place := next(filter(None, (self.places.get(each, usual) for each in lines)), None):
                yield what, place


class Payload:
    """A payload whose keys have aliases. Where several of them are given, all are looked at."""

    def __init__(self, fields: Json, scanner: Scanner) -> None:
        self._fields, self.scanner = fields, scanner
        self._sensitive = cache(scanner.sensitive)

    def given(self, *keys: str) -> list[str]:
        """List those of some keys that have a value."""
        return [key for key in keys if self._fields.get(key) not in (None, "", [], {}, False)]

    def passages(self, *keys: str) -> list[Passage]:
        """List every string under some keys, at any depth."""
        return [each for key in self.given(*keys) for each in _strings(self._fields[key], key)]

    def values(self, *keys: str) -> list[Passage]:
        """List the same, but for the keys of objects."""
        return [each for each in self.passages(*keys) if not each.where.startswith(_A_KEY)]

    def everything(self) -> list[Passage]:
        """List every string, whatever its key."""
        return self.passages(*self._fields)

    def entries(self, *keys: str) -> list[Passage]:
        """List the names under some keys, given as a list or with commas between them."""
        return [
            Passage(each.where, name.strip())
            for each in self.values(*keys)
            for name in each.text.split(",")
            if name.strip()
        ]

    def listed(self, key: str) -> list[str]:
        """Read an allow or block list, in lowercase."""
        if len(names := [each.text.lower() for each in self.entries(key)]) > MOST_LISTED:
            raise Invalid(f"{key} is too long; the limit is {MOST_LISTED} entries")
        return [limits.label(name, f"each of {key}") for name in names]

    def flag(self, *keys: str) -> bool | None:
        """Read true or false, if any of some keys says. Where they differ, it is false."""
        said = {
            key: str(value).lower()
            for key in keys
            if (value := self._fields.get(key)) not in (None, "")
        }
        if odd := [key for key, word in said.items() if word not in _TRUTH]:
            raise Invalid(f"{odd[0]} must be true or false")
        return all(map(_TRUTH.get, said.values())) if said else None

    def choice(self, key: str, *options: str) -> str | None:
        """Read one of some words, in any case."""
        value = self._fields.get(key)
        word = None if value in (None, "") else str(value).lower()
        if word not in (None, *options):
            raise Invalid(f"{key} must be one of {', '.join(options)}")
        return word

    def sightings(self, passage: Passage) -> list[SensitiveSpan]:
        """Find what is sensitive in a passage. Under a key such as `password`, it all is."""
        found, text = self._sensitive(passage.text), passage.text
        label = re.search(f"(?i){SECRET_LABEL}$", passage.where)
        if label and not found and is_secret(label[0], text, is_literal=True):
            return [SensitiveSpan(0, len(text), "a password or key")]
        return found

    def masked(self, data: Any, where: str = "") -> Any:
        """Give a text or JSON data with nothing sensitive left in it."""
        if isinstance(data, dict):
            return {self.masked(key): self.masked(each, key) for key, each in data.items()}
        if isinstance(data, list):
            return [self.masked(each, where) for each in data]
        if type(data) not in (str, int):
            return data
        text, pieces, done = str(data), [], 0
        for each in self.sightings(Passage(where[-_PLACE_KEPT:], text)) if data else ():
            pieces += [text[done : each.start], f"[masked: {each.what}]"]
            done = each.end
        return "".join([*pieces, text[done:]]) if pieces else data


def masked(data: Any, scanner: Scanner) -> Any:
    """Give a text or JSON data with nothing sensitive left in it."""
    return Payload({}, scanner).masked(data)


def outline(payload: Json) -> str:
    """Write a payload for people to read. A text of several lines keeps them, set in."""

    def shown(value: object) -> str:
        if isinstance(value, str) and "\n" in value:
            return "".join(f"\n  {line}" for line in value.rstrip("\n").split("\n"))
        return f" {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"

    return "\n".join(f"{key}:{shown(value)}" for key, value in payload.items())


def is_secret(label: str, value: str, *, is_literal: bool) -> bool:
    """Tell a real secret beside its label from a plain word, or a stand-in such as `${TOKEN}`."""
    digits = sum(map(str.isdigit, value))
    is_mixed = digits > 0 and any(map(str.isalpha, value))
    if "pass" in label.lower():
        is_likely = is_literal or is_mixed
    else:
        is_likely = is_mixed and (digits >= 3 or len(value) >= 16) and " " not in value  # noqa: PLR2004
    return is_likely and len(value) >= _SHORTEST_SECRET and not re.search(_PLACEHOLDER, value)


def words(name: str) -> list[str]:
    """Cut a path or a name into lowercase words, at marks, digits and changes of case."""
    return [word.lower() for word in re.findall(_WORD, name)]


def digest(action: Action) -> str:
    """Name an action by exactly what it holds."""
    return sha256(json.dumps([action.type, action.payload], sort_keys=True).encode()).hexdigest()


def _strings(data: object, where: str) -> Iterator[Passage]:
    where = where[-_PLACE_KEPT:]
    if isinstance(data, dict):
        for key, each in data.items():
            yield Passage(_A_KEY + where, key)
            yield from _strings(each, f"{where}.{key}")
    elif isinstance(data, list):
        for index, each in enumerate(data):
            yield from _strings(each, f"{where}[{index}]")
    elif data is not None:
        yield Passage(where, str(data))


Sighting = SensitiveSpan  # its name in 0.1.0
