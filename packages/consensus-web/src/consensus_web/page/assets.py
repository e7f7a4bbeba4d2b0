"""Styles and scripts, at addresses that change with them so that a browser asks only once."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from flask import Blueprint, Response, send_from_directory

_FOLDER = Path(__file__).with_name("static")
_YEAR = 365 * 24 * 60 * 60
# The registry of Windows may give these endings other types, which browsers refuse.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

routes = Blueprint("assets", __name__)


def address(name: str) -> str:
    """Give a file's address."""
    return f"/static/{_version()}/{name}"


@cache
def modules(folder: str) -> list[str]:
    """List the addresses of a folder's scripts, so that they can all be fetched at once."""
    return [address(f"{folder}/{file.name}") for file in sorted((_FOLDER / folder).glob("*.js"))]


@routes.get("/static/<version>/<path:name>")
def static(version: str, name: str) -> Response:
    """Serve a file."""
    kind = _TYPES.get(Path(name).suffix)
    age = _YEAR if version == _version() else 0
    return send_from_directory(_FOLDER, name, mimetype=kind, max_age=age)


@cache
def _version() -> str:
    files = sorted(file for file in _FOLDER.rglob("*") if file.is_file())
    return sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:10]
