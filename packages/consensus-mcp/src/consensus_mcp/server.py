"""Answers MCP messages, whatever carries them."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from consensus_core import Client, ConsensusError, NotFound, Unavailable, offload
from consensus_core.rules.access.callers import service_name
from consensus_core.rules.wire import Json
from consensus_mcp import prompts, protocol, resources
from consensus_mcp.protocol import RpcError
from consensus_mcp.source import Source
from consensus_mcp.tools import Tools

_CAPABILITIES: Json = {"tools": {}, "resources": {}, "prompts": {}}
_INTRODUCTION = (
    "Consensus is where your user reviews your plans. Call `instructions` before you first use it, "
    'and when your user says "your turn", "check consensus" or "build it".'
)
_GOVERNING = (
    "Before a risky action, call its guard, and go ahead only on ALLOW. On REQUIRE_HUMAN, tell "
    "your user and wait for the approval. Never answer an approval in their place."
)

_log = logging.getLogger(__name__)


class Server:
    """One client's MCP server. It may be called from several threads."""

    def __init__(
        self,
        source: Source,
        *,
        service: str | None = None,
        tools: str | None = None,
        names: str = "dot",
    ) -> None:
        self._source = source
        self._tools = Tools(tools, source, names)
        self.only_governs = self._tools.areas == {"governance"}
        self._service = None if service is None else service_name(service)
        self._client_info: object = None

    def handle(self, message: object) -> Json | list[Json] | None:
        """Answer a parsed JSON-RPC message or batch. A notification gets None."""
        if not (isinstance(message, list) and message):
            return self._reply(message)
        with offload.disabled():
            return [reply for reply in map(self._reply, message) if reply] or None

    def is_slow(self, message: object) -> bool:
        """Tell whether a message may take so long that others should pass it."""
        messages = message if isinstance(message, list) else [message]
        return any(self._tools.is_slow(protocol.params_of(each).get("name")) for each in messages)

    def _reply(self, message: object) -> Json | None:
        request_id = protocol.request_id(message)
        fields = message if isinstance(message, dict) else {}
        method, is_rpc = fields.get("method"), fields.get("jsonrpc") == "2.0"
        if is_rpc and method is None and fields.keys() & {"result", "error"}:
            return None
        if not (is_rpc and isinstance(method, str)) or ("id" in fields and request_id is None):
            return RpcError(protocol.INVALID_REQUEST, "not a JSON-RPC 2.0 request").reply(
                request_id
            )
        if request_id is None:
            return None
        try:
            with self._failures_as_errors():
                result = self._result(method, protocol.params_of(message))
        except RpcError as error:
            return error.reply(request_id)
        return {"jsonrpc": "2.0", "id": request_id, "result": result}

    @contextmanager
    def _failures_as_errors(self) -> Iterator[None]:
        try:
            yield
        except (RpcError, offload.Heavy):
            raise
        except ConsensusError as refusal:
            self._source.notice(refusal)
            doubt = "; a write may or may not have been made, so look before you repeat it"
            sentence = refusal.message + doubt * isinstance(refusal, Unavailable)
            raise RpcError(protocol.INTERNAL_ERROR, sentence) from refusal
        except Exception as fault:
            _log.exception("a request failed")
            raise RpcError(protocol.INTERNAL_ERROR, "internal error") from fault

    def _result(self, method: str, params: Json) -> Json:
        stateless, areas = protocol.is_stateless(method, params), self._tools.areas
        methods: dict[str, Callable[[], Json]] = {
            "tools/list": lambda: self._tools.listed(has_project=self._source.has_project),
            "tools/call": lambda: self._tools.call(params, self._client(params), self._source),
            "resources/list": lambda: resources.listed(self._client(params), self._source, areas),
            "resources/templates/list": lambda: resources.templates(areas),
            "resources/read": lambda: self._read(params, stateless=stateless),
            "prompts/list": lambda: prompts.listed(areas),
            "prompts/get": lambda: prompts.get(params, self._tools.spelt),
        }
        if stateless:
            protocol.check_stateless(params)
            methods["server/discover"] = self._discover
        else:
            methods |= {"initialize": lambda: self._initialize(params), "ping": dict}
        if method not in methods:
            raise RpcError(protocol.NO_SUCH_METHOD, f"no such method: {method[:100]}")
        result = methods[method]()
        return protocol.stateless_result(method, result, self._about) if stateless else result

    def _initialize(self, params: Json) -> Json:
        self._client_info, asked = params.get("clientInfo"), params.get("protocolVersion")
        return {
            "protocolVersion": asked
            if asked in protocol.WITH_SESSION
            else protocol.DEFAULT_VERSION,
            "capabilities": _CAPABILITIES,
            "serverInfo": self._about,
            "instructions": _GOVERNING if self.only_governs else _INTRODUCTION,
        }

    def _discover(self) -> Json:
        return {
            "supportedVersions": [*protocol.STATELESS, *protocol.WITH_SESSION],
            "capabilities": _CAPABILITIES,
            "instructions": _GOVERNING if self.only_governs else _INTRODUCTION,
        }

    @property
    def _about(self) -> Json:
        return protocol.SERVER_INFO | ({"name": "consensus-tools"} if self.only_governs else {})

    def _read(self, params: Json, *, stateless: bool) -> Json:
        try:
            return resources.read(self._client(params), params.get("uri"))
        except NotFound:
            code = protocol.INVALID_PARAMS if stateless else protocol.NO_SUCH_RESOURCE
            raise RpcError(code, "no such resource", {"uri": params.get("uri")}) from None

    def _client(self, params: Json) -> Client:
        """Give a client that posts as a service, so that a model's words are never a person's."""
        client = self._source.client()
        info = protocol.meta(params, "clientInfo") or self._client_info
        own_name = str(info.get("name") or "") if isinstance(info, dict) else ""
        fitted = re.sub(r"[^A-Za-z0-9.:-]+", "-", own_name).strip("-")[:40]
        if self._source.keeps_byline and not self._service:
            return client
        return client.as_service(self._service or client.credentials.service or fitted or "MCP")


def create_server(
    client: Client,
    *,
    service: str | None = None,
    project: str | None = None,
    tools: str | None = None,
) -> Server:
    """Make an MCP server of a client.

    It posts as `service`; else as the client's own service, the MCP client's name, or `MCP`.
    `project` is for the tools that are given none. `tools` names sets, such as `agent,councils`.
    """
    return Server(Source(client, project), service=service, tools=tools)
