"""Some clients send a number, a list or an object as a string of JSON. This reads such strings."""

import json
from typing import Any

from consensus_core import Invalid
from consensus_core.rules.wire import Json

_TYPES: dict[type, set[str]] = {
    bool: {"boolean"},
    int: {"integer", "number"},
    float: {"number"},
    list: {"array"},
    dict: {"object"},
}


def read(arguments: Json, schema: Json, *, eagerly: bool = False) -> Json:
    """Give each argument its declared type. A string that does not fit is left to be refused.

    Where the schema also allows a string, the string stays, unless it is read `eagerly`.
    """
    typed: Json = _read(arguments, schema, eagerly=eagerly)
    # A write takes an unreadable Revision for a stale one, which would name the wrong cause.
    revision = typed.get("Revision")
    if "Revision" in schema["properties"] and isinstance(revision, str) and revision:
        raise Invalid("Revision must be an integer, not a string")
    return typed


def _read(value: Any, schema: Json, *, eagerly: bool) -> Any:
    options = {each.get("type"): each for each in schema.get("anyOf", [schema])}
    if isinstance(value, str) and (eagerly or "string" not in options):
        try:
            parsed = json.loads(value)
        except (ValueError, RecursionError):
            return value
        value = parsed if _TYPES.get(type(parsed), set()) & options.keys() else value
    if isinstance(value, list) and "array" in options:
        return [_read(each, options["array"]["items"], eagerly=eagerly) for each in value]
    if isinstance(value, dict) and (known := options.get("object", {}).get("properties")):
        return {
            key: _read(each, known[key], eagerly=eagerly) if key in known else each
            for key, each in value.items()
        }
    return value
