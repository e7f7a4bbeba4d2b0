"""A route for every operation."""

import io
import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any
from urllib.parse import quote, unquote

from flask import Flask, Response, g, request

from consensus_core import Invalid, registry
from consensus_core.registry import JSON, Operation
from consensus_core.rules import limits
from consensus_core.rules.wire import Json
from consensus_web.answers import json_response
from consensus_web.request_checks import caller

_UNVOUCHED_BYTES = 256 * limits.KB
_PIECE_BYTES = 64 * limits.KB
_DOT_SEGMENTS = (".", "..")
_ALSO_UNDER_DB = re.compile(r"^/api/consensus/(groups|runs)")


def install(app: Flask) -> None:
    """Serve the registry."""
    app.wsgi_app = partial(_route_before_decoding, app.wsgi_app)  # type: ignore[method-assign]
    for operation in registry.operations().values():
        view, rule = (
            partial(_perform, operation),
            operation.path.replace("{", "<").replace("}", ">"),
        )
        for each in {rule, _ALSO_UNDER_DB.sub(r"/db/consensus_\1", rule)}:
            app.add_url_rule(
                each,
                operation.name,
                view,
                methods=[operation.method],
                provide_automatic_options=False,
            )


def read_body(limit: int) -> bytes:
    """Read the request's body, or refuse it as soon as it is known to be too large."""
    limits.check_length(request.content_length or 0, limit, "the body")
    if "body" not in g:
        # One more, because Werkzeug cuts a chunked body at its limit and says nothing.
        request.max_content_length = limit + 1
        received = io.BytesIO()  # `get_data` would hold the body twice
        while piece := request.stream.read(_PIECE_BYTES):
            received.write(piece)
            limits.check_length(received.tell(), limit, "the body")
        g.body = received.getvalue()
    body: bytes = g.body
    limits.check_length(len(body), limit, "the body")
    return body


def vouch_for_body() -> None:
    """Refuse a stranger who sends a large body, before any of it is read."""
    if may_exceed(_UNVOUCHED_BYTES):
        caller().call("me")


def may_exceed(size: int) -> bool:
    """Tell whether the body is larger than some bytes, or does not say."""
    return "HTTP_TRANSFER_ENCODING" in request.environ or (request.content_length or 0) > size


def json_body(limit: int = limits.BODY_BYTES) -> Json:
    """Read the request's JSON object. No body is an empty one."""
    data = read_body(limit)
    body = limits.parse_json(data, "the body") if data.strip() else {}
    if not isinstance(body, dict):
        raise Invalid("the body must be a JSON object")
    return body


def _perform(operation: Operation, /, **in_path: str) -> Response:
    query = _query(operation) if request.query_string else {}
    path = {key: _from_segment(value) for key, value in in_path.items()}
    if operation.has_body:
        vouch_for_body()
    sent = json_body(operation.body_limit) if operation.has_body else {}
    arguments = _typed(operation, query) | sent | _typed(operation, path)
    key = request.headers.get("Idempotency-Key")
    status, body = caller().perform(operation.name, arguments, idempotency_key=key)
    if operation.media_type == JSON:
        return json_response(body, status)
    return Response(body, status, mimetype=operation.media_type)


def to_segment(value: str) -> str:
    """Write a parameter into a path. A browser takes `..` as a step up, so a space follows it."""
    return quote(f"{value} " if value in _DOT_SEGMENTS else value, safe="")


def _from_segment(segment: str) -> str:
    value = unquote(segment)
    return bare if (bare := value.removesuffix(" ")) in _DOT_SEGMENTS else value


def _query(operation: Operation) -> dict[str, str]:
    keys = {parameter.key.lower(): parameter.key for parameter in operation.parameters}
    return {keys.get(key.lower(), key): value for key, value in request.args.items()}


def _typed(operation: Operation, texts: dict[str, str]) -> Json:
    return {p.key: p.from_text(texts[p.key]) for p in operation.parameters if p.key in texts}


def _route_before_decoding(
    app: Callable[..., Iterable[bytes]], environ: dict[str, Any], start_response: Any
) -> Iterable[bytes]:
    """Keep an escaped slash inside its parameter, so that a name cannot lead to another route."""
    raw = environ.get("RAW_URI", "").partition("?")[0]
    if "%" in raw and raw.startswith(("/api/", "/db/")):
        environ["PATH_INFO"] = raw
    return app(environ, start_response)
