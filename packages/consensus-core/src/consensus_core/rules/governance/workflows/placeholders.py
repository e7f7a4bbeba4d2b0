"""`{{ input.plan }}` or `{{ read.Plan.Title }}`: the run's input, or an earlier node's output."""

import json
import re
from typing import Any

from consensus_core.rules.errors import Invalid
from consensus_core.rules.wire import Json

_PLACEHOLDER = re.compile(r"\{\{ {0,9}([\w.-]{1,200}) {0,9}\}\}")


def roots(data: object) -> set[str]:
    """List what the placeholders in JSON data start from."""
    return {path.partition(".")[0] for path in _PLACEHOLDER.findall(_text(data))}


def has_stray(data: object) -> bool:
    """Tell whether JSON data holds what was meant as a placeholder, and is none."""
    return "{{" in _PLACEHOLDER.sub("", _text(data))


def filled(data: Any, values: Json) -> Any:
    """Fill in JSON data, once. A string that is only a placeholder takes the value's own type."""
    if isinstance(data, dict):
        return {key: filled(each, values) for key, each in data.items()}
    if isinstance(data, list):
        return [filled(each, values) for each in data]
    if not isinstance(data, str):
        return data
    if whole := _PLACEHOLDER.fullmatch(data):
        return _value(whole[1], values)
    return _PLACEHOLDER.sub(lambda found: _text(_value(found[1], values)), data)


def _value(path: str, values: Json) -> Any:
    value: Any = values
    for key in path.split("."):
        try:
            value = value[int(key) if isinstance(value, list) else key]
        except (LookupError, TypeError, ValueError):
            raise Invalid(f"there is no {path}") from None
    return value


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
