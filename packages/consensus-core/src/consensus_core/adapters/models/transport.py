"""HTTP to a provider: its key, and the objects of its streamed answer."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

import httpx

from consensus_core.adapters.http.exchange import Service
from consensus_core.adapters.http.policy import Policy, TransientError
from consensus_core.adapters.models import failures
from consensus_core.ports import Listener, Stop
from consensus_core.rules import limits, secrets
from consensus_core.rules.errors import Unavailable
from consensus_core.rules.runs.connections import Connection
from consensus_core.rules.wire import Json

T = TypeVar("T")

_LARGEST_STREAM = 64 * limits.MB


def key_of(connection: Connection) -> str:
    """Give a connection's key, if it has one."""
    if secrets.is_unreadable(connection.key):
        raise Unavailable(secrets.advice("connection", connection.name))
    key = connection.key or os.environ.get(connection.key_env, "").strip()
    if connection.key_env and not (key and key.isascii() and key.isprintable()):
        raise Unavailable(f"the server's environment has no key in {connection.key_env}")
    return key


def bearer(connection: Connection) -> dict[str, str]:
    """Give the usual header for a connection's key."""
    return {"Authorization": f"Bearer {key}"} if (key := key_of(connection)) else {}


class Endpoint:
    """One provider's address."""

    def __init__(self, connection: Connection, headers: Mapping[str, str], stop: Stop) -> None:
        self._connection, self._headers, self._stop = connection, headers, stop

    def look(self, path: str, read: Callable[[Any], T], body: Json | None = None) -> T:
        """Read one JSON answer, with no second try."""

        def attempt() -> T:
            with self._response(path, body) as response:
                return read(json.loads(b"".join(_lines(response))))

        return Policy(retries=0).run(attempt, self._stop)

    def stream(
        self, path: str, body: Json, read: Callable[[Iterator[Json]], T], listener: Listener
    ) -> T:
        """Hand the objects of a streamed answer to `read`, and again from the start if it fails.

        That is safe, since no call of a tool is carried out until its whole turn is in.
        """

        def attempt() -> T:
            with self._response(path, body) as response:
                return read(_objects(response))

        def on_wait(reason: str, seconds: float) -> None:
            listener.starts_again(f"{reason}; trying again in {seconds:.1f} s")
            listener.waits(reason, seconds)

        retries, timeout = self._connection.retries, self._connection.timeout
        policy = Policy(retries=retries, first_pause=1, longest_wait=timeout)
        return policy.run(attempt, self._stop, on_wait)

    @contextmanager
    def _response(self, path: str, body: Json | None) -> Iterator[httpx.Response]:
        try:
            with Service("the provider", self._stop, self._connection.stall).stream(
                "GET" if body is None else "POST",
                self._connection.url.rstrip("/") + path,
                content=None if body is None else json.dumps(body),
                headers={"Content-Type": "application/json", **self._headers},
            ) as response:
                if not response.is_success:
                    said = b"\n".join(_lines(response)).decode(errors="replace")
                    failures.raise_for(response, said)
                if response.headers.get("Content-Type", "").startswith("text/html"):
                    raise Unavailable("the address leads to a web page, and not to a model's API")
                yield response
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            kind = self._connection.kind
            raise Unavailable(
                f"the provider did not answer as {kind} does; check its address"
            ) from None


def _objects(response: httpx.Response) -> Iterator[Json]:
    """Read server-sent events, or JSON a line at a time. Half a line is a stream that was cut."""
    for line in _lines(response):
        data = line.removeprefix(b"data:").strip()
        if line.startswith(b"error:"):  # as llama.cpp has it
            failures.raise_in_stream({"error": line.removeprefix(b"error:").decode()})
        if data == b"[DONE]":
            yield {"done": True}
        elif data.startswith(b"{"):
            try:
                found = json.loads(data)
            except ValueError:
                raise TransientError("the stream was cut") from None
            if found.get("error") or found.get("type") == "error":
                failures.raise_in_stream(found)
            yield found


def _lines(response: httpx.Response) -> Iterator[bytes]:
    """Split as bytes. httpx's own lines also end at U+2028, which JSON may hold as it is."""
    rest, size = b"", 0
    for chunk in response.iter_bytes():
        if (size := size + len(chunk)) > _LARGEST_STREAM:
            raise Unavailable(limits.too_large("the provider's answer", _LARGEST_STREAM).message)
        *whole, rest = (rest + chunk).split(b"\n")
        yield from whole
    yield rest
