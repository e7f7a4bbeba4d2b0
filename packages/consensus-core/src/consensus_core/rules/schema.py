"""JSON Schema for the types that go over the wire."""

import inspect
from datetime import datetime
from decimal import Decimal
from types import NoneType
from typing import Any, Literal, get_args, get_origin

import attrs

from consensus_core.rules.wire import SPARSE, UNSET, Json, union_members, wire_fields, wire_name

_PLAIN: dict[Any, Json] = {
    str: {"type": "string"},
    int: {"type": "integer"},
    float: {"type": "number"},
    Decimal: {"type": "number"},
    bool: {"type": "boolean"},
    datetime: {"type": "string", "format": "date-time"},
    NoneType: {"type": "null"},
    Any: {},
}


class Schemas:
    """Describes types. The classes of answers gather in `definitions`, under `prefix`."""

    def __init__(self, prefix: str = "#/$defs/") -> None:
        self.prefix = prefix
        self.definitions: dict[str, Json] = {}

    def of_argument(self, kind: Any, default: object = None) -> Json:
        """Describe what may be sent, in place. Null is named only where it has a meaning."""
        if members := union_members(kind):
            shown = [member for member in members if member is not NoneType or default is UNSET]
            return _any_of([self.of_argument(member) for member in shown])
        if not attrs.has(kind):
            return self._container(kind, self.of_argument)
        fields = wire_fields(kind)
        return {
            "type": "object",
            "properties": {wire_name(f.name, kind): self.of_argument(f.type) for f in fields},
            "required": [wire_name(f.name, kind) for f in fields if f.default is attrs.NOTHING],
        }

    def of_answer(self, kind: Any) -> Json:
        """Describe what is answered."""
        if members := union_members(kind):
            return _any_of([self.of_answer(member) for member in members])
        if not attrs.has(kind):
            return self._container(kind, self.of_answer)
        if kind.__name__ not in self.definitions:
            # Entered before it is filled, because a node holds nodes.
            definition = self.definitions[kind.__name__] = {}
            fields = wire_fields(kind)
            definition.update(
                type="object",
                description=" ".join((inspect.getdoc(kind) or "").split()),
                properties={wire_name(f.name, kind): self.of_answer(f.type) for f in fields},
                required=[wire_name(f.name, kind) for f in fields if f.metadata != SPARSE],
            )
        return {"$ref": self.prefix + kind.__name__}

    @staticmethod
    def _container(kind: Any, describe: Any) -> Json:
        origin, arguments = get_origin(kind), get_args(kind)
        if origin is None:
            return dict(_PLAIN[kind])
        if origin is Literal:
            return {"type": "string", "enum": list(arguments)}
        if origin is dict:
            values = describe(arguments[1])
            return {"type": "object", **({"additionalProperties": values} if values else {})}
        return {"type": "array", "items": describe(arguments[0])}


def _any_of(options: list[Json]) -> Json:
    return options[0] if len(options) == 1 else {"anyOf": options}
