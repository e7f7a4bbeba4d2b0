"""The Streamable HTTP transport, with no session and no stream. A web server mounts `respond`."""

import base64
import binascii
import re
from collections.abc import Mapping
from http import HTTPStatus

from consensus_core import Client, Invalid
from consensus_core.rules import limits
from consensus_core.rules.wire import Json
from consensus_mcp import protocol
from consensus_mcp.protocol import RpcError
from consensus_mcp.server import Server
from consensus_mcp.source import Source

_NAMED_BY = {"tools/call": "name", "prompts/get": "name", "resources/read": "uri"}


def respond(
    client: Client, body: bytes, headers: Mapping[str, str], query: Mapping[str, str]
) -> tuple[int, object]:
    """Answer one POST with its status and JSON, or None for no body. Header names are lowercase."""
    me = client.call("me")  # an unknown caller gets the HTTP status, whatever they ask
    source = Source(client, me.get("Project") or query.get("project"))
    source.only = me.get("Operations")
    source.keeps_byline = bool(client.credentials.token or client.credentials.clerk)
    server = Server(source, tools=query.get("tools"), names=query.get("tool-names", "dot"))
    try:
        message = limits.parse_json(body, "the body")
    except Invalid as error:
        return HTTPStatus.OK, RpcError(protocol.PARSE_ERROR, error.message).reply()
    try:
        stateless = _check_headers(message, headers)
    except RpcError as error:
        return HTTPStatus.BAD_REQUEST, error.reply(protocol.request_id(message))
    reply = server.handle(message)
    if reply is None:
        return HTTPStatus.ACCEPTED, None
    unknown = stateless and protocol.part(reply, "error").get("code") == protocol.NO_SUCH_METHOD
    return HTTPStatus.NOT_FOUND if unknown else HTTPStatus.OK, reply


def _check_headers(message: object, headers: Mapping[str, str]) -> bool:
    """Refuse headers that disagree with the body. Tell whether the request is of the later era."""
    version, params = headers.get("mcp-protocol-version"), protocol.params_of(message)
    method = message.get("method") if isinstance(message, dict) else None
    if not (version in protocol.STATELESS or protocol.is_stateless(method, params)):
        if version and version not in protocol.WITH_SESSION and method != "initialize":
            raise protocol.unsupported(version)
        return False
    if protocol.request_id(message) is None:
        return True
    expected: Json = {"mcp-method": method}
    if in_body := protocol.meta(params, "protocolVersion"):
        expected["mcp-protocol-version"] = in_body
    if isinstance(method, str) and method in _NAMED_BY:
        expected["mcp-name"] = params.get(_NAMED_BY[method])
    for name, value in expected.items():
        if _decoded(headers.get(name, "")) != value:
            raise RpcError(protocol.HEADER_MISMATCH, f"the header {name} does not match the body")
    protocol.check_stateless(params)
    return True


def _decoded(value: str) -> str | None:
    wrapped = re.fullmatch(r"=\?base64\?(.*)\?=", value.strip())
    try:
        return base64.b64decode(wrapped[1], validate=True).decode() if wrapped else value.strip()
    except (binascii.Error, ValueError):
        return None
