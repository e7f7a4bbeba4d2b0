"""The tools that a run's model is offered: operations from the registry, and the project's files.

A file tool is a class. Its fields are its arguments, and its docstring is what the model reads.
"""

from collections.abc import Iterable
from itertools import islice
from typing import TypeAlias

import attrs

from consensus_core.kernel import registry
from consensus_core.kernel.operation import Operation
from consensus_core.ports import Folder
from consensus_core.rules.access.tokens import Writes
from consensus_core.rules.errors import Invalid
from consensus_core.rules.runs.conversation import Tool
from consensus_core.rules.runs.scope import Scope
from consensus_core.rules.schema import Schemas

_MOST_PATHS = 500
_MOST_MATCHES = 200
_LONGEST_MATCH = 300
_COMMAND_OUTPUT = 20_000

MORE = Tool(
    "more", "Read on in the last result that was cut.", {"type": "object", "properties": {}}
)


@attrs.frozen
class Glob:
    """List the project's files that match a glob, such as `src/**/*.py`."""

    pattern: str

    def use(self, folder: Folder) -> str:
        """List them."""
        return _some(folder.paths(self.pattern), _MOST_PATHS) or "No file matches."


@attrs.frozen
class Grep:
    """Find the lines that match a regular expression, in all files or those that match Glob."""

    pattern: str
    glob: str = "**"
    ignore_case: bool = False

    def use(self, folder: Folder) -> str:
        """List them."""
        found = folder.search(self.pattern, self.glob or "**", ignore_case=self.ignore_case)
        lines = (f"{path}:{n}: {line.rstrip()[:_LONGEST_MATCH]}" for path, n, line in found)
        return _some(lines, _MOST_MATCHES) or "No line matches."


@attrs.frozen
class Read:
    """Read a file with its lines numbered: Limit lines, from the line Offset."""

    path: str
    offset: int = 1
    limit: int = 200

    def use(self, folder: Folder) -> str:
        """Show the lines, and if they are not all, how many there are."""
        data = folder.read(self.path)
        if b"\0" in data:
            raise Invalid(f"{self.path} is not UTF-8 text")
        lines, first = data.splitlines(), max(self.offset, 1)
        shown = lines[first - 1 : first - 1 + max(self.limit, 1)]
        numbered = [f"{n}\t{_text(line)}" for n, line in enumerate(shown, first)]
        is_whole = lines and len(shown) == len(lines)
        return "\n".join([*numbered, *([] if is_whole else [f"({len(lines)} lines in all)"])])


@attrs.frozen
class Write:
    """Make a file, or replace all of one."""

    path: str
    text: str

    def use(self, folder: Folder) -> str:
        """Write it."""
        folder.write(self.path, self.text.encode())
        return f"Wrote {self.path}."


@attrs.frozen
class Edit:
    """Replace Old, which must stand in the file exactly once, with New."""

    path: str
    old: str
    new: str

    def use(self, folder: Folder) -> str:
        """Work in bytes, so that the rest of the file stays exactly as it is."""
        data, old, new = folder.read(self.path), self.old.encode(), self.new.encode()
        if data.count(b"\r\n") == data.count(b"\n") > 0:
            old, new = (x.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n") for x in (old, new))
        if not old or old not in data:
            raise Invalid(f"Old is not in {self.path}; read the file, and copy from it exactly")
        if data.find(old) != data.rfind(old):
            raise Invalid(f"Old occurs in {self.path} more than once; quote more around it")
        folder.write(self.path, data.replace(old, new))
        return f"Edited {self.path}."


@attrs.frozen
class Run:
    """Run one of the project's commands in its folder. There is no shell."""

    command: str

    def use(self, folder: Folder) -> str:
        """Keep the end of what it prints, which is where tests give their verdict."""
        code, printed = folder.run(self.command)
        return f"Exit code {code}.\n{printed[-_COMMAND_OUTPUT:]}".rstrip()


FileTool: TypeAlias = Glob | Grep | Read | Write | Edit | Run


def file_tools(writes: Writes, scope: Scope | None) -> dict[str, type[FileTool]]:
    """Give the file tools of a run by name."""
    tools: list[type[FileTool]] = [Glob, Grep, Read] if scope else []
    if scope and writes == "files":
        tools += [Write, Edit, Run] if scope.commands else [Write, Edit]
    return {tool.__name__.lower(): tool for tool in tools}


def offered(
    writes: Writes, scope: Scope | None, *, only_comments: bool, only_replies: bool
) -> list[Tool]:
    """Describe every tool of a run."""
    return [
        *(
            _described(each)
            for each in registry.operations().values()
            if each.runs == "tool"
            and each.is_open_to(writes, only_comments=only_comments, only_replies=only_replies)
        ),
        *(
            Tool(name, tool.__doc__ or "", Schemas().of_argument(tool))
            for name, tool in file_tools(writes, scope).items()
        ),
        MORE,
    ]


def _described(operation: Operation) -> Tool:
    schema = operation.tool_schema()
    for unwanted in ("Project", "Resolve", "Own"):
        schema["properties"].pop(unwanted, None)
    schema["required"] = [key for key in schema["required"] if key in schema["properties"]]
    return Tool(operation.name, operation.description, schema)


def _some(lines: Iterable[str], most: int) -> str:
    found = list(islice(lines, most + 1))
    return "\n".join([*found[:most], *(["There are more; ask for fewer."] if found[most:] else [])])


def _text(line: bytes) -> str:
    return line.decode("utf-8-sig", errors="replace")
