"""JSON as an HTTP answer."""

import json

import orjson
from flask import Response


def json_response(body: object, status: int = 200) -> Response:
    """Answer with JSON data."""
    try:
        data = orjson.dumps(body, option=orjson.OPT_APPEND_NEWLINE)
    except (
        orjson.JSONEncodeError
    ):  # a refusal may quote a lone surrogate, and a payload any integer
        data = f"{json.dumps(body)}\n".encode()
    return Response(data, status, mimetype="application/json")
