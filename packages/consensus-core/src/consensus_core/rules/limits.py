"""The stated limits, and the checks that all outside input passes."""

import json
import math
import re
from typing import Any

from consensus_core.rules.errors import Invalid, TooLarge

KB = 1024
MB = 1024 * KB

PLAN_BYTES = 2 * MB
REPLY_BYTES = 256 * KB
NAME_CHARACTERS = 500
TREE_DEPTH = 32
JSON_DEPTH = 100
IMPORT_BYTES = 256 * MB
BODY_BYTES = 8 * MB
PICTURE_BYTES = 5 * MB
ALL_PICTURES_BYTES = 20 * MB
# A body, and its pictures in base64.
SUBMISSION_BYTES = 36 * MB
PICTURES = 100
SET_FILES = 100
EDITS = 1000
RESULTS = 1000
OFFSET = 1_000_000
WAIT_SECONDS = 600

# Neither can be stored: UTF-8 has no surrogates, and PostgreSQL's text has no NUL.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_TOO_DEEP = f"is nested too deeply; the limit is {JSON_DEPTH} levels"


def describe_size(size: int) -> str:
    """Write one of the limits above as the docs do."""
    return f"{size // MB} MB" if size >= MB else f"{size // KB} KB"


def check_size(text: str, limit: int, name: str) -> str:
    """Pass `text` through if it takes at most `limit` bytes of UTF-8."""
    check_length(len(text) if len(text) > limit else len(text.encode()), limit, name)
    return text


def check_length(length: int, limit: int, name: str) -> None:
    """Refuse more than `limit` bytes."""
    if length > limit:
        raise too_large(name, limit)


def too_large(name: str, limit: int) -> TooLarge:
    """Word the refusal of something past a limit in bytes."""
    return TooLarge(f"{name} is too large; the limit is {describe_size(limit)}")


def check_range(number: float, least: int, most: int, name: str) -> None:
    """Refuse a number outside its limits."""
    if not least <= number <= most:
        raise Invalid(f"{name} must be from {least} to {most}")


def plan_text(text: str, name: str = "Text") -> str:
    """Check a plan's markdown, which is kept byte for byte."""
    return check_size(text, PLAN_BYTES, name)


def remark(text: str, name: str) -> str:
    """Trim and check a comment, an outcome or a note, which may be blank."""
    return check_size(text.strip(), REPLY_BYTES, name)


def required(text: str, name: str) -> str:
    """Pass `text` through unless it is blank."""
    if not text.strip():
        raise Invalid(f"{name} is required")
    return text


def label(text: str, name: str) -> str:
    """Trim and check a title or a name."""
    text = required(text, name).strip()
    if len(text) > NAME_CHARACTERS:
        raise Invalid(f"{name} is too long; the limit is {NAME_CHARACTERS} characters")
    return text


def storable(text: str) -> str:
    """Replace what could not be stored, in a text that there is nobody to refuse."""
    return _UNSTORABLE.sub("\ufffd", text)


def idempotency_key(key: str) -> str:
    """Pass through a key that can be stored, and sent in a header."""
    if not re.fullmatch(r"[!-~]([ -~]{0,253}[!-~])?", key):
        raise Invalid("Idempotency-Key must be 1 to 255 printable ASCII characters")
    return key


def parse_json(data: bytes, name: str) -> Any:
    """Read the JSON of `name`, a body or a file."""
    try:
        return json.loads(data)
    except RecursionError:
        raise Invalid(f"{name} {_TOO_DEEP}") from None
    except ValueError as error:
        raise Invalid(f"{name} is not valid JSON: {error}") from None


def check_json(data: object, path: str = "", depth: int = 1) -> None:
    """Refuse JSON data that is too deep, or that holds something we could not store."""
    if isinstance(data, str):
        if found := _UNSTORABLE.search(data):
            what = "a NUL character" if found[0] == "\0" else "a lone surrogate"
            raise Invalid(f"{path} holds {what} (U+{ord(found[0]):04X}) at {found.start()}")
    elif isinstance(data, float) and not math.isfinite(data):
        raise Invalid(f"{path} must be a finite number")
    elif isinstance(data, dict | list) and depth > JSON_DEPTH:
        raise Invalid(f"the JSON {_TOO_DEEP}")
    elif isinstance(data, dict):
        for key, value in data.items():
            _check_key(key, path or "the request")
            check_json(value, f"{path}.{key}".lstrip("."), depth + 1)
    elif isinstance(data, list):
        for index, value in enumerate(data):
            check_json(value, f"{path}[{index}]", depth + 1)
    elif not isinstance(data, int | float | None):
        raise Invalid(f"{path} must be JSON data, not {type(data).__name__}")


def _check_key(key: object, path: str) -> None:
    if not isinstance(key, str):
        raise Invalid(f"a key of {path} must be a string")
    if _UNSTORABLE.search(key):
        check_json(key, f"a key of {path}")
