"""JSON-RPC, and the two eras of MCP.

Up to 2025-11-25 a client starts with `initialize`. From 2026-07-28 there is no session: every
request carries its revision in `_meta`.
"""

from typing import Any

from consensus_core import __version__
from consensus_core.rules.wire import Json

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
NO_SUCH_METHOD = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
NO_SUCH_RESOURCE = -32002
HEADER_MISMATCH = -32020
UNSUPPORTED_VERSION = -32022

WITH_SESSION = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
STATELESS = ("2026-07-28",)
DEFAULT_VERSION = "2025-06-18"
SERVER_INFO = {"name": "Consensus", "version": __version__}

_META = "io.modelcontextprotocol/"
_CACHEABLE = ("/discover", "/list", "/read")


class RpcError(Exception):
    """A request that gets an error in place of a result."""

    def __init__(self, code: int, message: str, data: Json | None = None) -> None:
        super().__init__(message)
        self.code, self.data = code, data

    def reply(self, request_id: object = None) -> Json:
        """Write the reply."""
        error = {
            "code": self.code,
            "message": str(self),
            **({"data": self.data} if self.data else {}),
        }
        return {"jsonrpc": "2.0", "id": request_id, "error": error}


def request_id(message: object) -> str | int | float | None:
    """Give a message's id, if it has a valid one."""
    found = message.get("id") if isinstance(message, dict) else None
    return found if type(found) in (str, int, float) else None


def params_of(message: object) -> Json:
    """Give a message's parameters, if it has valid ones."""
    return part(message, "params")


def part(holder: object, key: str) -> Json:
    """Give an object within an object, or an empty one."""
    found = holder.get(key) if isinstance(holder, dict) else None
    return found if isinstance(found, dict) else {}


def meta(params: Json, name: str) -> Any:
    """Give one of the protocol's own `_meta` fields."""
    return part(params, "_meta").get(_META + name)


def is_stateless(method: object, params: Json) -> bool:
    """Tell a request of the later era."""
    named = any(
        meta(params, name) is not None for name in ("protocolVersion", "clientCapabilities")
    )
    return named or method == "server/discover"


def check_stateless(params: Json) -> None:
    """Refuse a request of the later era that lacks its `_meta`, or is of an unknown revision."""
    version = meta(params, "protocolVersion")
    if not (isinstance(version, str) and isinstance(meta(params, "clientCapabilities"), dict)):
        raise RpcError(INVALID_PARAMS, f"_meta needs {_META}protocolVersion and clientCapabilities")
    if version not in STATELESS:
        raise unsupported(version)


def unsupported(version: str) -> RpcError:
    """Word the refusal of an unknown revision."""
    data = {"supported": [*STATELESS, *WITH_SESSION], "requested": version}
    return RpcError(UNSUPPORTED_VERSION, "unsupported protocol version", data)


def stateless_result(method: str, result: Json, server: Json = SERVER_INFO) -> Json:
    """Add what the later era wants on a result. Plans change at any time, so nothing is cached."""
    caching = {"ttlMs": 0, "cacheScope": "private"} if method.endswith(_CACHEABLE) else {}
    return {
        **result,
        **caching,
        "resultType": "complete",
        "_meta": {f"{_META}serverInfo": server},
    }
