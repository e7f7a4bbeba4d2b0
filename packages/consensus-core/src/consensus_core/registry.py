"""What an operation is, and how one is called from wire JSON.

An operation is declared once, on its function. The Python methods, the REST routes, the OpenAPI
document and the reference docs are all made from that declaration.
"""

import inspect
import re
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from importlib import import_module
from types import MappingProxyType, ModuleType, NoneType
from typing import Any, Literal, TypeAlias, TypeVar, get_args

import attrs

from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.access.tokens import Writes
from consensus_core.rules.errors import Invalid, NotFound
from consensus_core.rules.schema import Schemas
from consensus_core.rules.wire import Camel, Json, WireError, from_wire, union_members, wire_name

Handler = TypeVar("Handler", bound=Callable[..., Any])

Area: TypeAlias = Literal["plans", "councils", "governance"]

ForRuns: TypeAlias = Literal["closed", "open", "tool"]

JSON = "application/json"
_QUERY_WORDS = {"true": True, "false": False}
_declared: dict[str, "Operation"] = {}


@attrs.frozen
class About:
    """Describes an argument, as `Annotated[type, About("...")]`.

    With `lenient`, a value of the wrong type counts as missing, for the operation to refuse.
    `also` is a class that Python callers may pass, because it turns into the same JSON.
    """

    text: str
    lenient: bool = False
    also: type | None = None
    # Whether a front end that has a usual value, such as the project it works in, may fill it in.
    usual: bool = True


@attrs.frozen(kw_only=True)
class Parameter:
    """An argument: `name` in Python, `key` on the wire."""

    name: str
    key: str
    type: Any
    about: About
    default: Any
    in_path: bool

    @property
    def required(self) -> bool:
        """Whether a call must give it."""
        return self.default is inspect.Parameter.empty

    def from_text(self, text: str) -> object:
        """Read a value from a path or a query. A misfit stays text, and is refused later."""
        kinds = union_members(self.type) or (self.type,)
        if bool in kinds:
            return _QUERY_WORDS.get(text.lower(), text)
        if (int in kinds or float in kinds) and re.fullmatch(r"-?[0-9]{1,30}(\.[0-9]+)?", text):
            return float(text) if "." in text else int(text)
        return text


@attrs.frozen(kw_only=True)
class Operation:
    """Something that Consensus can be asked to do."""

    name: str
    # Its name as an MCP tool, where a contract spells that with a hyphen or a dot.
    tool: str
    method: str
    # With its parameters as `{Id}`.
    path: str
    who: Right
    writes: bool
    destructive: bool
    # Refused to services, and offered to no model.
    for_people: bool
    # Its answer holds a secret, which is never stored.
    secret: bool
    # Whether a run may call it; and with "tool", whether a model is offered it too.
    runs: ForRuns
    # It may take minutes, so a front end lets other calls pass it.
    slow: bool
    # It works through whole projects, so a server leaves it to another process.
    heavy: bool = False
    area: Area
    media_type: str
    body_limit: int
    # Whether an answer means that something was made, and so has the status 201.
    creates: bool | Callable[[Any], bool]
    handler: Callable[..., Any]

    @property
    def description(self) -> str:
        """What it does, for people and models to read."""
        return " ".join((self.handler.__doc__ or "").split())

    @property
    def subject(self) -> str:
        """The name of its module, under which the docs list it."""
        return self.handler.__module__.rpartition(".")[2]

    @property
    def statuses(self) -> tuple[int, ...]:
        """The HTTP statuses that an answer can have."""
        return (200, 201) if callable(self.creates) else (201,) if self.creates else (200,)

    @property
    def result(self) -> Any:
        """The type of the answer."""
        return self.handler.__annotations__["return"]

    @property
    def has_body(self) -> bool:
        """Whether its arguments go in a request's body, rather than its query."""
        return self.method != "GET"

    @property
    def keywords(self) -> list[inspect.Parameter]:
        """The handler's keyword arguments, with those of any `**fields: Unpack[...]` spelt out."""
        _, *declared = inspect.signature(self.handler).parameters.values()
        if not (declared and declared[-1].kind is inspect.Parameter.VAR_KEYWORD):
            return declared
        (fields,) = get_args(declared.pop().annotation)
        return declared + [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
            for name, kind in fields.__annotations__.items()
        ]

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        """The arguments, in the order declared."""
        return tuple(
            Parameter(
                name=each.name,
                key=self.key(each.name),
                type=get_args(each.annotation)[0],
                about=get_args(each.annotation)[-1],
                default=each.default,
                in_path=f"{{{self.key(each.name)}}}" in self.path,
            )
            for each in self.keywords
        )

    def key(self, name: str) -> str:
        """Spell the name of an argument as the wire does."""
        return wire_name(name, object if self.area == "plans" else Camel)

    def is_open_to(self, writes: Writes, *, only_comments: bool) -> bool:
        """Tell whether a run may call it."""
        may_write = writes != "none" and (self.name == "thread" or not only_comments)
        return self.runs != "closed" and (may_write or not self.writes)

    def lacks_project(self, arguments: Json) -> bool:
        """Tell whether a call leaves out a Project, which the caller's usual one should fill."""
        takes = any(each.name == "project" and each.about.usual for each in self.parameters)
        by_parent = self.name == "create_plan" and arguments.get("Parent")
        named = arguments.get(self.key("project")) or arguments.get(self.key("plan"))
        return takes and not (named or by_parent)

    def status(self, answer: object) -> int:
        """Give the HTTP status of an answer."""
        return 201 if (self.creates(answer) if callable(self.creates) else self.creates) else 200

    def read(self, arguments: Json) -> dict[str, Any]:
        """Turn wire arguments into the handler's, or refuse them with all their problems."""
        if not isinstance(arguments, dict):
            raise Invalid("the arguments must be a JSON object")
        limits.check_json(arguments)
        values, problems = {}, []
        for parameter in self.parameters:
            given = arguments.get(parameter.key)
            takes_null = parameter.key in arguments and NoneType in union_members(parameter.type)
            if (given is None and not takes_null) or (given == "" and parameter.in_path):
                problems += [f"{parameter.key} is required"] if parameter.required else []
                continue
            try:
                values[parameter.name] = from_wire(given, parameter.type, path=parameter.key)
            except WireError as error:
                problems += [] if parameter.about.lenient else error.problems
        if problems:
            raise Invalid.listing(problems)
        return values

    def input_schema(self, schemas: Schemas | None = None) -> Json:
        """Describe the arguments as one JSON Schema object."""
        schemas = schemas or Schemas()
        properties = {
            each.key: {
                **schemas.of_argument(each.type, each.default),
                "description": each.about.text,
            }
            for each in self.parameters
        }
        required = [each.key for each in self.parameters if each.required]
        return {"type": "object", "properties": properties, "required": required}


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
        _declared[handler.__name__] = Operation(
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
            area=area,
            media_type=media_type,
            body_limit=body_limit,
            creates=creates,
            handler=handler,
        )
        return handler

    return declare


def arrange(*subjects: ModuleType) -> None:
    """Put the operations in the order of their modules, whichever of those loaded first."""
    order = [subject.__name__ for subject in subjects]
    for each in sorted(_declared.values(), key=lambda each: order.index(each.handler.__module__)):
        _declared[each.name] = _declared.pop(each.name)


@cache
def operations() -> Mapping[str, Operation]:
    """Give every operation by name."""
    # They declare themselves as they load. They stand above this module, so it cannot import them.
    import_module("consensus_core.operations")
    return MappingProxyType(_declared)


def find(name: str) -> Operation:
    """Find an operation by its name, or its tool's."""
    if found := operations().get(name.replace(".", "_").replace("-", "_")):
        return found
    raise NotFound(f"no such operation: {name}")
