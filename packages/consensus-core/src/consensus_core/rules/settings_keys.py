"""The keys of the settings file, as people type them.

`requireToken` and `require_token` both mean RequireToken. To ignore one would leave a server open.
"""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import NamedTuple

from consensus_core.rules.settings import ClerkSettings, ServerSettings, Settings
from consensus_core.rules.wire import Json, WireError, wire_fields, wire_name

_SPACING = re.compile(r"[\s_-]")
_LIKENESS = 0.75


class Sorted(NamedTuple):
    """A file's settings under their own names, its other keys, and a remark on each of those."""

    ours: Json
    others: Json
    remarks: list[str]


def sort(fields: Json) -> Sorted:
    """Find the settings in a file's object. Raise a WireError if it gives one two values."""
    found = _sort(fields, ServerSettings, "")
    if not isinstance(given := found.ours.get("Clerk"), dict):
        return found
    clerk = _sort(given, ClerkSettings, "Clerk.")
    return Sorted({**found.ours, "Clerk": clerk.ours}, found.others, found.remarks + clerk.remarks)


def without_repeats(pairs: list[tuple[str, object]]) -> Json:
    """Make an object of JSON's pairs. Raise a WireError if a key comes twice, with two values."""
    fields = dict(pairs)
    if repeated := [key for key, value in pairs if value != fields[key]]:
        raise WireError([f"{repeated[0]} is there twice, with different values; keep one"])
    return fields


def _sort(fields: Json, holder: type, prefix: str) -> Sorted:
    names, found, spelt = _names(holder), Sorted({}, {}, []), dict[str, str]()
    for key, value in fields.items():
        if (name := names.get(_folded(key))) is None:
            found.others[key] = value
            found.remarks.append(_remark(key, names, prefix))
        elif found.ours.setdefault(name, value) != value:
            both = f"{prefix}{spelt[name]} and {prefix}{key}"
            raise WireError([f"{both} are one setting, with different values; keep one"])
        else:
            spelt[name] = key
    return found


def _remark(key: str, names: Mapping[str, str], prefix: str) -> str:
    ignored = f"“{prefix}{key}” is ignored"
    if not prefix and _folded(key) in _names(Settings):
        return f"{ignored}, since that setting is kept in the database."
    like = get_close_matches(_folded(key), names, n=1, cutoff=_LIKENESS)
    guess = f" Did you mean {prefix}{names[like[0]]}?" if like else ""
    return f"{ignored}, since it is not a setting.{guess}"


def _names(holder: type) -> dict[str, str]:
    return {_folded(field.name): wire_name(field.name) for field in wire_fields(holder)}


def _folded(key: str) -> str:
    return _SPACING.sub("", key).casefold()
