"""One request to a destination. No redirect is followed, and a passing failure is tried again."""

from http import HTTPStatus
from typing import Any

import httpx

from consensus_core.adapters.proxies import may_use_proxy
from consensus_core.ports import Stop
from consensus_core.rules import limits
from consensus_core.rules.errors import Unavailable
from consensus_core.rules.wire import Json

_SECONDS = 30
_PAUSES = (0.2, 2)


def send(name: str, stop: Stop, method: str, url: str, **options: Any) -> httpx.Response:
    """Give the answer of the destination `name`, whatever its status."""
    for pause in _PAUSES:
        try:
            if not _is_passing(response := _once(name, stop, method, url, options)):
                return response
        except Unavailable:
            stop.check()
        stop.sleep(pause)
    return _once(name, stop, method, url, options)


def _is_passing(response: httpx.Response) -> bool:
    return response.is_server_error or response.status_code == HTTPStatus.TOO_MANY_REQUESTS


def _once(name: str, stop: Stop, method: str, url: str, options: dict[str, Any]) -> httpx.Response:
    stop.check()
    try:
        address = httpx.URL(url)
        through: Json = {"trust_env": may_use_proxy(address), "verify": address.scheme == "https"}
        with httpx.stream(method, address, timeout=_SECONDS, **through, **options) as response:
            body = bytearray()
            for piece in response.iter_bytes():
                stop.check()
                body += piece
                limits.check_length(len(body), limits.BODY_BYTES, f"the answer of {name}")
            return httpx.Response(response.status_code, content=bytes(body))
    except (httpx.RequestError, httpx.InvalidURL) as error:
        raise Unavailable(f"cannot reach {name}: {error or type(error).__name__}") from None
