"""HTTP to a provider: streams, timeouts, retries, and a request that can be broken off."""

import json
import os
import random
import socket
import ssl
import textwrap
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache, partial
from http import HTTPStatus
from itertools import count
from typing import Any, TypeVar

import httpx

from consensus_core.adapters.proxies import may_use_proxy
from consensus_core.ports import Listener, Stop
from consensus_core.rules import limits
from consensus_core.rules.errors import Unavailable
from consensus_core.rules.runs.connections import Connection
from consensus_core.rules.wire import Json

T = TypeVar("T")

_CONNECT_SECONDS = 10
_LONGEST_BACKOFF = 60
_LARGEST_STREAM = 64 * limits.MB
_COMPLAINT_KEPT = 500
_WORTH_ANOTHER_TRY = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS)


class Passing(Exception):
    """A failure that another try may not meet. `wait` is how long the provider asked for."""

    def __init__(self, reason: str, wait: float | None = None) -> None:
        super().__init__(reason)
        self.wait = wait


def key_of(connection: Connection) -> str:
    """Give a connection's key, if it has one."""
    key = connection.key or os.environ.get(connection.key_env, "").strip()
    if connection.key_env and not (key and key.isascii() and key.isprintable()):
        raise Unavailable(f"the server's environment has no key in {connection.key_env}")
    return key


def bearer(connection: Connection) -> dict[str, str]:
    """Give the usual header for a connection's key."""
    return {"Authorization": f"Bearer {key}"} if (key := key_of(connection)) else {}


def complaint(body: object) -> str:
    """Find the sentence in any provider's error."""
    while isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        body = inner
    # Between words, since half a key could not be found and taken out.
    return textwrap.shorten(
        str(body)[: 100 * _COMPLAINT_KEPT], _COMPLAINT_KEPT, break_on_hyphens=False
    )


class Endpoint:
    """One provider's address."""

    def __init__(self, connection: Connection, headers: Mapping[str, str], stop: Stop) -> None:
        self._connection, self._headers, self._stop = connection, headers, stop

    def look(self, path: str, read: Callable[[Any], T], body: Json | None = None) -> T:
        """Read one JSON answer, with no second try."""
        try:
            with self._response(path, body) as response:
                return read(json.loads(b"".join(_lines(response))))
        except Passing as failure:
            raise Unavailable(str(failure)) from None

    def stream(
        self, path: str, body: Json, read: Callable[[Iterator[Json]], T], listener: Listener
    ) -> T:
        """Hand the objects of a streamed answer to `read`, and again from the start if it fails."""
        for tries in count(1):
            try:
                with self._response(path, body) as response:
                    return read(_objects(response))
            except Passing as failure:
                if tries > self._connection.retries:
                    again = f" (tried {tries} times)" if tries > 1 else ""
                    raise Unavailable(f"{failure}{again}") from None
                backoff = min(2 ** (tries - 1), _LONGEST_BACKOFF) * random.uniform(0.5, 1)  # noqa: S311
                wait = backoff if failure.wait is None else failure.wait
                if wait > self._connection.timeout:
                    raise Unavailable(f"{failure}; it asks us to wait {wait:.0f} s") from None
                listener.starts_again(f"{failure}; trying again in {wait:.1f} s")
                self._stop.sleep(wait)
        raise AssertionError

    @contextmanager
    def _response(self, path: str, body: Json | None) -> Iterator[httpx.Response]:
        stall = self._connection.stall
        try:
            url = httpx.URL(self._connection.url.rstrip("/") + path)
            with (
                ExitStack() as interrupts,
                httpx.Client(
                    timeout=httpx.Timeout(stall, connect=_CONNECT_SECONDS),
                    verify=_trust() if url.scheme == "https" else False,
                    # A proxy named in the environment cannot reach this machine.
                    trust_env=may_use_proxy(url),
                ) as client,
                client.stream(
                    "GET" if body is None else "POST",
                    url,
                    content=None if body is None else json.dumps(body),
                    headers={"Content-Type": "application/json", **self._headers},
                    extensions={"trace": partial(self._watch_socket, interrupts)},
                ) as response,
            ):
                _check(response)
                yield response
        except httpx.ReadTimeout:
            raise Passing(f"the provider sent nothing for {stall} s") from None
        except httpx.ConnectError as error:
            raise Passing(f"cannot reach {self._connection.url}: {error}") from None
        except httpx.RequestError as error:
            raise Passing(f"the connection broke: {error or type(error).__name__}") from None
        except httpx.InvalidURL as error:
            raise Unavailable(f"the connection's Url cannot be used: {error}") from None
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            kind = self._connection.kind
            raise Unavailable(f"the provider did not answer as {kind} does; check Url") from None
        finally:
            self._stop.check()

    def _watch_socket(self, interrupts: ExitStack, event: str, details: Json) -> None:
        """Arrange for a stop to shut the socket: nothing else wakes a thread that reads it."""
        if event == "connection.connect_tcp.complete":
            # A copy, because TLS takes the first one over.
            own = interrupts.enter_context(details["return_value"].get_extra_info("socket").dup())
            interrupts.enter_context(self._stop.calling(partial(_shut, own)))


def _shut(connected: socket.socket) -> None:
    with suppress(OSError):
        connected.shutdown(socket.SHUT_RDWR)


@cache
def _trust() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def _check(response: httpx.Response) -> None:
    if response.is_success:
        return
    body: object = b"".join(_lines(response)).decode(errors="replace")
    with suppress(ValueError):
        body = json.loads(str(body))
    reason = f"the provider answered {response.status_code}: {complaint(body)}".removesuffix(": ")
    if response.is_server_error or response.status_code in _WORTH_ANOTHER_TRY:
        raise Passing(reason, _asked_wait(response.headers.get("Retry-After", "")))
    raise Unavailable(reason)


def _asked_wait(retry_after: str) -> float | None:
    """Read Retry-After, which is a number of seconds or a date."""
    with suppress(ValueError):
        return max(0, float(retry_after))
    with suppress(ValueError, TypeError):
        return max(0, (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds())
    return None


def _objects(response: httpx.Response) -> Iterator[Json]:
    """Read server-sent events, or JSON a line at a time. Half a line is a stream that was cut."""
    if response.headers.get("Content-Type", "").startswith("text/html"):
        raise ValueError
    for line in _lines(response):
        data = line.removeprefix(b"data:").strip()
        if line.startswith(b"error:"):  # as llama.cpp has it
            raise Passing(f"the provider failed in mid-answer: {complaint(data.decode())}")
        if data == b"[DONE]":
            yield {"done": True}
        elif data.startswith(b"{"):
            try:
                found = json.loads(data)
            except ValueError:
                raise Passing("the stream was cut") from None
            if found.get("error"):
                raise Passing(f"the provider failed in mid-answer: {complaint(found)}")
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
