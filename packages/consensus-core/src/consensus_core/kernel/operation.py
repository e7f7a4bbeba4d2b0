"""What an operation is, and how one is called from wire JSON.

An operation is declared once, on its function. The Python methods, the REST routes, the OpenAPI
document and the reference docs are all made from that declaration.
"""

import inspect
import re
from collections.abc import Callable
from functools import cached_property
from types import NoneType
from typing import Any, Literal, TypeAlias, get_args, get_origin

import attrs

from consensus_core.kernel.route import Route
from consensus_core.rules import limits
from consensus_core.rules.access.roles import Right
from consensus_core.rules.access.tokens import Grant, Writes
from consensus_core.rules.errors import Invalid
from consensus_core.rules.schema import Schemas
from consensus_core.rules.wire import Camel, Json, WireError, from_wire, union_members, wire_name

Area: TypeAlias = Literal["plans", "councils", "governance"]

ForRuns: TypeAlias = Literal["closed", "open", "tool"]

JSON = "application/json"
_QUERY_WORDS = {"true": True, "false": False}
_TEXT_TYPES = {str: ("str",), bool: ("bool",), int: ("int",), float: ("int", "float")}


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
    # Whether a model is shown it. Evidence is a front end's to take, and never a model's to write.
    offered: bool = True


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

    @property
    def text_types(self) -> tuple[str, ...]:
        """The names of the types of value that `from_text` gives back as they were."""
        kinds = union_members(self.type) or (self.type,)
        plain = (str if get_origin(kind) is Literal else kind for kind in kinds)
        return tuple(name for kind in plain for name in _TEXT_TYPES.get(kind, ()))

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
    # Whether a sign-in link counts as the caller's token.
    takes_links: bool = False
    # Its tag in OpenAPI, where that is not the name of its module.
    tag: str | None = None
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
        """Its tag in OpenAPI, by which generated clients group their methods."""
        return self.tag or self.handler.__module__.rpartition(".")[2]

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

    @cached_property
    def route(self) -> Route:
        """What a client must know to call it on a server."""
        in_url = (each for each in self.parameters if each.in_path or not self.has_body)
        return Route(
            method=self.method,
            path=self.path,
            keys={each.name: each.key for each in self.parameters},
            in_url={each.key: each.text_types for each in in_url},
            has_body=self.has_body,
            answer=self.result.__name__ if attrs.has(self.result) else None,
            answers_json=self.media_type == JSON,
            body_limit=self.body_limit,
        )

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

    def is_open_to(
        self, writes: Writes, *, only_comments: bool, only_replies: bool = False
    ) -> bool:
        """Tell whether a run may call it."""
        may_write = writes != "none" and (self.name == "thread" or not only_comments)
        may_write = may_write and (self.name == "reply" or not only_replies)
        return self.runs != "closed" and (may_write or not self.writes)

    def is_granted(self, grant: Grant) -> bool:
        """Tell whether a run's token allows it."""
        return self.is_open_to(
            grant.writes, only_comments=grant.only_comments, only_replies=bool(grant.posts)
        )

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

    @property
    def takes_evidence(self) -> bool:
        """Whether it has an argument that a front end fills in from its own worktree."""
        return not all(each.about.offered for each in self.parameters)

    def from_model(self, arguments: Json) -> Json:
        """Leave out the arguments that a model is not offered."""
        hidden = {each.key for each in self.parameters if not each.about.offered}
        return {key: value for key, value in arguments.items() if key not in hidden}

    def tool_schema(self) -> Json:
        """Describe the arguments that a model is offered."""
        schema = self.input_schema()
        return schema | {"properties": self.from_model(schema["properties"])}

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
