"""The one mapping between Python values and wire JSON.

Fields are snake_case here and PascalCase there, or in a `Camel` class camelCase. Reading is strict:
nothing is coerced, and every mismatch is reported by its path. Unknown keys are ignored, and null
means "not given".

Almost every module imports this one, so the libraries that convert load only at the first use.
"""

from collections.abc import Sequence
from datetime import UTC, datetime
from enum import Enum
from functools import lru_cache
from types import UnionType
from typing import (
    TYPE_CHECKING,
    Any,
    ClassVar,
    Final,
    TypeAlias,
    TypeVar,
    Union,
    get_args,
    get_origin,
)

from consensus_core.lazy import LazyModule

if TYPE_CHECKING:
    import attrs

    from consensus_core.rules import wire_conversion as _conversion
else:
    _conversion = LazyModule("consensus_core.rules.wire_conversion")

T = TypeVar("T")
Json: TypeAlias = dict[str, Any]

# Field metadata. A sparse field is left out while it has its default; a hidden one always.
SPARSE: Final = {"wire": "sparse"}
HIDDEN: Final = {"wire": "hidden"}


class Unset(Enum):
    """The default of an argument for which null has a meaning of its own."""

    UNSET = "unset"


UNSET: Final = Unset.UNSET


class WireError(ValueError):
    """JSON that does not fit its type."""

    def __init__(self, problems: Sequence[str]) -> None:
        super().__init__("; ".join(problems))
        self.problems = list(problems)


class Camel:
    """Marks a class whose fields are camelCase on the wire, as for councils and governance."""

    __slots__ = ()
    # The fields that a contract spells in snake_case all the same.
    AS_WRITTEN: ClassVar[tuple[str, ...]] = ()


def wire_name(name: str, holder: type = object) -> str:
    """Spell a Python name as the wire does: by default, or as a field of some class."""
    spelt = "".join(part.capitalize() for part in name.split("_"))
    if not issubclass(holder, Camel):
        return spelt
    return name if name in holder.AS_WRITTEN else spelt[0].lower() + spelt[1:]


@lru_cache(maxsize=4096)
def format_time(moment: datetime) -> str:
    """Write a time in UTC, to the millisecond."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def to_wire(value: object) -> Any:
    """Turn any value into JSON data."""
    return _conversion.unstructure(value)


def from_wire(data: object, kind: type[T], *, path: str = "") -> T:
    """Read JSON data as `kind`, or raise a WireError whose problems start from `path`."""
    return _conversion.structure(data, kind, path)


def wire_fields(cls: type) -> list["attrs.Attribute[Any]"]:
    """List the fields of an attrs class that go over the wire."""
    return _conversion.wire_fields(cls)


def union_members(kind: object) -> tuple[Any, ...]:
    """List what a union may hold on the wire; nothing for any other type."""
    if get_origin(kind) not in (Union, UnionType):
        return ()
    return tuple(member for member in get_args(kind) if member is not Unset)
