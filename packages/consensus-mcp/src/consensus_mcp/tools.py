"""The registry's operations, as tools."""

import json
from collections.abc import Collection
from typing import get_args

from consensus_core import Client, ConsensusError, Forbidden, Invalid, Unavailable, registry
from consensus_core.registry import Area, Operation
from consensus_core.rules.wire import Json
from consensus_mcp import answers, protocol
from consensus_mcp.protocol import RpcError
from consensus_mcp.source import Source

SETS = ("agent", *get_args(Area))
# All that a turn and a build need. It has no way to resolve or accept.
_AGENT = (
    "instructions", "waiting", "wait", "list_plans", "read_plan", "create_plan", "submit",
    "write_text", "thread", "reply", "reanchor", "apply", "diff", "search", "decisions",
    "report_build",
)  # fmt: skip


class Tools:
    """The tools in some sets, named with commas between them; with none, every tool."""

    def __init__(
        self, sets: str | None, only: Collection[str] | None = None, spelling: str = "dot"
    ) -> None:
        if spelling not in ("dot", "underscore"):
            raise Invalid("tool-names must be dot or underscore")
        self._dot = "." if spelling == "dot" else "_"
        names = {name.strip() for name in (sets or "").split(",")} - {""} or set(get_args(Area))
        if unknown := names - {*SETS}:
            raise Invalid(f"no such set of tools: {min(unknown)}; the sets are {', '.join(SETS)}")
        self._lean = "agent" in names and "plans" not in names
        self._operations = {
            self.spelt(operation.tool): operation
            for name, operation in registry.operations().items()
            if not operation.for_people
            and (operation.area in names or (self._lean and name in _AGENT))
        }
        if only:
            self._lean = True
            self._operations = {n: each for n in only if (each := registry.find(n)).runs == "tool"}
        self.areas = {each.area for each in self._operations.values()}
        # Councils sit on plans, so those are offered with them as resources and prompts.
        self.areas |= {"plans"} if "councils" in self.areas else set()

    def spelt(self, tool: str) -> str:
        """Spell a tool's name as this server lists it."""
        return tool.replace(".", self._dot)

    def listed(self, *, has_project: bool) -> Json:
        """Describe every tool."""
        return {
            "tools": [
                self._tool(each, has_project=has_project) for each in self._operations.values()
            ]
        }

    def is_slow(self, name: object) -> bool:
        """Tell whether a tool may take minutes."""
        return isinstance(name, str) and name in self._operations and self._operations[name].slow

    def call(self, params: Json, client: Client, source: Source) -> Json:
        """Call a tool. A refusal is a result, for the model to read and act on."""
        name, arguments = params.get("name"), params.get("arguments") or {}
        if not (isinstance(name, str) and name in self._operations):
            raise RpcError(protocol.INVALID_PARAMS, f"no such tool: {str(name)[:100]}")
        if not isinstance(arguments, dict):
            raise RpcError(protocol.INVALID_PARAMS, "arguments must be an object")
        governs = self._operations[name].area == "governance"
        try:
            answer = client.call(name, self._completed(self._operations[name], arguments, source))
        except Unavailable:
            raise
        except ConsensusError as refusal:
            source.notice(refusal)
            if governs:
                return _result(_compact(answers.governance_failure(refusal)), failed=True)
            extras = {**refusal.extra, "Next": answers.advice(refusal)}
            return _result(f"{refusal.message} {_compact(extras)}", failed=True)
        if isinstance(answer, str):
            return _result(answer)
        return _result(
            _compact(answers.trimmed(name, arguments, answer, lean=self._lean and not governs))
        )

    def _completed(self, operation: Operation, arguments: Json, source: Source) -> Json:
        if self._lean and arguments.get("Resolve"):
            raise Forbidden("only your user resolves a thread; post without Resolve")
        usual: Json = {"Own": True} if source.own_plans else {}
        if operation.lacks_project(arguments) and (project := source.project()):
            return {**usual, **arguments, operation.key("project"): project}
        return {**usual, **arguments}

    def _tool(self, operation: Operation, *, has_project: bool) -> Json:
        schema = operation.input_schema()
        if self._lean:
            schema["properties"].pop("Resolve", None)
        if has_project:
            schema["required"] = [key for key in schema["required"] if key != "Project"]
        return {
            "name": self.spelt(operation.tool),
            "description": operation.description,
            "inputSchema": schema,
            "annotations": {
                "readOnlyHint": not operation.writes,
                "destructiveHint": operation.destructive,
                "openWorldHint": False,
            },
        }


def _compact(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def _result(text: str, *, failed: bool = False) -> Json:
    return {"content": [{"type": "text", "text": text}], "isError": failed}
