"""Writes the files that are made from the registry. With --check, fails if one is out of date."""

import inspect
import json
import subprocess
import sys
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import attrs

import consensus_core
from consensus_core import registry
from consensus_core.registry import Operation, Parameter
from consensus_core.rules.schema import Schemas
from consensus_core.rules.wire import Json, wire_fields, wire_name
from consensus_mcp import listings

Sources = dict[str, list[str]]

ROOT = Path(__file__).parent.parent
CORE = ROOT / "packages/consensus-core/src/consensus_core"
NOTICE = "Made from the registry by `make generate`."


class Annotations:
    """Writes types as source, and remembers the imports that they need."""

    def __init__(self) -> None:
        self.imports = {"from typing import Any", "from consensus_core.rules.wire import Json"}

    def write(self, kind: Any) -> str:
        """Write one type."""
        origin, arguments = get_origin(kind), get_args(kind)
        if kind in (NoneType, Json, ...):
            return {NoneType: "None", Json: "Json", ...: "..."}[kind]
        if origin in (Union, UnionType):
            return " | ".join(map(self.write, sorted(arguments, key=lambda a: a is NoneType)))
        if origin is Literal:
            self.imports.add("from typing import Literal")
            return f"Literal[{', '.join(map(repr, arguments))}]"
        if origin:
            return f"{self.write(origin)}[{', '.join(map(self.write, arguments))}]"
        if kind.__module__ != "builtins":
            self.imports.add(f"from {kind.__module__} import {kind.__name__}")
        return str(kind.__name__)


def methods_stub(operations: list[Operation]) -> str:
    """Type each method of a client."""
    types = Annotations()

    def parameter(each: Parameter) -> str:
        kind = each.about.also | each.type if each.about.also else each.type
        return f"{each.name}: {types.write(kind)}{'' if each.required else ' = ...'}"

    lines = [
        "class Methods:",
        "    def call(self, name: str, arguments: Json | None = ...) -> Any: ...",
    ]
    for each in operations:
        given = ["self", *(["*", *map(parameter, each.parameters)] if each.parameters else [])]
        lines.append(f"    def {each.name}({', '.join(given)}) -> {types.write(each.result)}: ...")
    return "\n".join([f"# {NOTICE}", "", *sorted(types.imports), *lines])


def answer_sources(operations: list[Operation]) -> Sources:
    """Find the module of every class of an answer."""
    classes = {cls for each in operations for cls in classes_in(each.result, set())}
    if len({cls.__name__ for cls in classes}) < len(classes):
        sys.exit("two classes of answers have the same name")
    sources: Sources = {}
    for module, name in sorted((cls.__module__, cls.__name__) for cls in classes):
        sources.setdefault(module, []).append(name)
    return sources


def answers_module(sources: Sources) -> str:
    """Gather the classes of every answer under one public name."""
    return f'''"""The classes that operations answer with. {NOTICE}"""

from consensus_core import lazy

_SOURCES = {sources}

__all__ = [name for names in _SOURCES.values() for name in names]
__getattr__, __dir__ = lazy.exports(__name__, _SOURCES)
'''


def exports_stub(sources: Sources, *declarations: str) -> str:
    """Type a module whose names are imported at their first use."""
    imports = (f"from {module} import {', '.join(names)}" for module, names in sources.items())
    offered = [name for names in sources.values() for name in names]
    return "\n".join([f"# {NOTICE}", "", *imports, *declarations, f"__all__ = {offered}"])


def route_table(operations: list[Operation]) -> str:
    """List every route. Each takes one line, so that a change to an operation changes one line."""
    rows = "".join(
        f"    {each.name!r}: Route{tuple(each.route)!r},\n".replace("'", '"') for each in operations
    )
    return f'''"""The route of each operation. {NOTICE}"""
# ruff: noqa: E501, FBT003

from consensus_core.kernel.route import Route

ROUTES = {{
{rows}}}  # fmt: skip
'''


def classes_in(kind: Any, found: set[type]) -> set[type]:
    """Add the classes that a type holds, at any depth."""
    if attrs.has(kind) and kind not in found:
        found.add(kind)
        for field in wire_fields(kind):
            classes_in(field.type, found)
    for argument in get_args(kind):
        classes_in(argument, found)
    return found


def reference(operations: list[Operation]) -> Iterator[str]:
    """Write the manual's list of operations."""
    yield f"# Operations\n\n<!-- {NOTICE} -->\n"
    yield (
        "Each is a REST route and a Python method. Python spells arguments in snake_case "
        "(`LastReply` is `last_reply`, `From` is `from_`). Required arguments are in bold. "
        "`/api/openapi.json` describes every field of every answer."
    )
    for module, group in groupby(operations, key=lambda each: inspect.getmodule(each.handler)):
        yield f"\n## {(inspect.getdoc(module) or '').rstrip('.')}"
        for each in group:
            yield from entry(each)


def entry(operation: Operation) -> Iterator[str]:
    """Write one operation."""
    who = f"{operation.who.value}{', in person' if operation.for_people else ''}"
    fields = wire_fields(operation.result) if attrs.has(operation.result) else []
    keys = ", ".join(wire_name(field.name, operation.result) for field in fields)
    answer = (
        f"`{{{keys}}}`"
        if keys
        else "a list"
        if get_args(operation.result)
        else operation.media_type
    )
    statuses = " or ".join(map(str, operation.statuses))
    yield f"\n### {operation.name}\n\n{operation.description}\n"
    yield f"`{operation.method} {operation.path}`, for {who}. Answers {statuses}, {answer}."
    for index, parameter in enumerate(operation.parameters):
        name = f"**{parameter.key}**" if parameter.required else parameter.key
        shape = describe(Schemas().of_argument(parameter.type, parameter.default))
        yield ("" if index else "\n") + f"- {name} ({shape}): {parameter.about.text}"


def describe(schema: Json) -> str:
    """Put a schema in a few words."""
    if "anyOf" in schema:
        return " or ".join(map(describe, schema["anyOf"]))
    if "enum" in schema:
        return " or ".join(f"`{value}`" for value in schema["enum"])
    if "items" in schema:
        return f"list of {describe(schema['items'])}"
    if "properties" in schema:
        keys = (key if key in schema["required"] else f"{key}?" for key in schema["properties"])
        return f"`{{{', '.join(keys)}}}`"
    return str(schema["type"])


def tidied(path: Path, source: str) -> str:
    """Pass Python source through ruff, as if it had been written by hand."""
    for command in (["check", "--select", "I,RUF022", "--fix", "--quiet"], ["format"]):
        ruff = [sys.executable, "-m", "ruff", *command, "--stdin-filename", str(path)]
        source = subprocess.check_output(ruff, input=source, text=True, cwd=ROOT)
    return source


def main() -> None:
    """Write or check every generated file."""
    operations = list(registry.operations().values())
    answers = answer_sources(operations)
    public = {"consensus_core": ["answers"], **consensus_core._SOURCES}  # noqa: SLF001
    python = {
        CORE / "__init__.pyi": exports_stub(public, "__version__: str"),
        CORE / "answers.py": answers_module(answers),
        CORE / "answers.pyi": exports_stub(answers),
        CORE / "client/methods.pyi": methods_stub(operations),
        CORE / "kernel/route_table.py": route_table(operations),
    }
    wanted = {path: tidied(path, source) for path, source in python.items()}
    wanted[ROOT / "docs/operations.md"] = "\n".join(reference(operations)) + "\n"
    listed = (listings.Listing.of(each)._asdict() for each in operations)
    wanted[listings.FILE] = "".join(f"{json.dumps(each)}\n" for each in listed)
    for path, text in wanted.items():
        if "--check" not in sys.argv:
            path.write_text(text, encoding="utf-8")
        elif path.read_text(encoding="utf-8") != text:
            sys.exit(f"{path.name} is out of date; run `make generate`")


if __name__ == "__main__":
    main()
