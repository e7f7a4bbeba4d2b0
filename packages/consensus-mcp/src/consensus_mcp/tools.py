"""The registry's operations, as tools."""

import json
import logging
from typing import get_args

from consensus_core import (
    Client,
    ConsensusError,
    Forbidden,
    Invalid,
    Unavailable,
    registry,
    to_wire,
)
from consensus_core.registry import Area, Operation
from consensus_core.rules.wire import Json
from consensus_mcp import answers, arguments_as_text, paged, protocol
from consensus_mcp.listings import Listing
from consensus_mcp.protocol import RpcError
from consensus_mcp.source import Source

SETS = ("agent", *get_args(Area), "paged")
# Some clients refuse a server, or drop tools, past this many.
MOST_TOOLS = 128
# All that a turn and a build need. It has no way to resolve or accept.
_AGENT = (
    "instructions", "waiting", "wait", "list_plans", "read_plan", "create_plan", "submit",
    "write_text", "thread", "reply", "reanchor", "apply", "diff", "search", "decisions",
    "claim_change", "report_build", "submit_set", "why",
)  # fmt: skip
# Only a program that reads the files has a use for these, and they would cost a model tokens.
_FOR_PROGRAMS = ("Draft", "Modes", "Origin", "Pictures", "Plan", "WorkingCopy")

_log = logging.getLogger(__name__)


class Tools:
    """The tools in some sets, named with commas between them; with none, every tool."""

    def __init__(self, sets: str | None, source: Source, spelling: str = "dot") -> None:
        if spelling not in ("dot", "underscore"):
            raise Invalid("tool-names must be dot or underscore")
        self._dot = "." if spelling == "dot" else "_"
        names = {name.strip() for name in (sets or "").split(",")} - {""} or set(get_args(Area))
        if unknown := names - {*SETS}:
            raise Invalid(f"no such set of tools: {min(unknown)}; the sets are {', '.join(SETS)}")
        self._lean = bool(names & {"agent", "paged"}) and "plans" not in names
        self._paged = _AGENT if "paged" in names and not source.only else ()
        self._operations = {
            self.spelt(operation.tool): operation
            for name, operation in source.operations().items()
            if not operation.for_people
            and (operation.area in names or (self._lean and name in _AGENT))
        }
        if only := source.only:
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
        if len(self._operations) > MOST_TOOLS:
            _log.warning(
                "Consensus lists %d tools, and some clients take only %d. Choose a set: "
                "`consensus mcp --tools paged`, or `/api/mcp?tools=paged`.",
                len(self._operations),
                MOST_TOOLS,
            )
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
        operation = registry.find(self._operations[name].name)
        try:
            return _result(self._answer(operation, arguments, client, source))
        except Unavailable:
            raise
        except ConsensusError as refusal:
            source.notice(refusal)
            options = source.command_options
            if operation.area == "governance":
                return _result(_compact(answers.governance_failure(refusal, options)), failed=True)
            sentence, extras = (
                refusal.message,
                {**refusal.extra, "Next": answers.advice(refusal, options)},
            )
            if name in self._paged:
                sentence, extras = paged.refusal(sentence, extras)
            return _result(f"{sentence} {_compact(extras)}", failed=True)

    def _answer(self, operation: Operation, given: Json, client: Client, source: Source) -> str:
        name, is_paged = operation.tool, operation.name in self._paged
        schema = operation.input_schema()
        schema["properties"] |= paged.properties(operation) if is_paged else {}

        def perform(arguments: Json) -> str:
            wanted = paged.Wanted.of(operation, arguments) if is_paged else None
            # The next page of a wait is there already.
            sent = {**arguments, "Timeout": 0} if wanted and wanted.more else arguments
            whole = self._completed(operation, operation.from_model(sent), source)
            answer = client.call(name, source.with_evidence(client, operation.name, whole))
            if isinstance(answer, str):
                return answer
            lean = (self._lean or is_paged) and operation.area != "governance"
            answer = answers.trimmed(name, arguments, answer, lean=lean)
            return _compact(paged.page(operation, wanted, answer) if wanted else answer)

        typed = arguments_as_text.read(given, schema)
        try:
            return perform(typed)
        except Invalid:
            # An Anchor may be a quote or an object, and a quote may itself look like an object.
            if (as_objects := arguments_as_text.read(typed, schema, eagerly=True)) == typed:
                raise
            return perform(as_objects)

    def _completed(self, operation: Operation, arguments: Json, source: Source) -> Json:
        if self._lean and arguments.get("Resolve"):
            raise Forbidden("only your user resolves a thread; post without Resolve")
        usual: Json = {"Own": True} if source.own_plans else {}
        if operation.name in ("submit", "submit_set", "wait") and (place := source.working_copy()):
            waits = operation.name == "wait"
            usual |= {"Worktree": place.worktree} if waits else {"WorkingCopy": to_wire(place)}
        if operation.lacks_project(arguments) and (project := source.project()):
            return {**usual, **arguments, operation.key("project"): project}
        return {**usual, **arguments}

    def _tool(self, operation: Operation | Listing, *, has_project: bool) -> Json:
        schema = operation.tool_schema()
        if self._lean:
            schema["properties"].pop("Resolve", None)
            schema["properties"].pop("Worktree", None)
        if self._lean and operation.name in ("submit", "submit_set"):
            files = schema["properties"].get("Files", {}).get("items", {})
            for key in _FOR_PROGRAMS:
                schema["properties"].pop(key, None)
                files.get("properties", {}).pop(key, None)
        description = operation.description
        if operation.name in self._paged:
            schema["properties"] |= paged.properties(operation)
            description = paged.DESCRIPTIONS.get(operation.name, description)
        if has_project:
            schema["required"] = [key for key in schema["required"] if key != "Project"]
        return {
            "name": self.spelt(operation.tool),
            "description": description,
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
