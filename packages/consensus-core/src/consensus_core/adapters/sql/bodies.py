"""Values as stored JSON. Field names are part of the format: renaming one needs a migration."""

import json
from datetime import datetime
from decimal import Decimal
from functools import lru_cache
from typing import Any, TypeVar

import attrs
import cattrs
from cattrs.fns import identity
from cattrs.gen import make_dict_unstructure_fn

from consensus_core.rules.wire import format_time
from consensus_core.rules.wire_conversion import is_plain_union

T = TypeVar("T")

_LARGEST_KEPT = 16_000


def dump(value: object) -> str:
    """Write a value, without the fields that its class derives."""
    return _encode(_converter.unstructure(value))


def load(body: str, kind: type[T], **columns: object) -> T:
    """Read a value. `columns` are fields that are kept outside the body, or more truly there."""
    return _converter.structure(json.loads(body) | columns, kind)


def recall(body: str, kind: type[T], **columns: object) -> T:
    """Read a value that holds nothing mutable, and that is read far more often than it changes."""
    value: T = (_recent if len(body) <= _LARGEST_KEPT else load)(body, kind, **columns)
    return value


_recent: Any = lru_cache(maxsize=1024)(load)


def load_all(body: str | None, kind: type[T]) -> list[T]:
    """Read a list of values, which is empty if it was never stored."""
    return [_converter.structure(each, kind) for each in json.loads(body or "[]")]


def relabelled(body: str, account: str, login: str) -> str:
    """Write an account's new login into each of its stamps."""

    def relabel(fields: dict[str, Any]) -> dict[str, Any]:
        return fields | {"by": login} if fields.get("account") == account else fields

    return dump(json.loads(body, object_hook=relabel))


def _writer(cls: type) -> Any:
    attrs.resolve_types(cls)
    return make_dict_unstructure_fn(cls, _converter)


_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode
_converter = cattrs.Converter(detailed_validation=False)
_converter.register_unstructure_hook(datetime, format_time)
_converter.register_unstructure_hook(Decimal, str)
_converter.register_unstructure_hook_func(is_plain_union, identity)
_converter.register_structure_hook(Decimal, lambda text, _: Decimal(text))
_converter.register_unstructure_hook_factory(attrs.has, _writer)
_converter.register_structure_hook(datetime, lambda text, _: datetime.fromisoformat(text))
