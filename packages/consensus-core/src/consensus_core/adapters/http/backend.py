"""A running server, as a client's backend."""

import json
from collections.abc import Callable, Iterator
from http import HTTPStatus
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlencode

import attrs

from consensus_core import registry
from consensus_core.adapters.http.transport import Request, Response, Stream, Transport
from consensus_core.kernel.backend import HEARTBEAT_SECONDS, Answer, EventStream
from consensus_core.kernel.route import Route
from consensus_core.kernel.route_table import ROUTES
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
from consensus_core.rules.wire import Json, from_wire

if TYPE_CHECKING:
    from consensus_core.rules.governance.guards import Evaluator
    from consensus_core.rules.settings import ServerSettings

_JSON = "application/json"
_LONGEST_TARGET = 64 * limits.KB


class HttpBackend:
    """Calls each operation at its REST route. `usual_token` is for a caller who has none."""

    def __init__(self, transport: Transport, usual_token: Callable[[], str | None]) -> None:
        self._transport, self._usual_token = transport, usual_token

    def perform(
        self, name: str, arguments: Json, credentials: Credentials, key: str | None
    ) -> Answer:
        """Send one request."""
        # The table has neither a tool's spelling nor an operation that a program has added.
        route = ROUTES.get(name) or registry.find(name).route
        if not (isinstance(arguments, dict) and route.fits_url(arguments)):
            # The server could not see what is wrong, so the operation is loaded here to say it.
            registry.find(name).read(arguments)
        limits.check_json(arguments)
        target, body = _target_and_body(route, arguments)
        headers = self._headers(credentials) | ({"Idempotency-Key": key} if key else {})
        headers |= {"Content-Type": _JSON} if body else {}
        seconds = limits.WAIT_SECONDS + HEARTBEAT_SECONDS
        response = self._transport.send(Request(route.method, target, headers, body, seconds))
        if not HTTPStatus.OK <= response.status < HTTPStatus.MULTIPLE_CHOICES:
            raise self._refusal(response)
        if route.answers_json:
            return Answer(response.status, self._parsed(response.body))
        return Answer(response.status, response.body.decode(errors="replace"))

    def events(self, credentials: Credentials, after: str | None) -> EventStream:
        """Open the server's event stream."""
        target = "/api/events" + ("" if after is None else f"?After={events.position(after)}")
        request = Request("GET", target, self._headers(credentials), None, 3 * HEARTBEAT_SECONDS)
        if isinstance(stream := self._transport.stream(request), Response):
            raise self._refusal(stream)
        frames = _frames(stream.lines)
        cursor = next(frames, {}).get("id", "")
        return EventStream(cursor, self._beats(frames, stream), stream.close)

    def settings(self) -> "ServerSettings":
        """Refuse."""
        raise Forbidden("a server does not give out its secrets; use read_settings")

    def serve_at(self, address: str) -> None:
        """Do nothing, since the other server does the work."""

    def add_evaluator(self, action_type: str, name: str, evaluator: "Evaluator") -> None:  # noqa: ARG002
        """Refuse."""
        raise Forbidden("a server takes evaluators only from the entry point consensus.evaluators")

    def close(self) -> None:
        """Close the connections."""
        self._transport.close()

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

    def _beats(self, frames: Iterator[dict[str, str]], stream: Stream) -> Iterator[Event | None]:
        for frame in frames:
            event = from_wire(self._parsed(frame["data"]), Event) if "data" in frame else None
            yield event and attrs.evolve(event, cursor=frame["id"])
        stream.close()
        raise Unavailable(f"the server at {self._transport.address} ended the stream")

    def _refusal(self, response: Response) -> ConsensusError:
        is_json = response.media_type.startswith(_JSON)
        if is_json and "Error" in (body := self._parsed(response.body)):
            return ConsensusError.from_wire(response.status, body)
        address = self._transport.address
        return Unavailable(f"{address} answered {response.status}, but not like a Consensus server")

    def _parsed(self, text: str | bytes) -> Any:
        try:
            return json.loads(text)
        except ValueError:
            address = self._transport.address
            raise Unavailable(f"{address} answered, but not like a Consensus server") from None


def _target_and_body(route: Route, arguments: Json) -> tuple[str, bytes | None]:
    given = {key: value for key, value in arguments.items() if key in route.keys.values()}
    in_path = {key: _segment(given.pop(key)) for key in route.in_url if route.is_in_path(key)}
    target, body = route.path.format_map(in_path), None
    if route.has_body:
        body = json.dumps(given, ensure_ascii=False, separators=(",", ":")).encode()
        limits.check_length(len(body), route.body_limit, "the body")
    elif query := {key: _word(value) for key, value in given.items() if value is not None}:
        target += f"?{urlencode(query)}"
    if len(target) > _LONGEST_TARGET:
        raise Invalid("an argument does not fit in a URL: it is too long")
    return target, body


def _word(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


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
