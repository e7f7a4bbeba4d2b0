"""A running server, as a client's backend."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from urllib.parse import quote

import attrs
import httpx

from consensus_core.adapters.http.proxies import may_use_proxy
from consensus_core.kernel.backend import HEARTBEAT_SECONDS, Answer, EventStream
from consensus_core.kernel.operation import JSON, Operation
from consensus_core.rules import events, limits
from consensus_core.rules.access.callers import Credentials
from consensus_core.rules.errors import (
    ConsensusError,
    Forbidden,
    Invalid,
    Unauthorized,
    Unavailable,
)
from consensus_core.rules.events import Event
from consensus_core.rules.governance.guards import Evaluator
from consensus_core.rules.settings import ServerSettings
from consensus_core.rules.wire import Json, from_wire

_CONNECT_SECONDS = 10


class HttpBackend:
    """Calls each operation at its REST route. `usual_token` is for a caller who has none."""

    def __init__(self, url: str, usual_token: Callable[[], str | None]) -> None:
        self._usual_token = usual_token
        try:
            base = httpx.URL(url.rstrip("/").removesuffix("/api"))
        except httpx.InvalidURL:
            base = httpx.URL()
        if base.scheme not in ("http", "https") or not base.host:
            raise Invalid(f"{url!r} is not a server's address, such as http://127.0.0.1:3500")
        self._server = base.copy_with(userinfo=b"")
        self._http = httpx.Client(
            base_url=base,
            timeout=httpx.Timeout(
                limits.WAIT_SECONDS + HEARTBEAT_SECONDS, connect=_CONNECT_SECONDS
            ),
            limits=httpx.Limits(max_connections=None),
            trust_env=may_use_proxy(base),
            # Loading the certificates is slow, and plain HTTP has no use for them.
            verify=base.scheme == "https",
        )

    def perform(
        self, operation: Operation, arguments: Json, credentials: Credentials, key: str | None
    ) -> Answer:
        """Send one request."""
        # Checked here too, because a path or a query would turn a wrong type into text.
        operation.read(arguments)
        in_path = {p.key: _segment(arguments[p.key]) for p in operation.parameters if p.in_path}
        known = {parameter.key for parameter in operation.parameters} - in_path.keys()
        rest = {name: value for name, value in arguments.items() if name in known}
        headers = self._headers(credentials) | ({"Idempotency-Key": key} if key else {})
        request = self._http.build_request(
            operation.method,
            operation.path.format_map(in_path),
            headers=headers,
            json=rest if operation.has_body else None,
            params=None if operation.has_body else {k: v for k, v in rest.items() if v is not None},
        )
        limits.check_length(len(request.content), operation.body_limit, "the body")
        with self._reaching():
            response = self._checked(self._http.send(request))
            body = response.json() if operation.media_type == JSON else response.text
        return Answer(response.status_code, body)

    def events(self, credentials: Credentials, after: str | None) -> EventStream:
        """Open the server's event stream."""
        request = self._http.build_request(
            "GET",
            "/api/events",
            headers=self._headers(credentials),
            params={} if after is None else {"After": events.position(after)},
            timeout=httpx.Timeout(3 * HEARTBEAT_SECONDS, connect=_CONNECT_SECONDS),
        )
        with self._reaching():
            response = self._checked(self._http.send(request, stream=True))
            frames = _frames(response.iter_lines())
            cursor = next(frames, {}).get("id", "")
        return EventStream(cursor, self._beats(frames, response), response.close)

    def settings(self) -> ServerSettings:
        """Refuse."""
        raise Forbidden("a server does not give out its secrets; use read_settings")

    def serve_at(self, address: str) -> None:
        """Do nothing, since the other server does the work."""

    def add_evaluator(self, action_type: str, name: str, evaluator: Evaluator) -> None:  # noqa: ARG002
        """Refuse."""
        raise Forbidden("a server takes evaluators only from the entry point consensus.evaluators")

    def close(self) -> None:
        """Close the connections."""
        self._http.close()

    def _headers(self, credentials: Credentials) -> dict[str, str]:
        token = self._usual_token() if credentials.token is None else credentials.token
        service = credentials.service
        if token is not None and not (
            token.strip() and token.isascii() and token.strip().isprintable()
        ):
            raise Unauthorized("unknown token")
        headers = {
            "Authorization": token and f"Bearer {token.strip()}",
            "X-Consensus-Service": service,
            "X-Consensus-Agent": credentials.agent and quote(credentials.agent),
        }
        return {name: value for name, value in headers.items() if value}

    def _beats(
        self, frames: Iterator[dict[str, str]], response: httpx.Response
    ) -> Iterator[Event | None]:
        with self._reaching():
            for frame in frames:
                event = from_wire(json.loads(frame["data"]), Event) if "data" in frame else None
                yield event and attrs.evolve(event, cursor=frame["id"])
        response.close()
        raise Unavailable(f"the server at {self._server} ended the stream")

    def _checked(self, response: httpx.Response) -> httpx.Response:
        if response.is_success:
            return response
        response.read()
        if response.headers.get("Content-Type", "").startswith(JSON) and "Error" in response.json():
            raise ConsensusError.from_wire(response.status_code, response.json())
        raise Unavailable(
            f"{self._server} answered {response.status_code}, but not like a Consensus server"
        )

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except httpx.InvalidURL as error:
            raise Invalid(f"an argument does not fit in a URL: {error}") from None
        except httpx.RequestError as error:
            reason = str(error) or type(error).__name__
            raise Unavailable(f"cannot reach the server at {self._server}: {reason}") from error
        except json.JSONDecodeError:
            raise Unavailable(f"{self._server} answered, but not like a Consensus server") from None


def _segment(value: object) -> str:
    """Escape a path's parameter; its dots too, or `..` would lead to another route."""
    return quote(str(value), safe="").replace(".", "%2E")


def _frames(lines: Iterator[str]) -> Iterator[dict[str, str]]:
    frame: dict[str, str] = {}
    for line in lines:
        if line:
            field, _, value = line.partition(": ")
            frame[field] = value
        else:
            yield frame
            frame = {}
