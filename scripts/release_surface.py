"""Describes what the product offers to programs, and compares that with a release.

A surface maps each subject, such as a function, a route or a command, to plain facts about it. A
later version must keep every fact. It may add facts, except that it may not require more.
"""

import ast
import inspect
import json
import pkgutil
import re
import tomllib
from collections.abc import Iterable, Iterator
from enum import Enum
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Literal, TypeAlias, Union, get_args, get_origin

import attrs
import click

import consensus_core
import consensus_mcp
from consensus_core import Client, registry
from consensus_core.rules.wire import Json
from consensus_mcp.tools import SETS
from consensus_tui.cli import main
from consensus_web import create_app
from consensus_web.openapi import describe_api

Surface: TypeAlias = dict[str, list[str]]
_Subjects: TypeAlias = Iterator[tuple[str, Iterable[str]]]

ROOT = Path(__file__).parent.parent
_REQUIRES = "requires "
_PLAIN = (str, int, float, bool, type(None))


def surface(python_names: Iterable[str]) -> Surface:
    """Describe some Python names, such as `consensus_core:open`, and all that is not Python."""
    with consensus_core.open() as client:
        subjects = [
            *(subject for name in python_names for subject in _python(name)),
            *_operations(),
            *_routes(client),
            *_mcp(client),
            *_commands(main, "consensus"),
            *_entry_points(),
        ]
        return {subject: sorted(set(facts)) for subject, facts in subjects}


def breaks(released: Surface, current: Surface) -> list[str]:
    """List what would stop a program that was written against a release."""
    found = []
    for subject, facts in released.items():
        if subject not in current:
            found.append(f"{subject} is gone")
            continue
        lost, new = {*facts} - {*current[subject]}, {*current[subject]} - {*facts}
        found += [f"{subject} no longer {f}" for f in sorted(lost) if not f.startswith(_REQUIRES)]
        found += [f"{subject} now {f}" for f in sorted(new) if f.startswith(_REQUIRES)]
    return found


def public_modules() -> list[str]:
    """List the modules that the library's page names as public."""
    page = (ROOT / "docs/library.md").read_text(encoding="utf-8").partition("## What is public")[2]
    rows = re.findall(r"^\| `(consensus_[\w.]+)` \|(.*)\|$", page, re.MULTILINE)
    return [
        name
        for package, members in rows
        for name in (package, *(f"{package}.{each}" for each in re.findall(r"`(\w+)`", members)))
    ]


def public_names(module_name: str) -> list[str]:
    """List what a module exports; or with no `__all__`, what it defines."""
    module = pkgutil.resolve_name(module_name)
    names = getattr(module, "__all__", None) or [
        name for node in ast.parse(inspect.getsource(module)).body for name in _defined(node)
    ]
    return [f"{module_name}:{name}" for name in names if not name.startswith("_")]


def _defined(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    targets = [node.target] if isinstance(node, ast.AnnAssign) else getattr(node, "targets", [])
    return [n.id for target in targets for n in ast.walk(target) if isinstance(n, ast.Name)]


def _python(name: str) -> _Subjects:
    try:
        value = pkgutil.resolve_name(name)
    except (ImportError, AttributeError):
        return
    if get_origin(value):
        yield f"python {name}", (f"allows {each}" for each in _alternatives(value))
    elif inspect.isclass(value):
        yield f"python {name}", _class(value)
        for key, member in inspect.getmembers(value, inspect.isroutine):
            if not key.startswith("_") and _is_ours(member):
                yield f"python {name}.{key}", _signature(member)
    else:
        yield f"python {name}", _signature(value) if inspect.isroutine(value) else ()


def _is_ours(value: object) -> bool:
    return (getattr(value, "__module__", None) or "").startswith("consensus_")


def _class(cls: type) -> Iterator[str]:
    ours = list(filter(_is_ours, cls.__mro__))
    yield from (f"is a {_name(base)}" for base in cls.__mro__[1:-1])
    members = {key for base in ours for key in (*vars(base), *inspect.get_annotations(base))}
    yield from (f"has {key}" for key in members if not key.startswith("_"))
    if issubclass(cls, tuple):  # a caller may unpack it, so a new field is a break
        yield f"has {len(cls._fields)} fields"
        yield from _signature(cls)
    elif not issubclass(cls, Enum) and _is_ours(cls.__init__):
        yield from _signature(attrs.resolve_types(cls) if attrs.has(cls) else cls)


def _signature(function: Any) -> Iterator[str]:
    signature = inspect.signature(function)
    for position, each in enumerate(signature.parameters.values()):
        name = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, each.name)
        yield from (f"takes {name}: {kind}" for kind in _alternatives(each.annotation))
        if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD):
            yield f"takes {name} at {position}"
        if each.default is each.empty and name == each.name:
            yield _REQUIRES + name
        elif isinstance(each.default, _PLAIN):
            yield f"defaults {name} to {each.default!r}"
    for returned in _with_bases(signature.return_annotation):
        yield from (f"returns {kind}" for kind in _alternatives(returned))


def _with_bases(kind: Any) -> list[Any]:
    """List a result's type and its bases, since a subclass still gives all that they promised."""
    return [kind, *filter(_is_ours, kind.__mro__[1:])] if attrs.has(kind) else [kind]


def _alternatives(kind: Any) -> Iterator[str]:
    """Spell each type that an annotation allows, so that allowing one more changes none."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        yield from _alternatives(arguments[0])
    elif origin is Literal:
        yield from map(repr, arguments)
    elif origin in (Union, UnionType) or isinstance(kind, list):
        yield from (each for member in arguments or kind for each in _alternatives(member))
    elif origin and arguments:
        members = (member for member in arguments if member is not ...)
        yield from (f"{_name(origin)}[{e}]" for member in members for e in _alternatives(member))
    else:
        yield "anything" if kind is inspect.Parameter.empty else _name(kind)


def _name(kind: Any) -> str:
    """Name a type. A renamed class goes by its first name, which its module keeps as an alias."""
    if isinstance(kind, str):
        kind = kind.removeprefix("'")
    if inspect.isclass(kind) and _is_ours(kind):
        return [key for key, value in vars(inspect.getmodule(kind)).items() if value is kind][-1]
    return getattr(kind, "__name__", None) or getattr(kind, "__forward_arg__", str(kind))


def _operations() -> _Subjects:
    api = describe_api()
    for name, each in registry.operations().items():
        described = api["paths"][each.path][each.method.lower()]
        facts = [f"is at {each.method} {each.path}", f"is tagged {described['tags'][0]}"]
        for status in each.statuses:
            for media_type, body in described["responses"][str(status)]["content"].items():
                answers = f"answers {status} {media_type}"
                facts += _keys(answers, body["schema"])
                facts += (f"{answers}: {base.__name__}" for base in _with_bases(each.result)[1:])
        yield f"operation {name}", facts
        yield from _arguments(f"operation {name} arguments", each.input_schema())
    for name, schema in api["components"]["schemas"].items():
        always = (f"always has {key}" for key in schema["required"])
        yield f"answer {name}", [*always, *_keys("has ", schema)]


def _keys(path: str, schema: Json) -> Iterator[str]:
    for option in schema.get("anyOf", [schema]):
        kinds = option.get("enum") or [option.get("$ref") or option.get("type", "anything")]
        yield from (f"{path}: {kind.rpartition('/')[2]}" for kind in kinds)
        for key, member in option.get("properties", {}).items():
            yield from _keys(f"{path}.{key}", member)
        if member := option.get("items") or option.get("additionalProperties"):
            yield from _keys(f"{path}[]", member)


def _arguments(subject: str, schema: Json) -> _Subjects:
    """Make a subject of each object, since a new object may have required keys of its own."""
    for option in schema.get("anyOf", [schema]):
        if "properties" in option:
            required = (_REQUIRES + key for key in option["required"])
            yield subject, [*required, *_keys("takes ", option)]
            for key, member in option["properties"].items():
                yield from _arguments(f"{subject}.{key}", member.get("items", member))


def _routes(client: Client) -> _Subjects:
    for rule in create_app(client).url_map.iter_rules():
        path = re.sub(r"<[^>]*>", "{}", rule.rule)
        # The page's own scripts fetch these, and are served with them.
        if not path.startswith(("/dialogs/", "/parts/", "/static/")):
            yield from (
                (f"route {method} {path}", ()) for method in rule.methods - {"HEAD", "OPTIONS"}
            )


def _mcp(client: Client) -> _Subjects:
    def listed(method: str, tools: str | None = None) -> Json:
        server = consensus_mcp.create_server(client, tools=tools)
        return server.handle({"jsonrpc": "2.0", "id": 1, "method": method})["result"]

    for name in (None, *SETS):
        tools = listed("tools/list", name)["tools"]
        yield f"tool set {name or 'all'}", [f"has {tool['name']}" for tool in tools]
    for prompt in listed("prompts/list")["prompts"]:
        given = prompt.get("arguments", [])
        required = (_REQUIRES + each["name"] for each in given if each.get("required"))
        yield f"prompt {prompt['name']}", [*required, *(f"takes {each['name']}" for each in given)]
    for resource in listed("resources/templates/list")["resourceTemplates"]:
        yield f"resource {resource['uriTemplate']}", ()


def _commands(command: click.Command, words: str) -> _Subjects:
    yield f"command {words}", list(_flags(command))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from _commands(command.get_command(context, name), f"{words} {name}")


def _flags(command: click.Command) -> Iterator[str]:
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    for each in command.params:
        names = [f"argument {arguments.index(each)}"] if each in arguments else each.opts
        value = "no value" if getattr(each, "is_flag", False) else each.type.name
        # What takes any path still takes a file.
        values = [value, "file"] if value == "path" else [value]
        for name in (*names, *each.secondary_opts):
            yield from (f"takes {name}: {v}" for v in getattr(each.type, "choices", values))
        if each.multiple or each.nargs != 1:
            how = "repeatedly" if each.multiple else f"with {each.nargs} values"
            yield f"takes {names[0]} {how}"
        if each.envvar:
            yield f"reads {each.envvar}"
        if each.required:
            yield _REQUIRES + names[0]
        elif each.default and isinstance(each.default, _PLAIN):
            yield f"defaults {names[0]} to {json.dumps(each.default)}"


def _entry_points() -> _Subjects:
    for file in (ROOT / "pyproject.toml", *sorted(ROOT.glob("packages/*/pyproject.toml"))):
        project = tomllib.loads(file.read_text(encoding="utf-8"))["project"]
        groups = {"scripts": project.get("scripts", {}), **project.get("entry-points", {})}
        facts = [
            f"has {name} in {group}"
            for group, points in groups.items()
            for name, target in points.items()
            if callable(pkgutil.resolve_name(target))
        ]
        extras = (f"has the extra {name}" for name in project.get("optional-dependencies", {}))
        yield f"package {project['name']}", [*facts, *extras]
