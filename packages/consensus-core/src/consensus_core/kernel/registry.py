"""The table of operations. Each enters it when its module loads."""

from collections.abc import Callable, Mapping
from types import MappingProxyType, ModuleType
from typing import Any, TypeVar

import attrs

from consensus_core.kernel.operation import JSON, Area, ForRuns, Operation
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.errors import NotFound

Handler = TypeVar("Handler", bound=Callable[..., Any])

_declared: dict[str, Operation] = {}


def operation(
    route: str,
    *,
    who: Right,
    creates: bool | Callable[[Any], bool] = False,
    destructive: bool = False,
    for_people: bool = False,
    secret: bool = False,
    only_reads: bool = False,
    runs: ForRuns = "closed",
    slow: bool = False,
    heavy: bool = False,
    takes_links: bool = False,
    area: Area = "plans",
    tool: str | None = None,
    media_type: str = JSON,
    body_limit: int = limits.BODY_BYTES,
) -> Callable[[Handler], Handler]:
    """Declare a function as an operation, served at a route such as `GET /api/plans/{Id}`.

    It takes the call and then keyword arguments, each annotated with `About`. Its docstring is its
    description. Any method but GET writes, unless it `only_reads`.
    """
    method, path = route.split()

    def declare(handler: Handler) -> Handler:
        declared = Operation(
            name=handler.__name__,
            tool=tool or handler.__name__,
            method=method,
            path=path,
            who=who,
            writes=method != "GET" and not only_reads,
            runs=runs,
            destructive=destructive,
            for_people=for_people,
            secret=secret,
            slow=slow,
            heavy=heavy,
            takes_links=takes_links,
            area=area,
            media_type=media_type,
            body_limit=body_limit,
            creates=creates,
            handler=handler,
        )
        _check_unique(declared)
        _declared[declared.name] = declared
        return handler

    return declare


def arrange(*subjects: ModuleType) -> None:
    """Put the operations in the order of their modules, whichever of those loaded first."""
    order = [subject.__name__ for subject in subjects]
    for each in sorted(_declared.values(), key=lambda each: order.index(each.handler.__module__)):
        _declared[each.name] = _declared.pop(each.name)


def publish(tags: Mapping[ModuleType, str]) -> None:
    """List the operations in the order of their modules, each under its module's tag."""
    arrange(*tags)
    by_name = {module.__name__: tag for module, tag in tags.items()}
    for name, each in _declared.items():
        _declared[name] = attrs.evolve(each, tag=by_name[each.handler.__module__])


def operations() -> Mapping[str, Operation]:
    """Give every operation by name."""
    return MappingProxyType(_declared)


def find(name: str) -> Operation:
    """Find an operation by its name, or its tool's."""
    if found := _declared.get(name.replace(".", "_").replace("-", "_")):
        return found
    raise NotFound(f"no such operation: {name}")


def _check_unique(new: Operation) -> None:
    for each in _declared.values():
        if each.name == new.name:
            taken = f"name {each.name}"
        elif each.tool == new.tool:
            taken = f"tool {each.tool}"
        elif each.path == new.path and each.method == new.method:
            taken = f"route {each.method} {each.path}"
        else:
            continue
        raise ValueError(f"the {taken} is taken, in {each.handler.__module__}")
