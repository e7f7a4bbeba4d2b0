"""How cattrs is set up to carry out the mapping that `wire` describes."""

from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from types import GenericAlias, NoneType
from typing import Any, Literal, TypeAlias, TypeVar, get_args, get_origin

import attrs
import cattrs
from cattrs.cols import homogenous_tuple_structure_factory
from cattrs.fns import identity
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override

from consensus_core.rules.wire import (
    HIDDEN,
    SPARSE,
    Json,
    WireError,
    format_time,
    union_members,
    wire_name,
)

T = TypeVar("T")
_Reader: TypeAlias = Callable[[Any, Any], Any]

# What an INTEGER column holds on every database.
_LARGEST_INTEGER = 2**31 - 1
# Leaves room to step a time forward, and keeps times in order when they are sorted as text.
_YEARS = range(1000, 9999)
_PLAIN = (str, int, float, bool, NoneType)


def unstructure(value: object) -> Any:
    """Turn any value into JSON data."""
    return _converter.unstructure(value)


def structure(data: object, kind: type[T], path: str) -> T:
    """Read JSON data as `kind`."""
    try:
        return _converter.structure(data, kind)
    except (cattrs.BaseValidationError, ValueError) as error:
        raise WireError(list(_problems(error, path))) from None


def wire_fields(cls: type) -> list["attrs.Attribute[Any]"]:
    """List the fields that are not hidden."""
    attrs.resolve_types(cls)
    return [field for field in attrs.fields(cls) if field.metadata != HIDDEN]


def is_plain_union(kind: object) -> bool:
    """Tell a type such as `str | None`, whose values are JSON data as they are."""
    members = get_args(kind) if union_members(kind) else ()
    return bool(members) and all(m in _PLAIN or get_origin(m) is Literal for m in members)


def _problems(error: BaseException, path: str) -> Iterator[str]:
    if isinstance(error, cattrs.ClassValidationError):
        for cause, field in error.group_exceptions()[0]:
            yield from _problems(cause, f"{path}.{wire_name(field.name, error.cl)}".lstrip("."))
    elif isinstance(error, cattrs.IterableValidationError):
        for cause, item in error.group_exceptions()[0]:
            yield from _problems(cause, f"{path}[{item.index}]")
    else:
        yield f"{path} {'is required' if isinstance(error, KeyError) else error}".lstrip()


_JSON_NAMES: dict[type, str] = {
    str: "a string",
    int: "an integer",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
    NoneType: "null",
}


def _json_type(kind: Any) -> type:
    origin = get_origin(kind) or kind
    if origin in (Literal, datetime):
        return str
    if origin is Decimal:
        return float
    if origin in (tuple, Sequence):
        return list
    return dict if attrs.has(origin) else origin


def _mismatch(data: object, *wanted: type) -> ValueError:
    names = " or ".join(_JSON_NAMES[kind] for kind in wanted if kind is not NoneType)
    return ValueError(f"must be {names}, not {_JSON_NAMES.get(type(data), type(data).__name__)}")


def _read_plain(data: Any, kind: Any) -> Any:
    wanted = _json_type(kind)
    if type(data) is not wanted and not (wanted is float and type(data) is int):
        raise _mismatch(data, wanted)
    if isinstance(data, int) and abs(data) > _LARGEST_INTEGER:
        raise ValueError(f"is too large; the limit is {_LARGEST_INTEGER}")
    return data


def _read_strings(data: object, _: object) -> dict[str, str]:
    return {key: _read_plain(value, str) for key, value in _read_plain(data, dict).items()}


def _read_literal(data: object, kind: Any) -> object:
    if data not in get_args(kind):
        raise ValueError(f"must be one of {', '.join(get_args(kind))}")
    return data


def _read_time(data: object, _: object) -> datetime:
    text = _read_plain(data, str)
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = None
    if moment is None or moment.year not in _YEARS:
        raise ValueError("must be a time such as 2026-01-31T12:00:00.000Z")
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _read_decimal(data: object, _: object) -> Decimal:
    if type(data) not in (int, float):
        raise _mismatch(data, float)
    return Decimal(repr(data))


def _write_decimal(number: Decimal) -> float:
    return int(number) if number == number.to_integral_value() else float(number)


def _union_reader(kind: Any) -> _Reader:
    members = {_json_type(member): member for member in union_members(kind)}
    if float in members:
        members.setdefault(int, float)

    def read(data: object, _: object) -> object:
        if type(data) not in members:
            raise _mismatch(data, *members)
        return None if data is None else _converter.structure(data, members[type(data)])

    return read


def _sequence_reader(kind: Any) -> _Reader:
    as_tuple: Any = GenericAlias(tuple, (get_args(kind)[0], ...))
    read = homogenous_tuple_structure_factory(as_tuple, _converter)
    return lambda data, _: read(_read_plain(data, list), kind)


def _overrides(cls: type) -> dict[str, Any]:
    attrs.resolve_types(cls)
    return {
        field.name: override(
            rename=wire_name(field.name, cls),
            omit=field.metadata == HIDDEN,
            omit_if_default=field.metadata == SPARSE,
        )
        for field in attrs.fields(cls)
    }


def _class_reader(cls: type) -> _Reader:
    given = {name: rule for name, rule in _overrides(cls).items() if _is_given(cls, name)}
    read: _Reader = make_dict_structure_fn(cls, _converter, **given)
    never_null = {
        wire_name(f.name, cls) for f in wire_fields(cls) if NoneType not in get_args(f.type)
    }

    def read_object(data: object, kind: object) -> object:
        fields = _read_plain(data, dict).items()
        return read({k: v for k, v in fields if v is not None or k not in never_null}, kind)

    return read_object


def _is_of(*origins: object) -> Callable[[object], bool]:
    return lambda kind: get_origin(kind) in origins


def _is_given(cls: type, name: str) -> bool:
    """Tell a field that is passed in from one that the class derives."""
    return attrs.fields_dict(cls)[name].init


_converter = cattrs.Converter(unstruct_collection_overrides={Sequence: list, tuple: list})
_converter.register_unstructure_hook(datetime, format_time)
_converter.register_unstructure_hook(Decimal, _write_decimal)
_converter.register_unstructure_hook_func(is_plain_union, identity)  # which cattrs does not call
_converter.register_unstructure_hook_factory(
    attrs.has, lambda cls: make_dict_unstructure_fn(cls, _converter, **_overrides(cls))
)
for _kind in (str, int, float, bool):
    _converter.register_structure_hook(_kind, _read_plain)
_converter.register_structure_hook(datetime, _read_time)
_converter.register_structure_hook(Decimal, _read_decimal)
_converter.register_structure_hook_func(lambda kind: kind == Json, _read_plain)
_converter.register_structure_hook_func(lambda kind: kind == dict[str, str], _read_strings)
_converter.register_structure_hook_func(_is_of(Literal), _read_literal)
_converter.register_structure_hook_factory(lambda kind: bool(union_members(kind)), _union_reader)
_converter.register_structure_hook_factory(_is_of(tuple, Sequence), _sequence_reader)
_converter.register_structure_hook_factory(attrs.has, _class_reader)
